from dataclasses import replace
from typing import Any

import numpy as np

from dabench import Bins, Context, Domain, EstimatorRecipe, Param, dense


class BoostedTrees(EstimatorRecipe):
    """Histogram gradient boosting. A round grows a tree for each class, so many classes get fewer, longer steps."""

    accepts_sparse = False

    standardise: bool = Param(False)
    rounds: int = Param(100, ge=1, le=100_000)
    leaves: int = Param(15, ge=2)

    _rounds = 1

    def fit(self, data: Domain, classes: int | None, weights: np.ndarray | None, context: Context) -> Any:
        self._rounds = min(self.rounds, max(self.rounds // 10, 2 * self.rounds // (classes or 1), 1))
        bins = Bins(dense(data.x))
        predict = super().fit(replace(data, x=bins(dense(data.x))), classes, weights, context)
        return lambda x: predict(bins(dense(x)))

    def make_estimator(self, regression: bool) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        return (HistGradientBoostingRegressor if regression else HistGradientBoostingClassifier)(
            learning_rate=min(0.5, 0.15 * self.rounds / self._rounds),
            max_iter=self._rounds,
            max_leaf_nodes=self.leaves,
            l2_regularization=1.0,
            early_stopping=False,
        )
