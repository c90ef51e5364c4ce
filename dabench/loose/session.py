"""Plugins that are not installed, files and classes, made known to this process and its workers for one command."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dabench import source
from dabench.engines.base import Engine
from dabench.errors import within
from dabench.hookspecs import Spec
from dabench.loose.describe import spec_of_class, specs_of_file
from dabench.loose.files import copies, importable, importable_copies, module_names
from dabench.memo import remembered
from dabench.registry import Claim, Registry, claimed

if TYPE_CHECKING:
    from dabench.loose.by_value import Packed

Loose = str | os.PathLike[str] | type


@contextmanager
def with_plugins(plugins: Iterable[Loose], engine: Engine) -> Iterator[Registry]:
    """A registry that holds them too."""
    plugins, installed = list(dict.fromkeys(plugins)), Registry()
    files = module_names(Path(each).expanduser() for each in plugins if not isinstance(each, type))
    classes = [each for each in plugins if isinstance(each, type) and not installed.find_class(each)]
    if not (files or classes):
        yield installed
        return
    with ExitStack() as stack:
        stack.enter_context(importable(files))
        if engine.shares_files:
            engine.enter(importable, files)
        else:
            engine.enter(importable_copies, copies(files))
        claims = [claim for name, path in files.items() for claim in _claims_of(name, path, installed, engine)]
        packed = {}
        for plugin in classes:
            from dabench.loose.by_value import pack

            kind, spec = spec_of_class(plugin, installed)
            claims.append((kind, Claim(spec, f"the class {plugin.__name__}")))
            with within(f"the class {plugin.__name__}"):
                packed[spec.target] = plugin, pack(plugin)
        stack.enter_context(source.providing({key: (lambda c=c: c, sent.code) for key, (c, sent) in packed.items()}))
        engine.enter(_unpacking, {target: sent for target, (_, sent) in packed.items()})
        stack.enter_context(claimed(claims))
        engine.enter(claimed, claims)
        yield Registry()


def _claims_of(name: str, path: Path, registry: Registry, engine: Engine) -> list[tuple[str, Claim]]:
    tracks = [spec.target for spec in registry.usable("track")]
    key = ["specs", name, source.source_hash(name), source.source_hash(specs_of_file.__module__), tracks]
    with within(f"the plugin {path.name}"):
        specs = remembered(key, lambda: engine.call(specs_of_file, name))
    return [(kind, Claim(_spec(fields), path.name)) for kind, fields in specs]


def _spec(fields: Mapping[str, Any]) -> Spec:
    as_declared: dict[str, Any] = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    return Spec(**{**fields, **as_declared})


def _unpacking(packed: Mapping[str, "Packed"]) -> AbstractContextManager[None]:
    return source.providing({target: (cache(each.unpack), each.code) for target, each in packed.items()})
