"""Plans new methods on a published board's tasks, and borrows the other rows wherever that is fair."""

import json
from collections.abc import Sequence
from pathlib import Path

from dabench import __version__
from dabench.board.lines import BoardLine
from dabench.engines.base import Engine
from dabench.errors import BoardDiffersError, InputError, within
from dabench.grid import GridFile, MethodEntry, with_methods
from dabench.planner import Plan, plan
from dabench.published.borrowing import borrow
from dabench.published.reading import read_board
from dabench.registry import Registry
from dabench.rows import Manifest, Row
from dabench.store import Store

MAX_NAMED = 10


def plan_against(
    file: GridFile, added: Sequence[MethodEntry], rerun: bool, out: Path, registry: Registry, engine: Engine
) -> Plan:
    """With `rerun`, the board's own methods run too on the tasks that differ here."""
    if out.resolve() == file.folder:
        raise InputError(f"{file.label} is the published board itself. Choose another output folder")
    published = read_board(file.folder)
    first_lines = {key.table: row.lines[0] for key, row in published.items()}
    # Any machine can compute in fp32, so follow a board that did.
    allows_bf16 = any(line.precision == "bf16" for line in first_lines.values())
    own = plan([with_methods(file, added, registry, alone=True)], out, registry, engine, allows_bf16)
    tables = {row.key.table: row for row in own.manifest.rows}
    with within(file.label):
        causes = {table: cause for table, row in tables.items() if (cause := difference(row, first_lines.get(table)))}
    if causes and not rerun:
        named = list(dict.fromkeys(causes.values()))
        raise BoardDiffersError(
            "\n  ".join([f"{file.label} cannot be compared with as it is:", *named[:MAX_NAMED]])
            + f"\n  and {len(named) - MAX_NAMED} more" * (len(named) > MAX_NAMED)
        )

    whole = with_methods(file, added, registry)
    planned = plan([whole], out, registry, engine, allows_bf16) if causes else own
    own_keys = {row.key for row in own.manifest.rows}
    rows = [row for row in planned.manifest.rows if row.key in own_keys or row.key.table in causes]
    wanted = {run_id for row in rows for run_id in row.run_ids}
    records = []
    for key, published_row in published.items():
        if key.table in tables and key.table not in causes and key not in own_keys:
            beside = tables[key.table]
            with within(f"{file.label}, the row {key}"):
                row, borrowed = borrow(published_row, beside, own.settings[beside.setting], Store(file.folder))
            rows.append(row)
            records += borrowed
    grids = [
        spelt_out | {"methods": [entry.model_dump(exclude_defaults=True) for entry in grid.methods]}
        for spelt_out, grid in zip(own.manifest.grids, whole.grids, strict=True)
    ]
    return Plan(Manifest(grids=grids, rows=rows), [run for run in planned.runs if run.id in wanted], {}, records)


def difference(ours: Row, theirs: BoardLine | None) -> str:
    """Why the runs of this table would not be like the board's, if they would not."""
    task = ours.key.task
    if theirs is None:
        return f"{task}: its grid.yaml has this task under {ours.key.recipe}, but its leaderboard.csv does not"
    if ours.data != theirs.data:
        known = json.loads(theirs.domains or "{}")
        changed = [repr(name) for name, fingerprint in ours.domains.items() if known and known.get(name) != fingerprint]
        origins = f" (yours: {ours.data_origin or 'as published'}; the board's: {theirs.data_origin or 'as published'})"
        which = f"of the domain{'s' * (len(changed) > 1)} {' and '.join(changed)} " * bool(changed)
        return f"{task}: your data {which}differ from the board's" + origins * (ours.data_origin != theirs.data_origin)
    if theirs.precision not in ("", ours.precision):
        return f"it was computed in {theirs.precision}, and this machine would use {ours.precision}"
    if ours.setting != theirs.setting:
        return (
            f"the code of its track, dataset or recipe (dabench {theirs.version}) is not yours (dabench {__version__})"
        )
    return ""
