"""Hashes the source that a plugin depends on, without importing it, and loads plugins that match their hash."""

import ast
import site
import sys
import uuid
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module, metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from dabench import MODULE_OF
from dabench.hashing import digest

# Stands in for source that cannot be read. It differs in every process, so such runs are never reused.
UNREADABLE = f"unreadable-{uuid.uuid4().hex}"

_imported_source: dict[str, str] = {}


def source_hash(target: str) -> str:
    """A digest of the module in `target` and of the plugin, dabench and user modules it imports, at any depth."""
    return _hash(dependencies(target))


def dependencies(target: str) -> dict[str, str]:
    """The source of each module that `target` depends on. Installed libraries are left to the provenance."""
    root = target.partition(":")[0]
    sources: dict[str, str] = {}
    pending, seen = [root], {root}
    while pending:
        name = pending.pop()
        spec = _locate(name)
        if spec is None or spec.origin is None or (name != root and _is_library(name, spec.origin)):
            continue
        if not spec.origin.endswith(".py"):
            sources[name] = UNREADABLE
            continue
        # As text, so that a checkout with other line endings has the same hash.
        sources[name] = Path(spec.origin).read_text(encoding="utf-8-sig", errors="replace")
        imported = set(_imported_modules(sources[name], spec.parent or "")) - seen
        seen |= imported
        pending += imported
    return sources or {root: UNREADABLE}


def load(target: str) -> tuple[Any, str]:
    """The class that `target` names, and the hash of the source it came from.

    In a process that outlives an edit, such as a notebook, the plugin's modules are imported afresh.
    """
    sources = dependencies(target)
    editable = {name: text for name, text in sources.items() if name.partition(".")[0] != "dabench"}
    if any(_imported_source.get(name, text) != text for name, text in editable.items()):
        for name in editable:
            sys.modules.pop(name, None)
            package, _, attribute = name.rpartition(".")
            if package in sys.modules:
                vars(sys.modules[package]).pop(attribute, None)
    _imported_source.update(editable)
    module, _, attribute = target.partition(":")
    return getattr(import_module(module), attribute), _hash(sources)


def is_reusable(code: str) -> bool:
    return not code.startswith("unreadable-")


def _hash(sources: dict[str, str]) -> str:
    return UNREADABLE if UNREADABLE in sources.values() else digest(sources)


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


def _is_library(name: str, origin: str) -> bool:
    return name.partition(".")[0] not in _plugin_packages() and origin.startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    named = (folder for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages"))
    return (site.getusersitepackages(), *named)


@cache
def _plugin_packages() -> set[str]:
    return {"dabench", *(entry.module.partition(".")[0] for entry in metadata.entry_points(group="dabench"))}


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
