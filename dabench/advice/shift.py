"""Decides what kind of shift this is, and so which weights make held-out source rows stand for the target."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dabench.advice.separation import Separation, separation
from dabench.tracks.adaptation.method import Problem
from dabench.tracks.adaptation.weighting import effective_sample_size

# A shift is real beyond so many standard errors.
REAL = 3.5
# Class weights explain it if they leave this share of it, or the larger one where what is left may be chance.
REST, REST_BY_CHANCE = 0.1, 1 / 3
# No estimate is made if more of the target than this lies beyond the source, or fewer rows carry the weight.
MAX_BEYOND, MIN_EFFECTIVE_ROWS = 0.5, 20
MIN_ROWS = 10
SIZES = {0.9: "very large", 0.75: "large", 0.6: "moderate", 0.0: "small"}


@dataclass(frozen=True)
class Shift:
    kind: Literal["none", "label", "covariate", "no overlap"]
    separation: Separation
    class_weights: np.ndarray | None = None
    """Under label shift, each class's share of the target over its share of the source."""

    @property
    def size(self) -> str:
        return "none found" if self.kind == "none" else next(SIZES[bar] for bar in SIZES if self.separation.auc >= bar)

    def weights(self, input_weights: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
        """For source rows with these labels and density ratios. None if no weights can stand for the target."""
        if self.kind == "no overlap":
            return None
        if self.class_weights is not None:
            return self.class_weights[labels]
        return input_weights if self.kind == "covariate" else np.ones(len(labels))


def diagnose(problem: Problem, input_weights: np.ndarray, class_weights: np.ndarray | None) -> Shift:
    """Any label shift is also some covariate shift. It is the far stronger claim, so it stands where it fits."""
    source, target = problem.source, problem.target.x
    if len(target) < MIN_ROWS:
        return Shift("none", Separation(0.5, 0.5, 0.0))
    before = separation(source.x, target)
    if before.excess < REAL * before.error:
        return Shift("none", before)
    if class_weights is not None and effective_sample_size(class_weights[source.labels]) >= MIN_EFFECTIVE_ROWS:
        after = separation(source.x, target, class_weights[source.labels])
        if after.excess < max(min(REAL * after.error, REST_BY_CHANCE * before.excess), REST * before.excess):
            return Shift("label", before, class_weights)
    if before.beyond > MAX_BEYOND or effective_sample_size(input_weights) < MIN_EFFECTIVE_ROWS:
        return Shift("no overlap", before)
    return Shift("covariate", before)
