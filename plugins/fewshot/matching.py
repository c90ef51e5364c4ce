from torch import Tensor
from torch.nn import functional as F

from dabench import MetricLearner, Param


class Matching(MetricLearner):
    """p(k | q) = the sum over class k's support of softmax_i(cos(q, s_i)) (Vinyals et al. 2016).

    It has no full-context embedding, like the paper's Omniglot model. The cosines are scaled, since otherwise no class
    could be more than e^2 times as likely as another.
    """

    scale: float = Param(16.0, search=(8.0, 16.0, 32.0), gt=0)

    def compare(self, support: Tensor, queries: Tensor) -> Tensor:
        cosines = F.normalize(queries, dim=2) @ F.normalize(support.flatten(1, 2), dim=2).mT
        return (self.scale * cosines).unflatten(2, support.shape[1:3]).logsumexp(dim=3)
