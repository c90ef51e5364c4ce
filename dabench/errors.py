"""The errors that dabench reports, and their wording."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user gave cannot be used. The command line prints the message and exits with 2."""


class DivergedError(ArithmeticError):
    """Training or prediction produced a value that is not finite."""


def explain(error: BaseException) -> str:
    """Name an exception's cause."""
    if isinstance(error, InputError | DivergedError):
        return str(error)
    return " ".join([f"{type(error).__name__}:", *str(error).split()]).removesuffix(":")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where an error arose. Before any run starts, a plugin that raises is bad input too."""
    try:
        yield
    except Exception as error:
        raise InputError(f"{place}: {explain(error)}") from error
