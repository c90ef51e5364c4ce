"""A planned grid and its output folder: what it still lacks, and running that."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from dabench.board.build import Board
from dabench.board.output import write_board
from dabench.engines.base import Engine
from dabench.grid import GridFile
from dabench.judge import judge_rows
from dabench.planner import Plan
from dabench.progress import GridProgress
from dabench.runs import Run
from dabench.shards import Shard
from dabench.store import Store
from dabench.training.recipe import ONE_DEVICE


@dataclass(frozen=True)
class PreviewLine:
    """What running would do for one row, in numbers of runs."""

    task: str
    recipe: str
    method: str
    new: int
    retry: int
    cached: int
    skipped: int
    reason: str


@dataclass(frozen=True)
class Job:
    files: Sequence[GridFile]
    plan: Plan
    store: Store
    engine: Engine
    shard: Shard | None = None

    @cached_property
    def runs(self) -> list[Run]:
        if self.shard is None:
            return self.plan.runs
        own = self.shard.run_ids([row for row in self.plan.manifest.rows if not row.is_borrowed])
        return [run for run in self.plan.runs if run.id in own]

    def preview(self) -> list[PreviewLine]:
        lines, known = [], self._states()
        for row in self.plan.manifest.rows:
            states = ["cached" if row.is_borrowed else known.get(run_id) for run_id in row.run_ids]
            new, retry, cached = map(states.count, ("new", "retry", "cached"))
            skipped = len(row.runs) * len(row.candidates) if row.skipped else 0
            key = row.key
            lines.append(PreviewLine(key.task, key.recipe, key.method, new, retry, cached, skipped, row.skipped))
        return lines

    def execute(self, quiet: bool = False) -> Board:
        with self.store.writing(self.plan.manifest):
            for record in self.plan.borrowed:
                self.store.save(record)
            states = self._states()
            runs = [run for run in self.runs if states[run.id] != "cached"]
            notices = {row.skipped for row in self.plan.manifest.rows if ONE_DEVICE in row.skipped}
            try:
                with GridProgress(runs, len(states) - len(runs), sorted(notices), quiet) as progress:
                    for record in self.engine.execute(runs, self.store, progress.advance) if runs else ():
                        self.store.save(record)
                        progress.finish(record)
                judge_rows(self.plan.manifest.rows, self.store, self.engine)
            except (KeyboardInterrupt, OSError):
                self.engine.close()
                with suppress(OSError):
                    self._write_board()  # of what did finish, in place of an earlier grid's
                raise
            return self._write_board()

    def has_failed(self, board: Board) -> bool:
        """A shard answers only for its own runs."""
        if self.shard is None:
            return board.has_failures
        own = {run.id for run in self.runs}
        return any(line.status != "ok" for line in board.runs if line.run_id in own)

    def _write_board(self) -> Board:
        return write_board(self.store, self.plan.manifest, [file.path for file in self.files if file.path])

    def _states(self) -> dict[str, str]:
        states = dict.fromkeys((run.id for run in self.runs), "new")
        found = self.store.results(list(states.keys() & self.store.ids()))
        return states | {each.id: "cached" if each.is_final else "retry" for each in found if each}
