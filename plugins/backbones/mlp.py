import math

from torch import nn

from dabench import Backbone, mlp

WIDTH = 64


class MLP(Backbone):
    """No BatchNorm: normalising each domain by itself would erase a shift that carries information."""

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        return nn.Sequential(nn.Flatten(), mlp(math.prod(input_shape), WIDTH, hidden=(WIDTH,)), nn.ReLU())
