import ot
from torch import Tensor

from dabench import DeepAdapter, Encoded, Param, warmup

from .distances import pairwise_squares


class DeepJDOT(DeepAdapter):
    """Deep joint distribution optimal transport (Damodaran et al. 2018).

    Each step couples the two batches exactly, under the cost alpha |f_s - f_t|^2 + L(y_s, prediction_t), and then
    lowers that cost. The distance is averaged over the features, and the term is warmed up.
    """

    weight: float = Param(0.3, search=(0.1, 0.3, 1.0), ge=0)
    alpha: float = Param(1.0, ge=0)

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        assert source.labels is not None
        distances = pairwise_squares(source.features, target.features) / self.feature_size
        label_losses = -target.outputs.float().log_softmax(dim=1).T[source.labels]
        return self.weight * warmup(self.progress) * transport_cost(self.alpha * distances + label_losses)


def transport_cost(costs: Tensor) -> Tensor:
    """The least mean cost of a coupling with uniform margins. The coupling is held fixed for the gradient."""
    if not costs.isfinite().all():
        return costs.sum()
    coupling = ot.emd([], [], costs.detach().cpu().double().numpy())
    return (costs.new_tensor(coupling) * costs).sum()
