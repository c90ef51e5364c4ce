"""The errors that dabench reports, and their wording."""

import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import walk_tb

from dabench.libraries import is_library


class InputError(ValueError):
    """Something the user gave cannot be used. The command line prints the message and exits with 2."""


class BoardDiffersError(InputError):
    """A published board's runs are not like those that would be made here."""

    def __str__(self) -> str:
        return f"{self.args[0]}\nTo run its other methods here too, add --rerun (in Python, rerun=True)"


class DivergedError(ArithmeticError):
    """Training or prediction produced a value that is not finite."""


def explain(error: BaseException) -> str:
    """Name an exception's cause, and the last line of a plugin that it passed through."""
    if isinstance(error, InputError | DivergedError):
        return str(error)
    return " ".join([f"{type(error).__name__}:", *str(error).split()]).removesuffix(":") + _authors_line(error)


def _authors_line(error: BaseException) -> str:
    for frame, number in reversed(list(walk_tb(error.__traceback__))):
        module, file = frame.f_globals.get("__name__") or "", frame.f_code.co_filename
        if module.partition(".")[0] != "dabench" and not is_library(module, frame.f_globals.get("__file__") or file):
            linecache.checkcache(file)
            return f" ({Path(file).name}, line {number}: {linecache.getline(file, number).strip()}".rstrip(": ") + ")"
    return ""


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where an error arose. Before any run starts, a plugin that raises is bad input too."""
    try:
        yield
    except Exception as error:
        raise InputError(f"{place}: {explain(error)}") from error
