"""Sets the methods of one task and recipe against each other: ranks, gains and their significance."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from dabench.board.combinations import gain_unit
from dabench.board.lines import BoardLine
from dabench.board.selection import ORACLE, Selection
from dabench.board.statistics import holm, paired_bootstrap, resample_rows
from dabench.metrics import METRICS, Combination, family
from dabench.results import Result
from dabench.rows import Row
from dabench.runs import decode_array

# For each seed that both have, a method's run and the baseline's.
Pairs = list[tuple[Result, Result]]


def compare(selections: Sequence[Selection], lines: Sequence[BoardLine], metric: str, higher_is_better: bool) -> None:
    """Fill in each line's rank, gain, interval of the gain, p-value and regret."""
    sign = 1 if higher_is_better else -1
    _rank([line for selection, line in zip(selections, lines, strict=True) if selection.is_ranked], sign)

    baselines = [selection for selection in selections if selection.row.is_baseline]
    oracles = {selection.row.key: selection for selection in selections if selection.name == ORACLE}
    tested: list[tuple[Selection, BoardLine, np.ndarray]] = []
    comparisons: list[Pairs] = []
    for selection, line in zip(selections, lines, strict=True):
        if selection.name != ORACLE and (oracle := oracles.get(selection.row.key)):
            line.regret = _mean(-sign * _differences(_pair(selection, [oracle]), metric))
        pairs = _pair(selection, baselines)
        gains = sign * _differences(pairs, metric)
        line.gain = _mean(gains)
        if len(pairs) > 1 and not selection.row.is_baseline and not _lacks_predictions([selection, *baselines]):
            tested.append((selection, line, gains))
            comparisons.append(pairs)

    resampled = _resample_gains(comparisons, metric, selections[0].row) if comparisons else None
    ranked: list[tuple[BoardLine, float]] = []
    for column, (selection, line, gains) in enumerate(tested):
        replicates = None if resampled is None else resampled[:, column]
        line.gain_low, line.gain_high, p_value = paired_bootstrap(gains, replicates)
        if selection.is_ranked:
            ranked.append((line, p_value))
    for (line, _), adjusted in zip(ranked, holm([p_value for _, p_value in ranked]), strict=True):
        line.p_value = adjusted


def _lacks_predictions(selections: Sequence[Selection]) -> bool:
    """A test over the seeds alone would overlook the noise of the test rows."""
    return any(each.row.is_borrowed and not run.tested.labels for each in selections for run in each.chosen.values())


def _rank(lines: Sequence[BoardLine], sign: int) -> None:
    # Rounded, so that equal means tie whatever order they were summed in.
    costs = [round(-sign * (line.mean or 0), 12) for line in lines]
    ordered = sorted(costs)
    for line, cost in zip(lines, costs, strict=True):
        line.rank = 1 + bisect_left(ordered, cost)


def _pair(selection: Selection, others: Sequence[Selection]) -> Pairs:
    """With the other row as the same criterion chose it, or else as its first did."""
    if not others:
        return []
    other = next((other for other in others if other.name == selection.name), others[0])
    return [(run, other.chosen[seed]) for seed, run in selection.chosen.items() if seed in other.chosen]


def _differences(pairs: Pairs, metric: str) -> np.ndarray:
    return np.array([ours.scores[metric] - theirs.scores[metric] for ours, theirs in pairs])


def _mean(values: np.ndarray) -> float | None:
    return round(float(values.mean()), 12) + 0.0 if len(values) else None  # never -0


def _resample_gains(comparisons: Sequence[Pairs], metric: str, row: Row) -> np.ndarray | None:
    """Each comparison's mean gain on resampled test rows. None if the metric is not of shared test rows."""
    terms, relative = row.combinations.get(metric, Combination((metric,)))
    gains = [gain for term in terms if (gain := _resample(comparisons, term, row, relative)) is not None]
    return np.mean(gains, axis=0) if len(gains) == len(terms) else None


def _resample(comparisons: Sequence[Pairs], metric: str, row: Row, relative: bool) -> np.ndarray | None:
    suffix = metric.removeprefix(family(metric))
    records = {record.id: record for pairs in comparisons for pair in pairs for record in pair}
    labels = {record.tested.labels.get(suffix) for record in records.values()}
    if family(metric) not in METRICS or len(labels) != 1 or None in labels:
        return None
    position = {run_id: number for number, run_id in enumerate(records)}
    entries = [
        (sign / (len(pairs) * gain_unit(row, metric, pair[1], relative)), position[run.id], column)
        for column, pairs in enumerate(comparisons)
        for pair in pairs
        for sign, run in zip((1, -1), pair, strict=True)
    ]
    weights, *places = zip(*entries, strict=True)
    contrasts = csr_array((weights, places), shape=(len(records), len(comparisons)))
    truth = decode_array(labels.pop() or "")
    predicted = np.stack([record.tested.decisions[suffix] for record in records.values()])
    return resample_rows(METRICS[family(metric)], truth, predicted, contrasts)
