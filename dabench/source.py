"""Hashes the source that a plugin depends on, without importing it, and loads plugins that match their hash."""

import ast
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from dabench import MODULE_OF
from dabench.hashing import digest
from dabench.libraries import is_library

# Stands in for source that cannot be read. It differs in every process, so no other process reuses such runs.
UNREADABLE = f"unreadable-{uuid.uuid4().hex}"

# What gives the class, and its hash.
Provided = tuple[Callable[[], Any], str]

_imported_source: dict[str, str] = {}
_provided: dict[str, Provided] = {}


@contextmanager
def providing(classes: Mapping[str, Provided]) -> Iterator[None]:
    """Make targets of classes that no module holds."""
    _provided.update(classes)
    try:
        yield
    finally:
        for target in classes:
            del _provided[target]


def source_hash(target: str) -> str:
    """A digest of the module in `target` and of the plugin, dabench and user modules it imports, at any depth."""
    return _provided[target][1] if target in _provided else _hash(dependencies(target))


def imports_hash(text: str) -> str:
    """The same for the modules that these statements import."""
    return _hash(_sources(set(_imported_modules(text, ""))))


def dependencies(target: str) -> dict[str, str]:
    """The source of each module that `target` depends on. Installed libraries are left to the provenance."""
    root = target.partition(":")[0]
    return _sources({root}, root) or {root: UNREADABLE}


def _sources(seen: set[str], root: str = "") -> dict[str, str]:
    sources: dict[str, str] = {}
    pending = list(seen)
    while pending:
        name = pending.pop()
        spec = _locate(name)
        if spec is None or spec.origin is None or (name != root and is_library(name, spec.origin)):
            continue
        if not spec.origin.lower().endswith(".py"):
            sources[name] = UNREADABLE
            continue
        # As text, so that a checkout with other line endings has the same hash.
        sources[name] = Path(spec.origin).read_text(encoding="utf-8-sig", errors="replace")
        imported = set(_imported_modules(sources[name], spec.parent or "")) - seen
        seen |= imported
        pending += imported
    return sources


def load(target: str) -> tuple[Any, str]:
    """The class that `target` names, and the hash of the source it came from."""
    if target in _provided:
        make, code = _provided[target]
        return make(), code
    code = refresh(target)
    module, _, attribute = target.partition(":")
    return getattr(import_module(module), attribute), code


def refresh(target: str) -> str:
    """In a process that outlives an edit, such as a notebook, have its modules imported afresh. Returns its hash."""
    sources = dependencies(target)
    editable = {name: text for name, text in sources.items() if name.partition(".")[0] != "dabench"}
    if any(_imported_source.get(name, text) != text for name, text in editable.items()):
        for name in editable:
            sys.modules.pop(name, None)
            package, _, attribute = name.rpartition(".")
            if package in sys.modules:
                vars(sys.modules[package]).pop(attribute, None)
    _imported_source.update(editable)
    return _hash(sources)


def origin_of(module: str) -> str:
    """Its file, without importing it."""
    return ((spec := _locate(module)) and spec.origin) or ""


def is_reusable(code: str) -> bool:
    return not code.startswith("unreadable-")


def _hash(sources: dict[str, str]) -> str:
    return f"{UNREADABLE}-" * (UNREADABLE in sources.values()) + digest(sources)


def _locate(name: str) -> ModuleSpec | None:
    """Like `find_spec`, which would import the parent packages."""
    parent, _, child = name.rpartition(".")
    if not parent:
        return None if name in sys.stdlib_module_names or name == "__main__" else find_spec(name)
    package = _locate(parent)
    if package is None or package.submodule_search_locations is None:
        return None
    spec = PathFinder.find_spec(child, list(package.submodule_search_locations))
    if spec is not None:
        spec.name = name
    return spec


def _imported_modules(text: str, package: str) -> Iterator[str]:
    for node in _import_statements(text):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif package or not node.level:
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                if base == "dabench" and alias.name in MODULE_OF:
                    yield MODULE_OF[alias.name]
                elif _locate(f"{base}.{alias.name}"):
                    yield f"{base}.{alias.name}"
                elif base != "dabench" or alias.name == "*":  # its own names, such as the version, affect no run
                    yield base


@lru_cache(maxsize=1024)
def _import_statements(text: str) -> list[ast.Import | ast.ImportFrom]:
    try:
        tree = ast.parse(text)
    except SyntaxError:  # reported with its line when the module is imported
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
