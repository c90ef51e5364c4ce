"""Remembers small answers that take an import of torch to work out, so that a finished grid needs none."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from dabench import __version__
from dabench.files import cache_folder, write_atomically
from dabench.hashing import digest

T = TypeVar("T")


def remembered(key: Any, compute: Callable[[], T]) -> T:
    """`key` must cover all that the answer depends on. Both are JSON values."""
    path = cache_folder() / "answers" / f"{digest(__version__, key)}.json"
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        answer = compute()
        with suppress(OSError):  # as on a full disk
            write_atomically(path, json.dumps(answer))
        return answer
