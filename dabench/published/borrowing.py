"""Turns a published row into a row and records, so that it is ranked by the same code as any other."""

import json
from collections import defaultdict
from typing import Any

from dabench.board.lines import RunLine
from dabench.board.selection import FIXED, ORACLE
from dabench.hashing import digest
from dabench.published.reading import PublishedRow
from dabench.rows import Row
from dabench.runs import Part, Record, Run, Setting
from dabench.store import Store


def borrow(
    published: PublishedRow, beside: Row, setting: Setting, board: Store | None = None
) -> tuple[Row, list[Record]]:
    """`beside` is a row of the same table that was planned here."""
    line = published.lines[0]
    by_seed: dict[int, dict[str, list[RunLine]]] = defaultdict(lambda: defaultdict(list))
    for run in published.runs:
        by_seed[run.seed][run.params].append(run)
    candidates = list(dict.fromkeys(run.params for run in published.runs))
    ids: dict[int, list[str]] = {seed: [] for seed in by_seed}
    records = []
    for seed, runs in by_seed.items() if line.status != "skipped" else ():
        criteria = {name for lines in runs.values() for name in lines[0].selected_by.split()}
        for params in candidates:
            # Not the board's own id, or a later grid would take this summary for the whole run.
            ids[seed].append(run_id := digest("borrowed", beside.setting, seed, list(map(repr, runs[params]))))
            if runs[params] and runs[params][0].status != "incomplete":
                method = Part(name=line.method, target="", code="", params=json.loads(params))
                spec = Run(setting=setting, method=method, privileged=(), seed=seed)
                outcome = _outcome(runs[params], criteria, board)
                records.append(Record(id=run_id, run=spec, version=line.version, warning=line.warning, **outcome))
    selections = {name for run in published.runs for name in run.selected_by.split()}
    row = {
        "key": beside.key._replace(method=line.method),
        "method_id": digest(sorted(run.run_id for run in published.runs)),
        "criteria": [Part(name=name, target="", code="") for name in sorted(selections - {FIXED, ORACLE})],
        "is_baseline": line.role == "baseline",
        "is_reference": line.role == "reference",
        "is_borrowed": True,
        "note": line.note,
        "paper": line.paper,
        "skipped": line.reason if line.status == "skipped" else "",
        "candidates": list(map(json.loads, candidates)),
        "runs": ids,
    }
    return beside.model_copy(update=row), records


def _outcome(lines: list[RunLine], criteria: set[str], board: Store | None) -> dict[str, Any]:
    """Where the board comes with its records, their test predictions allow the paired bootstrap."""
    first = lines[0]
    whole = board.record(first.run_id) if board and first.run_id.isalnum() else None
    return {
        "status": first.status,
        "reason": first.reason,
        "seconds": first.seconds or 0.0,
        "steps": first.steps or 0,
        "scores": {line.metric: line.value for line in lines if line.value is not None},
        "criteria": {name: float(name in first.selected_by.split()) for name in criteria},
        "arrays": {name: array for name, array in whole.arrays.items() if name.startswith("test_")} if whole else {},
    }
