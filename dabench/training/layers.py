"""Building blocks for backbones and for methods' own layers."""

import math
from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn

from dabench.data.domain import Domain

ACTIVATIONS = (nn.ReLU, nn.LeakyReLU, nn.ELU, nn.GELU, nn.SiLU, nn.Tanh)


class Backbone(nn.Module):
    """Maps a batch of standardised inputs to rows of features."""

    lr_share: float = 1.0
    """Of the learning rate, for layers that have learnt much already."""

    def __init__(self, input_shape: tuple[int, ...]) -> None:
        """`input_shape` is (columns,) for tables and (channels, height, width) for images."""
        super().__init__()
        self.layers = self.build(input_shape)

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        raise NotImplementedError(f"{type(self).__name__} must define build(input_shape)")

    def forward(self, x: Tensor) -> Tensor:
        return self.layers(x)

    def preprocessing(self, data: Domain) -> nn.Module | None:
        """Its own, in place of standardising."""
        return None

    def blocks(self) -> list[nn.Module]:
        """Itself in consecutive pieces, each up to an activation, for methods that work between the layers."""
        if type(self).forward is not Backbone.forward:
            return [self]
        layers = list(_in_sequence(self.layers))
        ends = [position + 1 for position, layer in enumerate(layers) if isinstance(layer, ACTIVATIONS)]
        return [nn.Sequential(*layers[start:stop]) for start, stop in pairwise([0, *ends[:-1], len(layers)])]


def _in_sequence(layers: nn.Module) -> Iterator[nn.Module]:
    if type(layers) is nn.Sequential:
        for layer in layers:
            yield from _in_sequence(layer)
    else:
        yield layers


def mlp(inputs: int, outputs: int, hidden: tuple[int, ...] = (128, 128)) -> nn.Sequential:
    """Linear layers with ReLU between them."""
    layers: list[nn.Module] = []
    for before, after in pairwise((inputs, *hidden, outputs)):
        layers += [nn.Linear(before, after), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers[:-1])


class FlattenChannelsLast(nn.Module):
    """Flattens in the order the memory already has, which saves a copy each way."""

    def forward(self, x: Tensor) -> Tensor:
        return x.permute(0, 2, 3, 1).flatten(1)


def output_shape(layers: nn.Module, input_shape: tuple[int, ...]) -> tuple[int, ...]:
    """The shape that `layers` gives one row. It changes no BatchNorm statistics."""
    with torch.no_grad():
        shape = layers.eval()(torch.zeros(1, *input_shape)).shape[1:]
    layers.train()
    return tuple(shape)


def output_size(layers: nn.Module, input_shape: tuple[int, ...]) -> int:
    return math.prod(output_shape(layers, input_shape))


def count_parameters(layers: nn.Module) -> int:
    return sum(weight.numel() for weight in layers.parameters())
