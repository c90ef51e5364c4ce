"""Makes single `.py` files importable, under names that shadow nothing."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any

from dabench.errors import InputError
from dabench.files import cache_folder, write_atomically
from dabench.hashing import digest
from dabench.source import dependencies, origin_of


def module_names(paths: Iterable[Path]) -> dict[str, Path]:
    """A name holds no folder, so that moving a project changes no run's id."""
    files: dict[str, Path] = {}
    for path in paths:
        if path.suffix.lower() != ".py" or not path.is_file():
            raise InputError(f"the plugin {path} {'is not a .py file' if path.exists() else 'does not exist'}")
        name = "loose_" + re.sub(r"\W", "_", path.stem)
        if files.setdefault(name, path.resolve()) != path.resolve():
            raise InputError(f"the plugins {files[name]} and {path} have the same name; rename one")
    return files


@contextmanager
def importable(files: Mapping[str, Path]) -> Iterator[None]:
    """The files, and the modules beside them. Those come last, so that a user's `random.py` replaces nothing."""
    finder = _Finder(files)
    folders = [
        folder for folder in dict.fromkeys(str(path.parent) for path in files.values()) if folder not in sys.path
    ]
    sys.meta_path.insert(0, finder)
    sys.path += folders
    invalidate_caches()
    used = set(files)
    try:
        for name, path in files.items():
            used |= _neighbours(name, path, {path.parent for path in files.values()})
        yield
    finally:
        sys.meta_path.remove(finder)
        sys.path[:] = [folder for folder in sys.path if folder not in folders]
        # The next grid's folder may have other modules of these names.
        packages = {name.partition(".")[0] for name in (used if folders else files)}
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]


def copies(files: Mapping[str, Path]) -> dict[str, dict[str, bytes]]:
    """For each importable file: its content and then that of the modules beside it, by their paths from its folder."""
    found = {}
    for name, path in files.items():
        beside = (Path(origin_of(module)) for module in _neighbours(name, path, [path.parent]))
        paths = dict.fromkeys([path, *(each for module in beside for each in _with_packages(module, path.parent))])
        found[name] = {each.relative_to(path.parent).as_posix(): each.read_bytes() for each in paths}
    return found


def importable_copies(contents: Mapping[str, Mapping[str, bytes]]) -> AbstractContextManager[None]:
    """For a machine that lacks the files."""
    root = cache_folder() / "plugins" / digest(repr(contents))
    for name, content in (item for files in contents.values() for item in files.items()):
        write_atomically(root / name, content)
    return importable({name: root / next(iter(files)) for name, files in contents.items()})


def _with_packages(module: Path, folder: Path) -> list[Path]:
    """It, and the `__init__.py` of each package between it and the folder."""
    inits = (parent / "__init__.py" for parent in module.parents if folder in parent.parents)
    return [module, *filter(Path.is_file, inits)] if folder in module.parents else []


def _neighbours(name: str, path: Path, folders: Iterable[Path]) -> set[str]:
    """The modules that it imports from its own folder."""
    found = set()
    for module in dependencies(name):
        top = module.partition(".")[0]
        owners = {folder for folder in folders if (spec := PathFinder.find_spec(top, [str(folder)])) and spec.origin}
        if len(owners) > 1:
            raise InputError(f"{path.name} imports {top}, which several plugins' folders have; rename one of those")
        if owners and top != "dabench":
            found.add(module)
    return found


class _Finder:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._files:
            return None
        return spec_from_file_location(name, self._files[name], loader=_Loader(name, str(self._files[name])))


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from a `.pyc`, which would miss a second edit within one second."""
        return self.source_to_code(self.get_data(self.path), self.path)
