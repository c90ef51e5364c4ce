"""One display for a whole grid: live on a terminal, plain lines elsewhere."""

import time
from datetime import timedelta
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn
from rich.table import Column

from dabench.runs import Record, Run

# On a machine with many workers, the rest are counted but not listed.
MAX_LISTED = 8


class GridProgress:
    def __init__(self, total: int, cached: int, quiet: bool) -> None:
        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False, emoji=False)
        self._bars = Progress(
            TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, max_width=48)),
            BarColumn(),
            TextColumn("{task.fields[remark]}", markup=False),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            disable=quiet or not self._console.is_terminal,
        )
        self._total, self._cached, self._done = total, cached, 0
        self._overall = self._bars.add_task(f"0/{total} runs", total=total, remark="")
        self._fractions: dict[str, float] = {}
        self._listed: dict[str, TaskID] = {}
        self._first_sample: tuple[float, float] | None = None

    def __enter__(self) -> Self:
        self._console.print(f"{self._total} to run, {self._cached} cached")
        if self._total:
            self._bars.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._bars.live.is_started:
            self._bars.stop()

    def advance(self, run: Run, fraction: float) -> None:
        self._fractions[run.id] = fraction
        if run.id not in self._listed and len(self._listed) < MAX_LISTED:
            self._listed[run.id] = self._bars.add_task(f"  {run}", total=1, remark="")
        if run.id in self._listed:
            self._bars.update(self._listed[run.id], completed=fraction)
        self._update_overall()

    def finish(self, record: Record) -> None:
        self._done += 1
        self._fractions.pop(record.id, None)
        if record.id in self._listed:
            self._bars.remove_task(self._listed.pop(record.id))
        left = self._update_overall()
        count = f"[{self._done}/{self._total}] {record.run}"
        if record.status != "ok":
            self._console.print(f"{count}: {record.status}: {record.reason}", style="red", soft_wrap=True)
        elif self._bars.disable:
            self._console.print(f"{count}: {record.seconds:.1f} s, {left}", soft_wrap=True)

    def _update_overall(self) -> str:
        work = self._done + sum(self._fractions.values())
        left = self._time_left(work)
        self._bars.update(self._overall, completed=work, description=f"{self._done}/{self._total} runs", remark=left)
        return left

    def _time_left(self, work: float) -> str:
        # The clock starts with the first work, because the workers' imports are not paid again.
        if work and self._first_sample is None:
            self._first_sample = time.monotonic(), work
        if self._first_sample is None or work <= self._first_sample[1]:
            return "time left unknown"
        started, work_then = self._first_sample
        seconds = (time.monotonic() - started) * (self._total - work) / (work - work_then)
        return f"{timedelta(seconds=round(seconds))} left"
