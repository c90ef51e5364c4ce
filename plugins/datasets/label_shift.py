from pathlib import Path
from typing import Literal

import numpy as np

from dabench import AdaptationTask, Domain, InputError, Param, pool, split_off

from .wrapper import Wrapper

MIN_ROWS = 10


class LabelShift(Wrapper):
    """Another dataset's rows, with the target's class proportions drawn from Dirichlet(alpha) (Lipton et al. 2018)."""

    domains: Literal["source", "target", "both"] = Param("source")
    """One of its domains is cut in two, so only the labels shift. With `both`, its own shift comes on top."""
    alpha: float = Param(1.0, gt=0)
    rows: int = Param(2000, ge=MIN_ROWS)
    """Of the target. No row is drawn twice, so there are fewer if a class runs out."""
    draw: int = Param(0, ge=0)

    @classmethod
    def example(cls, folder: Path) -> dict[str, str]:
        return {"base": "rotated-moons"}

    def build(self) -> AdaptationTask:
        task = self.base_task()
        if task.regression:
            raise InputError("the base must be a classification task of the adaptation track")
        source, target = pool(task.sources), task.target
        if self.domains != "both":
            whole = source if self.domains == "source" else target
            source, target = split_off(whole, len(whole) // 2)
        target = self._resampled(target)
        weights = None
        if self.domains != "both":
            classes, members, sizes = np.unique(source.labels, return_inverse=True, return_counts=True)
            weights = (np.array([(target.labels == label).sum() for label in classes]) / sizes)[members]
        return AdaptationTask(
            source, target, true_weights=weights, fill_gaps=task.fill_gaps, data_origin=task.data_origin
        )

    def _resampled(self, domain: Domain) -> Domain:
        rng = np.random.default_rng(self.draw)
        _, members, sizes = np.unique(domain.labels, return_inverse=True, return_counts=True)
        shares = rng.dirichlet(np.full(len(sizes), self.alpha))
        total = min(self.rows, 1 / (shares / sizes).max())
        if total < MIN_ROWS:
            raise InputError(f"a class of {domain.name!r} is too small for these proportions; choose another `draw`")
        counts = np.round(total * shares).astype(int)
        chosen = [rng.choice(np.flatnonzero(members == label), count, False) for label, count in enumerate(counts)]
        return domain.take(rng.permutation(np.concatenate(chosen)))
