"""Sets the methods of one task and recipe against each other: ranks, gains and their significance."""

from collections.abc import Sequence

import numpy as np

from dabench.board.lines import BoardLine
from dabench.board.selection import ORACLE, Selection
from dabench.board.statistics import holm, paired_bootstrap, resample_rows
from dabench.metrics import METRICS, decisions


def compare(selections: Sequence[Selection], lines: Sequence[BoardLine], metric: str, higher_is_better: bool) -> None:
    """Fill in each line's rank, gain, interval of the gain and p-value."""
    sign = 1 if higher_is_better else -1
    pairs = list(zip(selections, lines, strict=True))
    # Rounded, so that equal means tie whatever order they were summed in.
    ranked = [(line, round(sign * (line.mean or 0), 12)) for selection, line in pairs if selection.is_ranked]
    for line, merit in ranked:
        line.rank = 1 + sum(other > merit for _, other in ranked)

    baselines = [selection for selection in selections if selection.row.is_baseline]
    if not baselines:
        return
    resampled = _resample(selections, metric)
    tested: list[tuple[BoardLine, float]] = []
    for selection, line in pairs:
        baseline = baselines[-1] if selection.name == ORACLE else baselines[0]
        paired = [(run, baseline.chosen[seed]) for seed, run in selection.chosen.items() if seed in baseline.chosen]
        if not paired:
            continue
        gains = sign * np.array([ours.scores[metric] - theirs.scores[metric] for ours, theirs in paired])
        line.gain = round(float(gains.mean()), 12) + 0.0  # never -0
        if selection.row.is_baseline or len(paired) < 2:
            continue
        differences = [resampled[ours.id] - resampled[theirs.id] for ours, theirs in paired if resampled]
        line.gain_low, line.gain_high, p_value = paired_bootstrap(
            gains, sign * np.stack(differences, axis=1) if differences else None
        )
        if selection.is_ranked:
            tested.append((line, p_value))
    if tested:
        for (line, _), adjusted in zip(tested, holm([p_value for _, p_value in tested]), strict=True):
            line.p_value = adjusted


def _resample(selections: Sequence[Selection], metric: str) -> dict[str, np.ndarray]:
    """Each chosen run's scores on resampled test rows. Nothing if the metric is not one of shared test rows."""
    records = {record.id: record for selection in selections for record in selection.chosen.values()}
    labels = {record.arrays.get("test_labels") for record in records.values()}
    if metric not in METRICS or len(labels) != 1 or None in labels:
        return {}
    truth = next(iter(records.values())).array("test_labels")
    predicted = np.stack([decisions(record.array("test_predictions")) for record in records.values()])
    return dict(zip(records, resample_rows(METRICS[metric], truth, predicted).T, strict=True))
