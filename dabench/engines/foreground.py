"""Runs everything in this process, where a debugger can follow it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from dabench import runner
from dabench.engines.base import OnProgress, T
from dabench.engines.local import LocalEngine, worker_devices
from dabench.runs import Record, Run


class ForegroundEngine(LocalEngine):
    @property
    def device(self) -> str:
        return worker_devices(self._gpus, 1, 1)[0]

    def enter(self, manager: Callable[..., AbstractContextManager[Any]], *arguments: Any) -> None:
        """There is no other process."""

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return function(*arguments)

    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        return [function(*arguments) for arguments in calls]

    def execute(self, runs: Sequence[Run], on_progress: OnProgress) -> Iterator[Record]:
        return (runner.execute(run, self.device, lambda fraction: None) for run in runs)
