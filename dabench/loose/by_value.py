"""A class from a script or notebook cannot be imported by a worker, so it travels by value and is hashed as it runs."""

import dis
import hashlib
import inspect
import linecache
import marshal
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from io import BytesIO
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import cloudpickle

from dabench.errors import InputError, explain
from dabench.hashing import digest
from dabench.source import imports_hash, is_reusable

# What Python and its libraries note on a class by themselves.
INCIDENTAL = {"__dict__", "__weakref__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl"}


class Packed(NamedTuple):
    content: bytes
    code: str
    lines: dict[str, list[str]]
    """Of the cells and files that it came from, for tracebacks."""

    def unpack(self) -> Any:
        for file, lines in self.lines.items():
            linecache.cache[file] = 0, None, lines, file
        return cloudpickle.loads(self.content)


def pack(plugin: type) -> Packed:
    """With all that it uses from its own module, as it is now."""
    for base in plugin.__mro__:
        if base.__module__ == plugin.__module__:  # quoted annotations name things that do not travel
            base.__annotations__ = inspect.get_annotations(base, eval_str=True)
    module = sys.modules.get(plugin.__module__)
    if is_new := module is not None and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
        cloudpickle.register_pickle_by_value(module)
    try:
        hasher = _Hasher(plugin)
        _Sender(content := BytesIO()).dump(plugin)
        return Packed(content.getvalue(), hasher.code, {file: linecache.getlines(file) for file in hasher.files})
    except Exception as error:
        raise InputError(
            f"it uses something that cannot be sent to a worker ({explain(error)}). Create that inside its methods"
        ) from error
    finally:
        if is_new:
            cloudpickle.unregister_pickle_by_value(module)


def value_hash(definition: Any) -> str:
    """Of a class or function: its bytecode, the values that it refers to, and the source of the modules it uses."""
    return _Hasher(definition).code


class _Sender(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop its file's name, and so the author's line
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


class _Hasher(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles into a digest, without what differs between two runs of one script: ids, paths and sets' order."""

    def __init__(self, root: Any) -> None:
        content = hashlib.sha256()
        super().__init__(SimpleNamespace(write=content.update))
        self.files: set[str] = set()
        self._own_module, self._definitions, self._imports = root.__module__, [root], set[str]()
        for definition in self._definitions:  # which grows as they refer to others
            self.dump(self._of_class(definition) if isinstance(definition, type) else self._of_function(definition))
        imported = imports_hash("\n".join(self._imports))
        self.code = (
            digest(content.hexdigest(), imported) if is_reusable(imported) else f"{imported}-{content.hexdigest()}"
        )

    def persistent_id(self, value: Any) -> Any:
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        if isinstance(value, CodeType):
            signature = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_varnames
            return value.co_code, value.co_consts, value.co_names, value.co_exceptiontable, signature
        if isinstance(value, ModuleType):
            self._imports.add(f"import {value.__name__}")
            return value.__name__
        if not isinstance(value, type | FunctionType):
            return None
        if value.__module__ not in (self._own_module, "__main__", None) and "<" not in value.__qualname__:
            self._imports.add(f"import {value.__module__}")
            return value.__module__, value.__qualname__
        if value not in self._definitions:
            self._definitions.append(value)
        return self._definitions.index(value)

    def _of_class(self, owner: type) -> Any:
        return owner.__bases__, [(name, value) for name, value in vars(owner).items() if name not in INCIDENTAL]

    def _of_function(self, function: FunctionType) -> Any:
        self.files.add(function.__code__.co_filename)
        scope, steps = function.__globals__, list(_instructions(function.__code__))
        self._imports.update(_import_statements(steps, scope.get("__package__")))
        used = dict.fromkeys(step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
        values = [(name, scope[name]) for name in used if name in scope]
        defaults = function.__defaults__, function.__kwdefaults__
        return function.__code__, values, defaults, function.__closure__, vars(function)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _import_statements(steps: list[dis.Instruction], package: str | None) -> Iterator[str]:
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            module = resolve_name("." * level.argval + step.argval, package)
            yield f"from {module} import {', '.join(names.argval)}" if names.argval else f"import {module}"
