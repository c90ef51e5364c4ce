from typing import Literal

import numpy as np

from dabench import AdaptationTask, Dataset, Domain, InputError, Param

MAX_CELLS = 200_000_000


class CovariateShift(Dataset):
    """The source is N(0, I). The target's mean is `shift` in the first two columns. P(y | x) is the same in both.

    The signal is sin(2 x_1) + x_1 x_2 / 2 - x_2, plus Gaussian noise. Classification asks for its sign.
    """

    problem: Literal["classification", "regression"] = Param("classification")
    rows: int = Param(2000, ge=10, le=10_000_000)
    columns: int = Param(10, ge=2, le=10_000)
    shift: float = Param(0.7)
    noise: float = Param(0.2, ge=0)
    draw: int = Param(0, ge=0)
    """Which sample of the two distributions."""

    def build(self) -> AdaptationTask:
        if self.rows * self.columns > MAX_CELLS:
            raise InputError(f"rows x columns is {self.rows * self.columns:,}, more than the limit of {MAX_CELLS:,}")
        rng = np.random.default_rng(self.draw)
        source, target = self.sample("source", 0, rng), self.sample("target", self.shift, rng)
        return AdaptationTask(source, target, regression=self.problem == "regression")

    def sample(self, name: str, mean: float, rng: np.random.Generator) -> Domain:
        x = rng.standard_normal((self.rows, self.columns), dtype=np.float32)
        x[:, :2] += mean
        first, second = x[:, :2].T.astype(np.float64)
        y = np.sin(2 * first) + first * second / 2 - second + self.noise * rng.standard_normal(self.rows)
        # As float32, so that the last bit of a platform's sine does not change the fingerprint.
        return Domain(name, x, y.astype(np.float32) if self.problem == "regression" else (y > 0).astype(np.int64))
