"""What the cache folder holds, and how to empty it."""

import re
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dabench.data.catalogue import read_catalogue
from dabench.files import cache_folder
from dabench.names import match_name

KINDS = {
    "arrays": "decoded data sets",
    "stages": "source models, teachers and other work that runs share",
    "checkpoints": "of unfinished runs",
    "answers": "about plugins and this machine",
    "plugins": "files that a Ray driver sent",
    "raw": "downloads, which are cleaned only if you name them",
}
# The folder may be one that the user keeps other things in.
OURS = re.compile(r"\.?[0-9a-f]{20}(\..*)?")


class Usage(NamedTuple):
    kind: str
    entries: int
    size: int


def usage(kinds: Sequence[str] = (), older_than: float = 0, remove: bool = False) -> list[Usage]:
    """Of the entries that were written at least so many days ago. A running grid computes again what it lacks."""
    chosen = [match_name(kind, KINDS, "kind of cache") for kind in kinds]
    found = []
    for kind in dict.fromkeys(chosen or [kind for kind in KINDS if not (remove and kind == "raw")]):
        latest = time.time() - older_than * 86_400
        entries = [(path, size) for path, size, written in _entries(kind) if written <= latest]
        for path, _ in entries if remove else ():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
        found.append(Usage(kind, sum(path.suffix != ".lock" for path, _ in entries), sum(size for _, size in entries)))
    return found


def _entries(kind: str) -> Iterator[tuple[Path, int, float]]:
    """Each with its size, and when it was written."""
    folder = cache_folder() / kind
    if kind == "raw":
        paths = [folder / name / file for name, entry in read_catalogue().items() for file in entry.files]
    else:
        paths = [path for path in folder.glob("*") if OURS.fullmatch(path.name)]
    for path in paths:
        try:
            size = sum(each.lstat().st_size for each in (path.rglob("*") if path.is_dir() else [path]))
            yield path, size, path.lstat().st_mtime
        except FileNotFoundError:
            continue
