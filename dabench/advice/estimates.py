"""Estimates each candidate's score on the target from weighted source rows, and chooses one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from dabench.advice.menu import Candidate
from dabench.advice.trials import Trial
from dabench.board.statistics import resample_rows
from dabench.metrics import Metric
from dabench.tracks.adaptation.weighting import effective_sample_size

LEVEL = 0.05


@dataclass(kw_only=True)
class Estimate:
    """A line of `methods.csv`."""

    rank: int | None = None
    method: str
    recipe: str
    recommended: bool = False
    estimate: float | None = None
    gain: float | None = None
    """Over the best baseline. Positive is better, for RMSE too."""
    uncertainty: float | None = None
    """Half the width of the gain's 95% interval, corrected for the number of candidates."""
    source_score: float | None = None
    target_score: float | None = None
    """Measured afterwards, where the target has labels."""
    seconds: float
    failure: str


def estimate(
    candidates: Sequence[Candidate],
    trials: Sequence[Trial],
    truth: np.ndarray,
    weights: np.ndarray | None,
    metric: Metric,
) -> list[Estimate]:
    """In the candidates' order, with one of them recommended. Without `weights`, that is the best baseline."""
    sign = 1 if metric.higher_is_better else -1
    lines = [
        Estimate(method=each.name, recipe=each.recipe_name, seconds=round(trial.seconds, 2), failure=trial.failure)
        for each, trial in zip(candidates, trials, strict=True)
    ]
    ran = [number for number, trial in enumerate(trials) if not trial.failure]
    for number in ran:
        lines[number].source_score = metric.score(truth, trials[number].as_source)
    predicted = np.stack([trials[number].as_target for number in ran])
    values = metric.formula(truth, predicted, np.ones((1, len(truth))) if weights is None else weights[None])[0]
    baseline = max(
        (place for place, number in enumerate(ran) if candidates[number].is_baseline),
        key=lambda place: sign * values[place],
    )
    chosen = baseline
    if weights is not None:
        gains, contrasts = sign * (values - values[baseline]), np.eye(len(ran))
        contrasts[baseline] -= 1
        spread = resample_rows(metric, truth, predicted, contrasts, weights).std(axis=0)
        margins = spread * stdtrit(max(1, effective_sample_size(weights) - 1), 1 - LEVEL / 2 / max(1, len(ran) - 1))
        for number, value, gain, margin in zip(ran, values, gains, margins, strict=True):
            line = lines[number]
            line.estimate, line.gain, line.uncertainty = float(value), float(gain) + 0.0, float(margin)
            line.rank = 1 + int((gains > gain + 1e-12).sum())
        if (clear := gains > margins + 1e-12).any():
            chosen = int(np.argmax(np.where(clear, gains, -np.inf)))
    lines[ran[chosen]].recommended = True
    return lines
