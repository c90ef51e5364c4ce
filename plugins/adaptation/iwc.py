import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

from dabench import Param, WeightingAdapter

IMAGE_COMPONENTS = 32


class IWC(WeightingAdapter):
    """Importance weights from a domain classifier: the two-stage estimator of Bickel et al. (2007).

        p_target(x) / p_source(x)  is proportional to  P(target | x) / P(source | x)

    The classifier is a logistic regression on standardised columns, or on the principal components of images.
    Beyond the paper, each row is scored by a classifier that did not see it, and weights are truncated at
    sqrt(n) times their mean (Ionides 2008).
    """

    c: float = Param(1.0, search=(0.001, 0.03, 1.0), gt=0)
    """The inverse of the classifier's L2 penalty."""
    folds: int = Param(5, ge=2)

    def weights(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        x = np.concatenate([source, target])
        if x.ndim > 2:
            pixels = x.reshape(len(x), -1).astype(np.float32)
            x = PCA(min(IMAGE_COMPONENTS, *pixels.shape), svd_solver="covariance_eigh").fit_transform(pixels)
        is_target = np.arange(len(x)) >= len(source)
        folds = min(self.folds, len(source), len(target))
        if folds < 2:
            raise ValueError("iwc needs at least 2 training rows in each domain")
        log_odds = cross_val_predict(
            # Balanced, so that the odds do not depend on how many rows of each domain a fold has.
            LogisticRegression(C=self.c, class_weight="balanced", max_iter=1000),
            StandardScaler().fit_transform(x),
            is_target,
            cv=StratifiedKFold(folds, shuffle=True, random_state=int(self.rng.integers(2**32))),
            method="decision_function",
        )[~is_target]
        weights = np.exp(log_odds - log_odds.max())
        return np.minimum(weights, weights.mean() * np.sqrt(len(source)))
