from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional as F

from dabench import Param, Stage, StagedAdapter, Update, entropy

# The centroids come from so many of the coming batches, and serve for so many steps.
CLUSTERED_BATCHES, STEPS_A_ROUND = 50, 200


class SHOT(StagedAdapter):
    """Source hypothesis transfer (Liang et al. 2020).

    The source model's head stays fixed. Its backbone learns from the target alone: to predict confidently, to use
    all classes evenly, and to agree with each row's nearest class centroid.

    The centroids come from a sample of the target and label each batch as it passes, where the paper labels all rows
    once an epoch. The head is the recipe's, without weight normalisation.
    """

    starts_from_source = True
    batch_norm, test_statistics = "separate", "target"

    beta: float = Param(0.1, ge=0)
    """The weight of the centroids' labels."""
    steps: float = Param(0.5, gt=0, le=10)
    lr: float = Param(0.1, search=(0.03, 0.1), ge=0)

    def stages(self) -> Iterator[Stage]:
        yield Stage(self.self_train, {self.network.backbone: self.lr}, steps=self.steps)

    def self_train(self, step: int) -> Iterator[Update]:
        if step % STEPS_A_ROUND == 0:
            with torch.no_grad():
                features = torch.cat([self.target_features(step + ahead) for ahead in range(CLUSTERED_BATCHES)])
                self.centroids = class_centroids(features, self.network.head(features).softmax(dim=1))
        features = self.target_features(step)
        logits = self.network.head(features)
        yield Update(self.beta * F.cross_entropy(logits, nearest(features, self.centroids)) - information(logits))

    def target_features(self, step: int) -> Tensor:
        return self.network.encode(self.target_batches.inputs(self.target_batches.rows(step)))


def information(logits: Tensor) -> Tensor:
    """H(E p) - E H(p): the mutual information between rows and their predicted classes."""
    return entropy(logits.float().log_softmax(dim=1).logsumexp(dim=0)) - entropy(logits).mean()


def class_centroids(features: Tensor, probabilities: Tensor) -> Tensor:
    """Means weighted by the probabilities, and then one step of k-means. Only their directions matter."""
    features = F.normalize(features.float())
    members = nearest(features, probabilities.float().T @ features)
    return F.one_hot(members, probabilities.shape[1]).float().T @ features


def nearest(features: Tensor, centroids: Tensor) -> Tensor:
    """By cosine distance."""
    return (features @ F.normalize(centroids).T).argmax(dim=1)
