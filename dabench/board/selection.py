"""Chooses one run for each seed of a row. It reads criteria and never a test score."""

from collections.abc import Mapping
from dataclasses import dataclass

from dabench.results import Result
from dabench.rows import Row

FIXED = "fixed"
ORACLE = "oracle"


@dataclass(frozen=True)
class Selection:
    row: Row
    name: str
    chosen: dict[int, Result]
    """By seed. A seed that failed is absent."""
    status: str
    reason: str

    @property
    def is_default(self) -> bool:
        return self.name in (FIXED, self.row.criterion)

    @property
    def is_ranked(self) -> bool:
        return self.status == "ok" and self.is_default and not self.row.is_reference


def select(row: Row, records: Mapping[str, Result]) -> list[Selection]:
    """The row by its default criterion and, where params were searched, by each other one and by the oracle."""
    if len(row.candidates) == 1:
        return [_select(row, FIXED, records)]
    has_oracle = any(ORACLE in records[run_id].criteria for run_id in row.run_ids if run_id in records)
    names = dict.fromkeys([row.criterion, *(part.name for part in row.criteria), *[ORACLE] * has_oracle])
    return [_select(row, name, records) for name in names]


def _select(row: Row, criterion: str, records: Mapping[str, Result]) -> Selection:
    if row.skipped:
        return Selection(row, criterion, {}, "skipped", row.skipped)
    chosen: dict[int, Result] = {}
    failures: dict[int, tuple[str, str]] = {}
    for seed, run_ids in row.runs.items():
        found = [records[run_id] for run_id in run_ids if run_id in records]
        usable = [record for record in found if record.status == "ok"]
        # Divergence is seen without labels, so such a candidate simply loses. One that crashed might have won.
        crashed = [record for record in found if not record.is_final]
        if crashed:
            failures[seed] = crashed[0].status, crashed[0].reason
        elif len(found) < len(run_ids):
            failures[seed] = "incomplete", "not run yet"
        elif not usable:
            failures[seed] = found[0].status, found[0].reason
        elif criterion == FIXED:
            chosen[seed] = usable[0]
        elif unjudged := next(filter(None, (_why_unjudged(record, criterion, row) for record in usable)), None):
            failures[seed] = unjudged
        else:
            sound = [record for record in usable if criterion == ORACLE or not record.judgement.collapsed]
            chosen[seed] = max(sound or usable, key=lambda record: _value(record, criterion))
    if not failures:
        return Selection(row, criterion, chosen, "ok", "")
    status, reason = min(failures.values(), key=lambda failure: failure[0] == "incomplete")
    return Selection(row, criterion, chosen, status, f"{len(failures)} of {len(row.runs)} seeds: {reason}")


def _value(record: Result, criterion: str) -> float:
    return (record.judgement.values | record.criteria)[criterion]


def _why_unjudged(record: Result, criterion: str, row: Row) -> tuple[str, str] | None:
    """A status and a reason, unless the record has a current value for the criterion."""
    if criterion in record.criteria:
        return None
    plugin = next((part for part in row.criteria if part.name == criterion), None)
    if plugin is None:
        return "failed", f"the track does not compute the criterion {criterion!r}"
    if not record.judgement.is_current(plugin):
        return "incomplete", f"not judged by {criterion!r} yet"
    failure = record.judgement.failures.get(criterion)
    return None if failure is None else ("failed", f"the criterion {criterion!r} failed: {failure}")
