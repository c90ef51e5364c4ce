"""One display for a whole grid: live on a terminal, plain lines elsewhere."""

import time
from collections import Counter
from collections.abc import Sequence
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
    def __init__(self, runs: Sequence[Run], cached: int, notices: Sequence[str], quiet: bool) -> None:
        total, self._notices, self._estimate = len(runs), notices, _TimeLeft(runs)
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
        self._listed: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        self._console.print(f"{self._total} to run, {self._cached} cached")
        for notice in self._notices:
            self._console.print(f"Skipped: {notice}", style="yellow", soft_wrap=True)
        if self._total:
            self._bars.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._bars.live.is_started:
            self._bars.stop()

    def advance(self, run: Run, fraction: float) -> None:
        self._estimate.advance(run, fraction)
        if self._bars.disable:
            return
        if run.id not in self._listed and len(self._listed) < MAX_LISTED:
            self._listed[run.id] = self._bars.add_task(f"  {run}", total=1, remark="")
        if run.id in self._listed:
            self._bars.update(self._listed[run.id], completed=fraction)
        self._update_overall()

    def finish(self, record: Record) -> None:
        self._done += 1
        self._estimate.finish(record)
        if record.id in self._listed:
            self._bars.remove_task(self._listed.pop(record.id))
        left = self._update_overall()
        count = f"[{self._done}/{self._total}] {record.run}"
        if record.status != "ok":
            self._console.print(f"{count}: {record.status}: {record.reason}", style="red", soft_wrap=True)
        elif self._bars.disable and not self._console.quiet:
            print(f"{count}: {record.seconds:.1f} s, {left}", file=self._console.file, flush=True)

    def _update_overall(self) -> str:
        share, seconds = self._estimate.now()
        left = "time left unknown" if seconds is None else f"{timedelta(seconds=round(seconds))} left"
        description = f"{self._done}/{self._total} runs"
        self._bars.update(self._overall, completed=share * self._total, description=description, remark=left)
        return left


class _TimeLeft:
    """The longest runs go first, so each counts as long as the first of its kind took, or else as the mean of those."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._counts, self._seconds = Counter(run.kind for run in runs), dict[str, float]()
        self._untimed, self._timed_work, self._done = len(runs), 0.0, 0.0
        self._sum_of_firsts = 0.0
        self._running: dict[str, tuple[str, float]] = {}
        self._started: float | None = None

    def advance(self, run: Run, fraction: float) -> None:
        self._running[run.id] = run.kind, fraction
        if fraction and self._started is None:  # the workers' imports are not paid again
            self._started = time.monotonic()

    def finish(self, record: Record) -> None:
        self._running.pop(record.id, None)
        self._started = self._started or time.monotonic() - record.seconds
        if (kind := record.run.kind) not in self._seconds:
            self._seconds[kind] = max(record.seconds, 1e-3)
            self._sum_of_firsts += self._seconds[kind]
            self._timed_work += self._counts[kind] * self._seconds[kind]
            self._untimed -= self._counts[kind]
        self._done += self._seconds[kind]

    def now(self) -> tuple[float, float | None]:
        """The share of the work that is done, and the seconds left."""
        usual = self._sum_of_firsts / len(self._seconds) if self._seconds else 1.0
        done = self._done + sum(self._seconds.get(kind, usual) * fraction for kind, fraction in self._running.values())
        if not (done and self._started):
            return 0.0, None
        share = min(1.0, done / (self._timed_work + self._untimed * usual))
        return share, (time.monotonic() - self._started) * (1 / share - 1)
