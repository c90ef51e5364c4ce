"""Running grids and rebuilding boards. The command line and `dabench.run` both come here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dabench.board.build import Board
from dabench.board.lines import BoardLine
from dabench.board.output import write_board
from dabench.debugging import ScoreLine, debug_run
from dabench.engines import create_engine
from dabench.engines.base import Engine
from dabench.engines.foreground import ForegroundEngine
from dabench.engines.options import EngineOptions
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
from dabench.jobs import Job, PreviewLine
from dabench.loose.session import Loose, with_plugins
from dabench.planner import Plan, plan
from dabench.registry import Registry
from dabench.rows import Manifest, merge_rows
from dabench.runs import Record
from dabench.shards import Shard
from dabench.store import Store

if TYPE_CHECKING:
    import pandas as pd

Folder = str | os.PathLike[str]
RESULTS = Path("results")


def start_engine(name: str, options: EngineOptions, debug: bool) -> Engine:
    return ForegroundEngine(options) if debug else create_engine(name, options)


@contextmanager
def prepare(
    grids: Sequence[GridSource],
    out: Folder | None,
    engine: Engine,
    plugins: Sequence[Loose] = (),
    methods: Sequence[Any] = (),
    rerun: bool = False,
    shard: str | None = None,
    is_dry: bool = False,
) -> Iterator[list[Job]]:
    """Validate every grid before any runs. With `out` they share one board; without, each has its own folder."""
    if not grids:
        raise InputError("give at least one grid")
    installed = Registry()
    added, classes = read_methods(methods, installed)
    paths = [Path(each).expanduser() for each in plugins if not isinstance(each, type)]
    files = [with_plugin_files(read_grid(grid, installed), paths) for grid in grids]
    part = None if shard is None else Shard.parse(shard)
    by_folder = _by_folder(files, out, added, part)
    if rerun and not any(file.is_board for file in files):
        raise InputError("`rerun` applies only where the grid is a published board's folder")
    loose = [*plugins, *classes, *(each for file in files for each in file.classes)]
    loose += [file.folder / path for file in files for grid in file.grids for path in grid.plugins]
    with closing(engine), with_plugins(loose, engine) as registry:

        def plan_of(folder: Path, files: list[GridFile]) -> Plan:
            if not files[0].is_board:
                return plan(
                    [with_methods(file, added, registry) for file in files], folder, registry, engine, is_dry=is_dry
                )
            from dabench.published.against import plan_against

            return plan_against(files[0], added, rerun, folder, registry, engine)

        yield [Job(files, plan_of(folder, files), Store(folder), engine, part) for folder, files in by_folder.items()]


def _by_folder(
    files: list[GridFile], out: Folder | None, added: Sequence[MethodEntry], shard: Shard | None
) -> dict[Path, list[GridFile]]:
    by_folder: dict[Path, list[GridFile]] = {}
    for file in files:
        if file.is_board and not added:
            raise InputError(
                f"{file.label} is a board. Name a method to compare with it (--method), or run its grid.yaml"
            )
        name = "+".join([file.name, *(re.sub(r"[^\w-]", "-", entry.row) for entry in added if file.is_board)])
        name += f"-{shard}" if shard else ""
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
        wanted = {run_id for row in merged.rows for run_id in row.run_ids}
        for store, run_id in [(other, run_id) for other in others for run_id in other.ids() & wanted]:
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
    dry_run: bool = False,
    debug: bool = False,
    quiet: bool = False,
    jobs: int | None = None,
    devices: str = "auto",
    runs_per_gpu: int | None = None,
    timeout: float | None = None,
    checkpoint_every: float | None = None,
    log: str | None = None,
    engine: str = "local",
    address: str | None = None,
    slurm: Mapping[str, Any] | None = None,
    shard: str | None = None,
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
    options = EngineOptions(jobs, devices, runs_per_gpu, timeout, checkpoint_every, log, address, slurm or {})
    started = start_engine(engine, options, debug)
    with prepare(grids, out, started, listed(plugins), listed(methods), rerun, shard, dry_run or debug) as prepared:
        if dry_run:
            return as_frame(PreviewLine, [line for job in prepared for line in job.preview()])
        if debug:
            return as_frame(ScoreLine, debug_run(prepared[0], quiet))
        return as_frame(BoardLine, [line for job in prepared for line in job.execute(quiet).lines])


def leaderboard(*folders: Folder, out: Folder | None = None) -> pd.DataFrame:
    """Rebuild a folder's board from its records, or merge several folders into `out`."""
    return as_frame(BoardLine, rebuild(folders, out)[0].lines)


def as_frame(kind: type, lines: Sequence[Any]) -> pd.DataFrame:
    import pandas as pd  # half a second that the command line need not pay

    frame = pd.DataFrame(map(asdict, lines), columns=[column.name for column in fields(kind)])
    optional = [column.name for column in fields(kind) if column.type in (float | None, int | None)]
    return frame.astype(dict.fromkeys(optional, float))
