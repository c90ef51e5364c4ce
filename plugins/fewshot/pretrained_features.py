import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from dabench import Context, Domain, FewShotLearner, Param, train_network

TOLERANCE = 1e-4


def logistic_regression(support: Tensor, targets: Tensor, queries: Tensor, penalty: float) -> Tensor:
    """The queries' logits under the W that minimises sum cross-entropy + penalty |W|^2 / 2, in all episodes at once.

    W is a combination of the support rows, so accelerated gradient steps need only their inner products.
    """
    gram = support @ support.mT
    smoothness = penalty + torch.linalg.matrix_norm(gram, ord=2, keepdim=True) / 2
    ratio = (penalty / smoothness).sqrt()
    coefficients = ahead = torch.zeros(len(gram), *targets.shape, dtype=gram.dtype)
    while (slope := (gram @ ahead).softmax(dim=2) - targets + penalty * ahead).abs().max() > TOLERANCE * penalty:
        coefficients, before = ahead - slope / smoothness, coefficients
        ahead = coefficients + (1 - ratio) / (1 + ratio) * (coefficients - before)
    return queries @ (support.mT @ ahead)


class PretrainedFeatures(FewShotLearner):
    """The recipe's network learns all training classes at once. Each episode fits a head on its frozen features.

    The head is a logistic regression without intercept, on features that are centred and of unit length (Tian et al.
    2020).
    """

    penalty: float = Param(1.0, search=(0.1, 1.0, 10.0), ge=1e-3)

    def fit(self, data: Domain, classes: int, ways: int, context: Context) -> None:
        self.network = train_network(data, classes, None, context)
        self.centre = self.network.features(data.x[context.rng("centre").choice(len(data), 2000)]).mean(axis=0)

    def predict(self, support: np.ndarray, queries: np.ndarray) -> np.ndarray:
        episodes, ways, shots, *shape = support.shape

        def features(x: np.ndarray) -> Tensor:
            rows = torch.from_numpy(self.network.features(x.reshape(-1, *shape)) - self.centre).double()
            return F.normalize(rows).unflatten(0, (episodes, -1))

        targets = torch.eye(ways).repeat_interleave(shots, dim=0)
        return logistic_regression(features(support), targets, features(queries), self.penalty).softmax(dim=2).numpy()
