"""Where dabench keeps files, and how it writes them."""

import os
import uuid
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("DABENCH_CACHE") or user_cache_path("dabench")).expanduser()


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
    finally:
        partial.unlink(missing_ok=True)
