"""The outcome of one check."""

from collections.abc import Callable
from dataclasses import dataclass

from dabench.errors import explain


class FailedError(Exception):
    """What went wrong, and how to fix it."""

    def __init__(self, problem: str, fix: str) -> None:
        self.problem, self.fix = problem, fix


@dataclass(frozen=True)
class Finding:
    plugin: str
    check: str
    sample: str
    problem: str = ""
    """Nothing if it passed."""
    fix: str = ""

    def __str__(self) -> str:
        where = f" on {self.sample}" * bool(self.sample)
        return f"{self.plugin}: {self.check}{where}: {self.problem}\n  Fix: {self.fix}"


def attempt(plugin: str, check: str, sample: str, test: Callable[[], object], fix: str) -> Finding:
    """`fix` is for an exception that the plugin raises."""
    try:
        test()
    except FailedError as failure:
        return Finding(plugin, check, sample, failure.problem, failure.fix)
    except (Exception, SystemExit) as error:
        return Finding(plugin, check, sample, explain(error), fix)
    return Finding(plugin, check, sample)
