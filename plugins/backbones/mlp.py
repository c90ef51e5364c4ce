import math

from torch import nn

from dabench import Backbone


class MLP(Backbone):
    replayable = True
    width = 64

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        return nn.Sequential(nn.Flatten(), *self._hidden_layer(math.prod(input_shape)), *self._hidden_layer(self.width))

    def _hidden_layer(self, inputs: int) -> list[nn.Module]:
        return [nn.Linear(inputs, self.width, bias=False), nn.BatchNorm1d(self.width), nn.ReLU(inplace=True)]


class MLP256(MLP):
    replayable = True
    width = 256


class MLP512(MLP):
    replayable = True
    width = 512
