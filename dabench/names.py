"""Matching the names that users type against the names that exist."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from dabench.errors import InputError


def fold(name: object) -> str:
    """The form in which names are compared: letter case and `_` against `-` do not matter."""
    return str(name).strip().casefold().replace("_", "-")


def hyphenated(name: str) -> str:
    """`my-mmd-net` for `MyMMDNet`."""
    return fold(re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name))


def slug(text: str, length: int = 120) -> str:
    """Safe in any file's name."""
    return "-".join(re.findall(r"[A-Za-z0-9]+", text))[:length]


def match_name(name: object, known: Iterable[str], what: str) -> str:
    """The known name that `name` spells, or an error with the nearest one."""
    by_fold = {fold(option): option for option in known}
    if fold(name) in by_fold:
        return by_fold[fold(name)]
    nearest = get_close_matches(fold(name), by_fold, n=1, cutoff=0.5)
    hint = f" Did you mean {by_fold[nearest[0]]!r}?" if nearest else ""
    choices = f"Choose from: {', '.join(sorted(by_fold.values()))}." if by_fold else "There are none."
    raise InputError(f"unknown {what} {name!r}.{hint} {choices}")


def match_keys(given: Mapping[Any, Any], known: Iterable[str], what: str) -> dict[str, Any]:
    """`given` with each key replaced by the known name it spells."""
    known = list(known)
    matched: dict[str, Any] = {}
    for key, value in given.items():
        name = match_name(key, known, what)
        if name in matched:
            raise InputError(f"the {what} {name!r} is given twice")
        matched[name] = value
    return matched
