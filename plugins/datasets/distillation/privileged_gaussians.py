from typing import Literal

import numpy as np

from dabench import Dataset, DistillationTask, Domain, Param, titled

COLUMNS = 50
RELEVANT = 3
POOL_ROWS = 20_000
TEST_ROWS = 10_000
# The paper's models are logistic regressions without a penalty.
LOGISTIC = {"backbone": "identity", "steps": 300, "lr": 0.1, "weight_decay": 0, "label_smoothing": 0}


class PrivilegedGaussians(Dataset):
    """The four simulations of Lopez-Paz et al. 2016, where y = [<alpha, x> > 0] and the teacher knows better inputs.

    The paper draws alpha anew for each repetition. Here it is fixed at its typical length, and the seed draws the rows.
    """

    privileged: Literal["clean-labels", "clean-features", "relevant-features", "varying-features"] = Param(
        "clean-labels"
    )
    rows: int = Param(200, ge=20, le=POOL_ROWS // 2)

    def task_name(self, dataset: str) -> str:
        return titled(self.privileged, {name: value for name, value in self.overrides.items() if name != "privileged"})

    def build(self) -> DistillationTask:
        x, explanations, scores = (each.astype(np.float32) for each in self._draw(POOL_ROWS + TEST_ROWS))
        train, test = (Domain("gaussians", x[rows], scores[rows] > 0) for rows in np.s_[:POOL_ROWS, POOL_ROWS:])
        teacher_inputs = explanations[:POOL_ROWS], explanations[POOL_ROWS:]
        return DistillationTask(
            train, test, teacher_inputs, rows=self.rows, teacher_defaults=LOGISTIC, recipe_defaults=LOGISTIC
        )

    def _draw(self, rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The student's inputs, the teacher's, and the numbers whose signs are the labels."""
        rng = np.random.default_rng(0)
        x, alpha = rng.normal(size=(rows, COLUMNS)), rng.normal(size=COLUMNS)
        alpha *= np.sqrt(COLUMNS) / np.linalg.norm(alpha)
        if self.privileged == "clean-labels":
            return x, (x @ alpha)[:, None], x @ alpha + rng.normal(size=rows)
        if self.privileged == "clean-features":
            return x + rng.normal(size=x.shape), x, x @ alpha
        relevant = x[:, :RELEVANT]
        if self.privileged == "varying-features":  # as in the authors' code, the weights stay the same
            relevant = rng.permuted(x, axis=1)[:, :RELEVANT]
        return x, relevant, relevant @ alpha[:RELEVANT]
