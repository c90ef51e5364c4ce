"""Where dabench keeps files, and how it writes them."""

import os
import uuid
from collections.abc import Container, Iterable
from pathlib import Path

from platformdirs import user_cache_path

from dabench.errors import InputError


def cache_folder() -> Path:
    return Path(os.environ.get("DABENCH_CACHE") or user_cache_path("dabench")).expanduser()


def check_ownership(folder: Path, names: Iterable[str], ours: Container[str]) -> None:
    """Refuse a folder in which writing files of these names would replace someone else's."""
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise InputError(f"the output folder {folder} is a file, or lies under one")
    if foreign := [name for name in names if name not in ours and (folder / name).exists()]:
        raise InputError(
            f"{folder} holds {', '.join(foreign)}, which dabench did not write. Choose another output folder"
        )


def remove_partials(folder: Path) -> None:
    """What `write_atomically` leaves when its process is killed."""
    for path in folder.glob(f".*.{'[0-9a-f]' * 32}.partial"):
        path.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """After a crash the file is whole, old or new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
