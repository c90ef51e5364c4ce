"""The interface between the planner and an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, TypeVar

from dabench.engines.options import EngineOptions
from dabench.runs import Record, Run
from dabench.store import Store

T = TypeVar("T")
OnProgress = Callable[[Run, float], None]
Surroundings = list[tuple[Callable[..., AbstractContextManager[Any]], tuple[Any, ...]]]


class Engine(ABC):
    shares_files: ClassVar[bool] = True
    """Whether its workers see this machine's files."""

    def __init__(self, options: EngineOptions) -> None:
        self.options = options

    @property
    @abstractmethod
    def bf16_is_native(self) -> bool:
        """Whether every device that runs may land on computes in bf16. Precision is part of a run's id."""

    @abstractmethod
    def check_ranks(self, ranks: int) -> None:
        """Refuse a run that asks for more devices than it could get."""

    @abstractmethod
    def enter(self, manager: Callable[..., AbstractContextManager[Any]], *arguments: Any) -> None:
        """Have every worker, running or yet to start, do all further work inside `manager(*arguments)`."""

    @abstractmethod
    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        """`call` with each tuple of arguments, in parallel."""

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function outside this process, so that heavy or broken imports stay out of it."""
        return self.map(function, [arguments])[0]

    @abstractmethod
    def execute(self, runs: Sequence[Run], store: Store, on_progress: OnProgress) -> Iterator[Record]:
        """One record for each run, as it finishes, even if its worker died. The caller saves them."""

    @abstractmethod
    def close(self) -> None:
        """Stop every process that the engine started."""
