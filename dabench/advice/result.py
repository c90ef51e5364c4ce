"""What a comparison found."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dabench.advice.estimates import Estimate
from dabench.advice.shift import Shift
from dabench.api import as_frame
from dabench.userdata.loading import UserData
from dabench.userdata.movement import Movement

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Comparison:
    """Print it for the report."""

    data: UserData
    metric: str
    shift: Shift
    estimates: list[Estimate]
    """The best first."""
    baseline: str
    alignment: str
    used: Estimate
    """The one that made the predictions."""
    predictions: np.ndarray
    """For each target row, in the user's own label values."""
    probabilities: np.ndarray | None
    """Of the predicted classes."""
    weights: np.ndarray | None
    """For each source row, with mean 1, and NaN where a row has no label."""
    target_score: float | None
    """Of the predictions, where the target has labels."""
    folder: Path

    @property
    def best(self) -> Estimate:
        return next(line for line in self.estimates if line.recommended)

    @property
    def recommended(self) -> str:
        return self.best.method

    @property
    def methods(self) -> pd.DataFrame:
        return as_frame(Estimate, self.estimates)

    @property
    def columns(self) -> pd.DataFrame:
        return as_frame(Movement, self.data.encoding.movements)

    def __repr__(self) -> str:
        from dabench.advice.report import report

        return report(self)
