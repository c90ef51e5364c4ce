"""Running grids and rebuilding boards. The command line and `dabench.run` both come here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, fields
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dabench.board.build import Board
from dabench.board.lines import BoardLine
from dabench.board.output import write_board
from dabench.debugging import ScoreLine, debug_run
from dabench.engines import create_engine
from dabench.engines.base import Engine
from dabench.engines.foreground import ForegroundEngine
from dabench.errors import InputError
from dabench.grid import (
    GridFile,
    GridSource,
    MethodEntry,
    listed,
    read_grid,
    read_methods,
    with_methods,
    with_plugin_files,
)
from dabench.hashing import canonical
from dabench.judge import judge_rows
from dabench.loose.session import Loose, with_plugins
from dabench.planner import Plan, plan
from dabench.progress import GridProgress
from dabench.registry import Registry
from dabench.rows import Manifest, merge_rows
from dabench.runs import Record
from dabench.store import Store

if TYPE_CHECKING:
    import pandas as pd

Folder = str | os.PathLike[str]
RESULTS = Path("results")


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
    """Validated grids and the folder they go to."""

    files: Sequence[GridFile]
    plan: Plan
    store: Store
    engine: Engine

    def preview(self) -> list[PreviewLine]:
        lines = []
        for row in self.plan.manifest.rows:
            states = ["cached" if row.is_borrowed else self._state(run_id) for run_id in row.run_ids]
            new, retry, cached = map(states.count, ("new", "retry", "cached"))
            skipped = len(row.runs) * len(row.candidates) if row.skipped else 0
            key = row.key
            lines.append(PreviewLine(key.task, key.recipe, key.method, new, retry, cached, skipped, row.skipped))
        return lines

    def execute(self, quiet: bool = False) -> Board:
        with self.store.writing(self.plan.manifest):
            for record in self.plan.borrowed:
                self.store.save(record)
            runs = [run for run in self.plan.runs if self._state(run.id) != "cached"]
            try:
                with GridProgress(len(runs), len(self.plan.runs) - len(runs), quiet) as progress:
                    for record in self.engine.execute(runs, progress.advance) if runs else ():
                        self.store.save(record)
                        progress.finish(record)
                judge_rows(self.plan.manifest.rows, self.store, self.engine)
            except KeyboardInterrupt:
                self.engine.close()
                self._write_board()  # of what did finish, in place of an earlier grid's
                raise
            return self._write_board()

    def _write_board(self) -> Board:
        return write_board(self.store, self.plan.manifest, [file.path for file in self.files if file.path])

    def _state(self, run_id: str) -> str:
        record = self.store.record(run_id)
        return "new" if record is None else "cached" if record.is_final else "retry"


@contextmanager
def prepare(
    grids: Sequence[GridSource],
    out: Folder | None,
    engine: Engine,
    plugins: Sequence[Loose] = (),
    methods: Sequence[Any] = (),
    rerun: bool = False,
) -> Iterator[list[Job]]:
    """Validate every grid before any runs. With `out` they share one board; without, each has its own folder."""
    if not grids:
        raise InputError("give at least one grid")
    installed = Registry()
    added, classes = read_methods(methods, installed)
    paths = [Path(each).expanduser() for each in plugins if not isinstance(each, type)]
    files = [with_plugin_files(read_grid(grid, installed), paths) for grid in grids]
    by_folder = _by_folder(files, out, added)
    if rerun and not any(file.is_board for file in files):
        raise InputError("`rerun` applies only where the grid is a published board's folder")
    loose = [*plugins, *classes, *(each for file in files for each in file.classes)]
    loose += [file.folder / path for file in files for grid in file.grids for path in grid.plugins]
    with closing(engine), with_plugins(loose, engine) as registry:

        def plan_of(folder: Path, files: list[GridFile]) -> Plan:
            if not files[0].is_board:
                return plan([with_methods(file, added, registry) for file in files], folder, registry, engine)
            from dabench.published.against import plan_against

            return plan_against(files[0], added, rerun, folder, registry, engine)

        yield [Job(files, plan_of(folder, files), Store(folder), engine) for folder, files in by_folder.items()]


def _by_folder(files: list[GridFile], out: Folder | None, added: Sequence[MethodEntry]) -> dict[Path, list[GridFile]]:
    by_folder: dict[Path, list[GridFile]] = {}
    for file in files:
        if file.is_board and not added:
            raise InputError(
                f"{file.label} is a board. Name a method to compare with it (--method), or run its grid.yaml"
            )
        name = "+".join([file.name, *(re.sub(r"[^\w-]", "-", entry.row) for entry in added if file.is_board)])
        by_folder.setdefault(RESULTS / name if out is None else Path(out).expanduser(), []).append(file)
    for folder, shared in by_folder.items():
        Store(folder).check_ownership()
        if shared[1:] and any(file.is_board for file in shared):
            raise InputError("a published board cannot share its output folder with another grid")
    return by_folder


def rebuild(folders: Sequence[Folder], out: Folder | None) -> tuple[Board, Path]:
    """One folder's board in place, or several folders' records and board in `out`."""
    if not folders:
        raise InputError("give at least one folder")
    stores = [Store(Path(folder).expanduser()) for folder in folders]
    target = Store(Path(out).expanduser()) if out else stores[0] if len(stores) == 1 else Store(RESULTS / "merged")
    manifests = [store.manifest() for store in stores]
    grids = {canonical(grid): grid for manifest in manifests for grid in manifest.grids}
    merged = Manifest(grids=list(grids.values()), rows=merge_rows(row for each in manifests for row in each.rows))
    others = [store for store in stores if store.folder.resolve() != target.folder.resolve()]
    with target.writing(merged):
        for store, run_id in product(others, (run_id for row in merged.rows for run_id in row.run_ids)):
            kept = target.record(run_id)
            if (record := store.record(run_id)) and (kept is None or _completeness(record) > _completeness(kept)):
                target.save(record)
        return write_board(target, merged), target.folder


def _completeness(record: Record) -> tuple[bool, int]:
    return record.is_final, len(record.judgement.values)


def run(
    grid: GridSource | Sequence[GridSource],
    out: Folder | None = None,
    *,
    methods: Any = (),
    plugins: Loose | Sequence[Loose] = (),
    rerun: bool = False,
    jobs: int | None = None,
    devices: str = "auto",
    engine: str = "local",
    dry_run: bool = False,
    debug: bool = False,
    quiet: bool = False,
) -> pd.DataFrame:
    """Run whatever a grid still lacks, write its files and return the rows of `leaderboard.csv`.

    `grid` is a built-in grid's name, a YAML file, a dict with a file's content, a published board's folder, or a list
    of those. `methods` are added to it; on a published board only they run. `plugins` are `.py` files or classes, and
    a class may also stand wherever its name would.

    A run that fails is a row with that status; bad input raises `InputError` before anything trains. With `dry_run`,
    nothing is run or written, and the result counts each row's new, retried, cached and skipped runs. With `debug`,
    one run takes place in this process and raises what it raises; the result is its scores, and nothing is written.
    """
    grids = [grid] if isinstance(grid, str | os.PathLike | Mapping) else grid
    started = ForegroundEngine(devices=devices) if debug else create_engine(engine, jobs, devices)
    with prepare(grids, out, started, listed(plugins), listed(methods), rerun) as prepared:
        if dry_run:
            return as_frame(PreviewLine, [line for job in prepared for line in job.preview()])
        if isinstance(started, ForegroundEngine) and debug:
            return as_frame(ScoreLine, debug_run(prepared[0].plan, prepared[0].store, started.device, quiet))
        return as_frame(BoardLine, [line for job in prepared for line in job.execute(quiet).lines])


def leaderboard(*folders: Folder, out: Folder | None = None) -> pd.DataFrame:
    """Rebuild a folder's board from its records, or merge several folders into `out`."""
    return as_frame(BoardLine, rebuild(folders, out)[0].lines)


def as_frame(kind: type, lines: Sequence[Any]) -> pd.DataFrame:
    import pandas as pd  # half a second that the command line need not pay

    frame = pd.DataFrame(map(asdict, lines), columns=[column.name for column in fields(kind)])
    optional = [column.name for column in fields(kind) if column.type in (float | None, int | None)]
    return frame.astype(dict.fromkeys(optional, float))
