import numpy as np
from scipy.special import ndtr

from dabench import Dataset, Domain, MultitaskTask, Param, Subtask, titled

DIRECTIONS = 3
TEST_ROWS = 2000
NOISE = 0.1
# Each subtask's number of classes, or None for a regression, and its share of `rows`.
KINDS = {"value": (None, 1.0), "other-value": (None, 0.5), "sign": (2, 0.5), "level": (4, 1.0)}


class RelatedTasks(Dataset):
    """Each subtask labels its own Gaussian rows by one rule of three projections, after Ma et al. 2018.

    `relatedness` is the cosine between two subtasks' projections. At 1 they need the same features, and at 0 each is
    noise to the others.
    """

    relatedness: float = Param(0.5, ge=0, le=1)
    rows: int = Param(600, ge=100, le=1_000_000)

    def task_name(self, dataset: str) -> str:
        return titled(dataset, self.overrides | {"relatedness": self.relatedness})

    def projections(self) -> np.ndarray:
        """Subtasks x columns x directions."""
        columns = DIRECTIONS * (len(KINDS) + 1)
        basis, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(columns, columns)))
        common, *own = np.split(basis, len(KINDS) + 1, axis=1)
        return np.sqrt(self.relatedness) * common + np.sqrt(1 - self.relatedness) * np.array(own)

    def build(self) -> MultitaskTask:
        rng, subtasks = np.random.default_rng(1), []
        for (name, (classes, share)), projection in zip(KINDS.items(), self.projections(), strict=True):
            x = rng.normal(size=(TEST_ROWS + round(share * self.rows), len(projection)))
            first, second, third = (x @ projection).T
            y = (first * second + 1.5 * np.sin(2 * third)) / 1.46 + NOISE * rng.normal(size=len(x))  # variance 1
            labels = y if classes is None else np.minimum(classes * ndtr(y), classes - 1).astype(int)
            x = x.astype(np.float32)
            train, test = (Domain(name, x[rows], labels[rows]) for rows in (slice(TEST_ROWS, None), slice(TEST_ROWS)))
            subtasks.append(Subtask(train, test, regression=classes is None))
        return MultitaskTask(subtasks)
