import math

from torch import nn

from dabench import Backbone

WIDTH = 400


class Perceptron(Backbone):
    """The network of the Split-MNIST papers. It has no BatchNorm, whose statistics would forget on their own."""

    replayable = True

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        layers = nn.Linear(math.prod(input_shape), WIDTH), nn.Linear(WIDTH, WIDTH)
        return nn.Sequential(nn.Flatten(), layers[0], nn.ReLU(inplace=True), layers[1], nn.ReLU(inplace=True))
