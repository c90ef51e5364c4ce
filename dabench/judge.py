"""Scores finished runs under every selection criterion, from the predictions in their records.

Criteria are no part of a run's id, so adding or editing one trains nothing.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from dabench import runner
from dabench.context import Context
from dabench.engines.base import Engine
from dabench.errors import InputError, explain
from dabench.rows import Row
from dabench.runs import Judgement, Part, Record
from dabench.store import Store

# So many records travel to the worker at a time.
BATCH = 64


def judge_rows(rows: Iterable[Row], store: Store, engine: Engine) -> None:
    """Bring the judgement in each searched run's record up to date."""
    # Runs of one setting and seed share their splits, and whatever a criterion learns from them.
    groups: dict[tuple[str, int], list[str]] = defaultdict(list)
    criteria_of: dict[str, list[Part]] = {}
    for row in filter(lambda row: row.criteria and not row.is_borrowed, rows):
        criteria_of[row.setting] = row.criteria
        for seed, run_ids in row.runs.items():
            groups[row.setting, seed] += run_ids
    for (setting, _), ids in groups.items():
        criteria = criteria_of[setting]
        for start in range(0, len(ids), BATCH):
            records = [record for run_id in ids[start : start + BATCH] if (record := store.record(run_id))]
            if due := [record for record in records if _is_due(record, criteria)]:
                for record, judgement in zip(due, _in_worker(due, criteria, engine), strict=True):
                    store.save(record.model_copy(update={"judgement": judgement}))


def _is_due(record: Record, criteria: Sequence[Part]) -> bool:
    judgement = record.judgement
    return record.status == "ok" and (bool(judgement.failures) or not all(map(judgement.is_current, criteria)))


def _codes(criteria: Sequence[Part]) -> dict[str, str]:
    return {part.name: part.code for part in criteria}


def _in_worker(records: list[Record], criteria: list[Part], engine: Engine) -> list[Judgement]:
    try:
        return engine.call(judge, records, criteria)
    except InputError as error:  # the worker died, or the data changed
        failures = {part.name: str(error) for part in criteria}
        return [Judgement(codes=_codes(criteria), failures=failures)] * len(records)


def judge(records: Sequence[Record], criteria: Sequence[Part]) -> list[Judgement]:
    """For runs of one setting and seed. A criterion that fails costs only itself."""
    track, task, context = runner.set_up(records[0].run)
    arrays = ({name: record.array(name) for name in record.arrays} for record in records)
    return [
        _judgement(evidence, collapsed, criteria, context)
        for evidence, collapsed in track.evidence(task, arrays, context)
    ]


def _judgement(evidence: Any, collapsed: bool, criteria: Sequence[Part], context: Context) -> Judgement:
    values, failures = {}, {}
    for part in criteria:
        context.seed_global_generators("criteria")
        try:
            value = float(runner.class_of(part)().score(evidence))
            if not math.isfinite(value):
                raise ValueError(f"the score is {value}")
            values[part.name] = value
        except (Exception, SystemExit) as error:
            failures[part.name] = explain(error)
    return Judgement(codes=_codes(criteria), values=values, failures=failures, collapsed=collapsed)
