from torch import Tensor

from dabench import DeepAdapter, Encoded, Param


class DeepCORAL(DeepAdapter):
    """Deep correlation alignment (Sun and Saenko 2016), on the last layer's outputs."""

    weight: float = Param(10.0, search=(1.0, 10.0, 100.0), ge=0)

    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor:
        return self.weight * coral_loss(source.outputs.float(), target.outputs.float())


def coral_loss(source: Tensor, target: Tensor) -> Tensor:
    """|C_source - C_target|^2 / (4 d^2), for the covariances of d columns."""
    return (source.T.cov() - target.T.cov()).square().mean() / 4
