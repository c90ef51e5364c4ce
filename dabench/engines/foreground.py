"""Runs everything in this process, where a debugger can follow it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from dabench import runner
from dabench.engines.base import OnProgress, T
from dabench.engines.local import LocalEngine
from dabench.engines.options import EngineOptions
from dabench.runs import Record, Run
from dabench.store import Store


class ForegroundEngine(LocalEngine):
    """A run that asks for several devices takes its whole batches on one."""

    def __init__(self, options: EngineOptions | None = None) -> None:
        super().__init__(options or EngineOptions(devices="cpu"))

    @property
    def device(self) -> str:
        return next(iter(self.accelerators), "cpu")

    def check_ranks(self, ranks: int) -> None: ...

    def enter(self, manager: Callable[..., AbstractContextManager[Any]], *arguments: Any) -> None:
        """There is no other process."""

    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        return [function(*arguments) for arguments in calls]

    def execute(self, runs: Sequence[Run], store: Store, on_progress: OnProgress) -> Iterator[Record]:
        assignment = replace(self.assignment(store), devices=(self.device,))
        return (runner.execute(run, assignment, lambda fraction: None) for run in runs)
