"""Decodes data once into arrays that every worker maps from disk."""

import json
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from dabench.data.domain import Domain
from dabench.data.raw import RawData
from dabench.files import cache_folder, write_atomically
from dabench.hashing import digest
from dabench.source import is_reusable, source_hash

INDEX = "index.json"


def cached_arrays(decode: Callable[..., Mapping[str, np.ndarray]], *arguments: Any) -> dict[str, np.ndarray]:
    """`decode(*arguments)` as read-only arrays, computed again only when its source or arguments change.

    `decode` is a module-level function. Each argument is a `RawData`, a `Domain` or a JSON value.
    """
    return stored_arrays(digest(*code_key(decode), list(map(argument_key, arguments))), lambda: decode(*arguments))


def argument_key(argument: Any) -> Any:
    if isinstance(argument, Domain):  # a new one has a new fingerprint, in case a method changed its rows in place
        return replace(argument).fingerprint, argument.scaled
    return argument.checksums if isinstance(argument, RawData) else argument


def code_key(function: Callable[..., Any]) -> tuple[str, str, str]:
    if not is_reusable(code := source_hash(function.__module__)):  # as in a notebook
        from dabench.loose.by_value import value_hash

        code = value_hash(function)
    return function.__module__, function.__qualname__, code


def stored_arrays(key: str, compute: Callable[[], Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """One process computes them, and the others wait."""
    folder = cache_folder() / "arrays" / key
    if (arrays := _open(folder)) is not None:
        return arrays
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if (arrays := _open(folder)) is not None:
            return arrays
        decoded = compute()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for position, array in enumerate(decoded.values()):
            np.save(folder / f"{position}.npy", array, allow_pickle=False)
        write_atomically(folder / INDEX, json.dumps(list(decoded)))  # last: it marks the folder as whole
        return _map(folder)


def _open(folder: Path) -> dict[str, np.ndarray] | None:
    try:
        return _map(folder)
    except (OSError, ValueError, EOFError):  # absent or cut short
        return None


def _map(folder: Path) -> dict[str, np.ndarray]:
    names = json.loads((folder / INDEX).read_bytes())
    return {
        name: np.asarray(np.load(folder / f"{position}.npy", mmap_mode="r", allow_pickle=False))
        for position, name in enumerate(names)
    }
