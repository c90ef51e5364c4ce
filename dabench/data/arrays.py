"""Decodes data once into arrays that every worker maps from disk."""

import hashlib
import json
import os
import shutil
import tarfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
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
    key = digest(*code_key(decode), list(map(argument_key, arguments)))
    return stored_arrays("arrays", key, lambda: decode(*arguments))


def unpacked(archive: Path) -> Path:
    """A folder in the cache with the content of a tar file."""
    with archive.open("rb") as file:
        folder = cache_folder() / "arrays" / hashlib.file_digest(file, "sha256").hexdigest()[:20]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            with tarfile.open(archive) as content:
                content.extractall(partial := folder.with_suffix(".partial"), filter="data")
            partial.rename(folder)
    return folder


def argument_key(argument: Any) -> Any:
    if isinstance(argument, Domain):  # a new one has a new fingerprint, in case a method changed its rows in place
        return replace(argument).fingerprint, argument.scaled
    return argument.checksums if isinstance(argument, RawData) else argument


def code_key(function: Callable[..., Any]) -> tuple[str, str, str]:
    if not is_reusable(code := source_hash(function.__module__)):  # as in a notebook
        from dabench.loose.by_value import value_hash

        code = value_hash(function)
    return function.__module__, function.__qualname__, code


def stored_arrays(kind: str, key: str, compute: Callable[[], Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """One process computes them, and the others wait. If the disk is full, they are only not kept."""
    if (arrays := open_arrays(kind, key)) is not None:
        return arrays
    folder = cache_folder() / kind / key
    with ExitStack() as held:
        with suppress(OSError):
            folder.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(folder.with_suffix(".lock")))
        if (arrays := open_arrays(kind, key)) is not None:
            return arrays
        computed = dict(compute())
        try:
            _save(folder, computed)
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)
        return open_arrays(kind, key) or computed


def open_arrays(kind: str, key: str) -> dict[str, np.ndarray] | None:
    """None if they are absent or cut short."""
    folder = cache_folder() / kind / key
    try:
        return {
            name: np.asarray(np.load(folder / f"{position}.npy", mmap_mode="r", allow_pickle=False))
            for position, name in enumerate(json.loads((folder / INDEX).read_bytes()))
        }
    except (OSError, ValueError, EOFError):
        return None


def _save(folder: Path, arrays: Mapping[str, np.ndarray]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for position, array in enumerate(arrays.values()):
        with (folder / f"{position}.npy").open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
    write_atomically(folder / INDEX, json.dumps(list(arrays)))  # last: it marks the folder as whole
