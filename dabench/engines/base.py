"""The interface between the planner and an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from dabench.runs import Record, Run

T = TypeVar("T")
OnProgress = Callable[[Run, float], None]


class Engine(ABC):
    @property
    @abstractmethod
    def bf16_is_native(self) -> bool:
        """Whether every device that runs may land on computes in bf16. Precision is part of a run's id."""

    @abstractmethod
    def enter(self, manager: Callable[..., AbstractContextManager[Any]], *arguments: Any) -> None:
        """Have every worker, running or yet to start, do all further work inside `manager(*arguments)`."""

    @abstractmethod
    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        """`call` with each tuple of arguments, in parallel."""

    @abstractmethod
    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function outside this process, so that heavy or broken imports stay out of it."""

    @abstractmethod
    def execute(self, runs: Sequence[Run], on_progress: OnProgress) -> Iterator[Record]:
        """One record for each run, as it finishes, even if its worker died."""

    @abstractmethod
    def close(self) -> None:
        """Stop every process that the engine started."""
