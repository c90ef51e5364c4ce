from torch import Tensor, nn
from torch.nn import functional as F

from dabench import MetricLearner, Param, ordered_labels


class Relation(MetricLearner):
    """A learnt r = sigmoid(g([class; query])), regressed on 1 for a match and 0 otherwise (Sung et al. 2018).

    g is a perceptron on feature rows, not a convolutional network on feature maps. A class is the mean of its support
    and not the sum, so that one training serves any number of shots.
    """

    width: int = Param(128, ge=1, le=4096)

    def build(self) -> None:
        # The first layer of [class; query] is a sum of two, each of which is applied once and not for each pair.
        self.of_class, self.of_query = (nn.Linear(self.encoder.feature_size, self.width, bias=False) for _ in range(2))
        self.relate = nn.Sequential(nn.BatchNorm1d(self.width), nn.ReLU(inplace=True), nn.Linear(self.width, 1))

    def compare(self, support: Tensor, queries: Tensor) -> Tensor:
        pairs = self.of_query(queries)[:, :, None] + self.of_class(support.mean(dim=2))[:, None]
        return self.relate(pairs.flatten(0, 2)).view(pairs.shape[:3])

    def query_loss(self, logits: Tensor) -> Tensor:
        matches = F.one_hot(ordered_labels(logits), logits.shape[-1])
        return (logits.sigmoid() - matches).square().sum(dim=-1).mean()
