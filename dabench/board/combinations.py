"""Metrics that are means of others, or that are relative to the baseline, which no single run can know."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from dabench.board.selection import select
from dabench.results import Result
from dabench.rows import Row


def with_combinations(rows: Sequence[Row], records: Mapping[str, Result]) -> dict[str, Result]:
    """One table's records, with these metrics among their scores."""
    baselines = next((select(row, records)[0].chosen for row in rows if row.is_baseline), {})
    combined = dict(records)
    for run_id, record in records.items():
        if record.status == "ok" and (scores := _combine(rows[0], record, baselines.get(record.seed))):
            combined[run_id] = replace(record, scores=record.scores | scores)
    return combined


def _combine(row: Row, record: Result, baseline: Result | None) -> dict[str, float]:
    scores = {}
    for name, (terms, relative) in row.combinations.items():
        if not relative:
            scores[name] = fmean(record.scores[term] for term in terms)
        elif baseline and all(baseline.scores[term] for term in terms):
            scores[name] = fmean(
                (record.scores[term] - baseline.scores[term]) / gain_unit(row, term, baseline, relative)
                for term in terms
            )
    return scores


def gain_unit(row: Row, metric: str, baseline: Result, relative: bool) -> float:
    """The difference from the baseline's score that counts as a gain of 1."""
    return (1 if row.metrics[metric] else -1) * (abs(baseline.scores[metric]) if relative else 1)
