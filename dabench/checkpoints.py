"""Where the stages of unfinished work keep their checkpoints."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from dabench.files import cache_folder

_scopes: list[Iterator[Path]] = []


@contextmanager
def scope(key: str) -> Iterator[None]:
    """Work that `key` identifies: a run, or a stage that runs share. Once it is done, its checkpoints go."""
    folder = cache_folder() / "checkpoints" / key
    _scopes.append(folder / f"{number}.npz" for number in count())
    try:
        yield
    finally:
        _scopes.pop()
    shutil.rmtree(folder, ignore_errors=True)


def next_path() -> Path | None:
    """Resumed work asks in the same order. What it reads from the cache asks for nothing, and has its own scope."""
    return next(_scopes[-1]) if _scopes else None
