from torch import Tensor

from dabench import MetricLearner, Param


class ProtoNet(MetricLearner):
    """p(k | q) = softmax_k(-|q - c_k|^2), where c_k is the mean of class k's support (Snell et al. 2017)."""

    train_ways = 60
    scale: float = Param(0.3, search=(0.1, 0.3, 1.0), gt=0)
    """Of the distances. It only sets the features' initial size, which the last BatchNorm can learn."""

    def compare(self, support: Tensor, queries: Tensor) -> Tensor:
        prototypes = support.mean(dim=2)
        # |q|^2 is the same for every class.
        return self.scale * (2 * queries @ prototypes.mT - prototypes.square().sum(dim=2)[:, None])
