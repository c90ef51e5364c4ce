from torch import nn

from dabench import Backbone


class Identity(Backbone):
    """No layers, so that the network is a logistic or linear regression."""

    replayable = True

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        return nn.Flatten()
