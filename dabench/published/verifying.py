"""Checks a published board: its files against their checksums, and its figures against its runs."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dabench.board.across import blocks
from dabench.board.build import Board, build_board
from dabench.board.lines import AcrossLine, BoardLine, RunLine
from dabench.errors import InputError, within
from dabench.published import package
from dabench.published.borrowing import borrow
from dabench.published.package import Package
from dabench.published.reading import PublishedRow, read_board, read_lines
from dabench.published.rerunning import TOLERANCE, RerunLine, rerun_sample
from dabench.results import Result, read_result
from dabench.rows import Manifest, Row, RowKey
from dabench.runs import Setting

if TYPE_CHECKING:
    import pandas as pd

RECOMPUTED = ("n", "mean", "std", "ci_low", "ci_high", "rank", "gain", "regret", "seconds", "steps", "params")
# runs.csv has rounded them.
SECONDS_TOLERANCE = 0.0011
MAX_SHOWN = 20


class VerifyError(AssertionError):
    """A published board is not what its runs give."""

    def __init__(self, folder: Path, faults: Sequence[str]) -> None:
        more = [f"and {len(faults) - MAX_SHOWN} more"] * (len(faults) > MAX_SHOWN)
        super().__init__("\n  ".join([f"{folder} fails its check:", *faults[:MAX_SHOWN], *more]))


def verify(
    folder: str | os.PathLike[str],
    rerun: int = 0,
    *,
    tolerance: float = TOLERANCE,
    plugins: Any = (),
    jobs: int | None = None,
    devices: str = "auto",
) -> "pd.DataFrame":
    """Check a published board, and compute `rerun` of its runs again, drawn at random. Raises `VerifyError`.

    Returns the published and the new scores of those runs.
    """
    from dabench.api import as_frame

    return as_frame(RerunLine, verify_board(Path(folder).expanduser(), rerun, tolerance, plugins, jobs, devices))


def verify_board(
    folder: Path, rerun: int, tolerance: float, plugins: Any, jobs: int | None, devices: str
) -> list[RerunLine]:
    if rerun < 0 or not tolerance >= 0:
        raise InputError(f"rerun and tolerance must be 0 or more, not {rerun} and {tolerance}")
    described = package.read_package(folder)
    faults = list(_changed_files(folder, described))
    try:
        published = read_board(folder)
        with within("runs.csv"):
            board = _rebuilt(published, described)
        faults += _wrong_lines([line for row in published.values() for line in row.lines], board)
        faults += _wrong_runs([run for row in published.values() for run in row.runs], board)
        faults += _wrong_across(folder / "across-tasks.csv", board)
    except InputError as error:
        faults.append(str(error))
    if faults:
        raise VerifyError(folder, faults)
    directions = {table: rules.metrics for rules in described.dabench.rules for table in rules.tables}
    lines = rerun_sample(folder, published, directions, rerun, plugins, jobs, devices) if rerun else []
    if faults := [str(line) for line in lines if not line.is_within(tolerance)]:
        raise VerifyError(folder, [*faults, f"The tolerance is {tolerance:g}."])
    return lines


def _changed_files(folder: Path, described: Package) -> Iterator[str]:
    listed = {resource.path: resource.hash for resource in described.resources}
    for name in dict.fromkeys([*package.TABLES, "grid.yaml", *listed]):
        if not (folder / name).is_file():
            yield f"{name} is missing"
        elif package.checksum((folder / name).read_bytes().replace(b"\r\n", b"\n")) != listed.get(name):  # as git may
            yield f"{name} was changed after it was published: {package.FILE} has another checksum"


def _rebuilt(published: Mapping[RowKey, PublishedRow], described: Package) -> Board:
    """From runs.csv, by the code that makes every board."""
    rules = {table: each.of_a_row for each in described.dabench.rules for table in each.tables}
    setting = Setting(task="", data="", precision="", parts={})
    rows, results = [], dict[str, Result]()
    for key, published_row in published.items():
        if key.table not in rules:
            raise InputError(f"{package.FILE} does not have the task of the row {key}")
        like = Row.model_construct(key=key, setting="", data="", data_origin="", **rules[key.table])
        row, records = borrow(published_row, like, setting)
        rows.append(row)
        results |= {record.id: read_result(record.model_dump_json()) for record in records}
    return build_board(Manifest.model_construct(grids=[], rows=rows), lambda ids: map(results.get, ids))


def _wrong_lines(published: Sequence[BoardLine], board: Board) -> Iterator[str]:
    """Also gives the rebuilt lines what runs.csv cannot tell, for the comparison across tasks."""
    rebuilt = {_name(line): line for line in board.lines}
    for line in published:
        if ours := rebuilt.pop(_name(line), None):
            yield from _differences(f"leaderboard.csv, {_name(line)}", line, ours, RECOMPUTED)
            ours.p_value, ours.data, ours.domains = line.p_value, line.data, line.domains
            if (line.status == "ok") != (ours.status == "ok"):
                yield f"leaderboard.csv, {_name(line)}: status is {line.status}, but runs.csv gives {ours.status}"
        elif line.n or line.mean is not None:
            yield f"leaderboard.csv, {_name(line)}: no runs stand behind this line, or it is there twice"
    yield from (f"leaderboard.csv lacks {name}" for name, line in rebuilt.items() if line.n)


def _wrong_runs(published: Sequence[RunLine], board: Board) -> Iterator[str]:
    """Some of a run's metrics are means of its others."""
    key = attrgetter(*package.PRIMARY_KEYS["runs.csv"])
    rebuilt = {key(run): run for run in board.runs}
    for run in published:
        place = f"runs.csv, {run.metric} of {run.method!r} on {run.task!r} ({run.recipe}), seed {run.seed}"
        yield from _differences(place, run, rebuilt.get(key(run), run), ["value"])


def _wrong_across(path: Path, board: Board) -> Iterator[str]:
    is_empty = path.is_file() and len(path.read_bytes().splitlines()) == 1  # as for a board of one task
    published = [] if is_empty else read_lines(path, AcrossLine)
    rebuilt = {(line.block, line.method): line for block in blocks(board) for line in block.lines}
    if sorted(rebuilt) != sorted((line.block, line.method) for line in published):
        yield "across-tasks.csv has other blocks or methods than runs.csv gives"
        return
    columns = [each.name for each in fields(AcrossLine)]
    for line in published:
        place = f"across-tasks.csv, {line.method!r} in block {line.block}"
        yield from _differences(place, line, rebuilt[line.block, line.method], columns)


def _differences(place: str, theirs: object, ours: object, columns: Sequence[str]) -> Iterator[str]:
    for column in columns:
        stated, found = getattr(theirs, column), getattr(ours, column)
        if isinstance(stated, float) and isinstance(found, float):
            if not math.isclose(stated, found, abs_tol=SECONDS_TOLERANCE if column == "seconds" else 1e-11):
                yield f"{place}: {column} is {stated:.10g}, but runs.csv gives {found:.10g}"
        elif stated != found:
            yield f"{place}: {column} is {_shown(stated)}, but runs.csv gives {_shown(found)}"


def _shown(value: object) -> object:
    return "empty" if value is None else value


def _name(line: BoardLine) -> str:
    return f"{line.metric} of {line.method!r} on {line.task!r} ({line.dataset}, {line.recipe}, {line.selection})"
