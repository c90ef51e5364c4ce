"""scikit-learn's decompositions, fitted to a sample of the unlabelled rows."""

import warnings
from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from sklearn import decomposition
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from dabench import Context, Param, Pretraining, Representation, Scaler, row_blocks, sample_rows, thumbnails

from ..numerics.kernels import median_distance


class Decomposition(Representation):
    components: int = Param(32, search=(16, 32, 64), ge=1)

    rows: ClassVar[int] = 10_000

    @abstractmethod
    def make(self, components: int, x: np.ndarray, context: Context) -> Any: ...

    def fit(self, data: Pretraining, context: Context) -> None:
        x = thumbnails(sample_rows(data.unlabelled.x, self.rows, context.rng("sample")))
        self.scale = Scaler(x)
        x = self.scale(x)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of convergence, and of constant pixels
            self.model = self.make(min(self.components, len(x) - 1, x.shape[1]), x, context).fit(x)

    def features(self, x: np.ndarray) -> np.ndarray:
        blocks = (self.scale(thumbnails(x[rows])) for rows in row_blocks(len(x), 128))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return np.concatenate([self.model.transform(block) for block in blocks])


class PCA(Decomposition):
    """The directions of the largest variance (Pearson 1901)."""

    def make(self, components: int, x: np.ndarray, context: Context) -> Any:
        return decomposition.PCA(components, random_state=context.seed)


class KernelPCA(Decomposition):
    """PCA under a Gaussian kernel of the median distance (Schölkopf et al. 1998), on at most 2,000 rows."""

    rows = 2000

    def make(self, components: int, x: np.ndarray, context: Context) -> Any:
        gamma = 1 / median_distance(x, context.rng("bandwidth")) ** 2
        return decomposition.KernelPCA(components, kernel="rbf", gamma=gamma, random_state=context.seed)


class ICA(Decomposition):
    """The whitened directions that are least Gaussian, by FastICA (Hyvärinen 1999)."""

    def make(self, components: int, x: np.ndarray, context: Context) -> Any:
        return decomposition.FastICA(components, whiten_solver="eigh", random_state=context.seed)


class NMF(Decomposition):
    """min |X - W H|^2 over W, H >= 0 (Lee and Seung 1999), once each column runs from 0 to 1."""

    rows = 5000

    def make(self, components: int, x: np.ndarray, context: Context) -> Any:
        factors = decomposition.NMF(components, init="nndsvda", random_state=context.seed)
        return make_pipeline(FunctionTransformer(np.float32), MinMaxScaler(clip=True), factors)
