"""Building blocks for backbones and for methods' own layers."""

from itertools import pairwise

import torch
from torch import Tensor, nn


class Backbone(nn.Module):
    """Maps a batch of standardised inputs to rows of features."""

    def __init__(self, input_shape: tuple[int, ...]) -> None:
        """`input_shape` is (columns,) for tables and (channels, height, width) for images."""
        super().__init__()
        self.layers = self.build(input_shape)

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        raise NotImplementedError(f"{type(self).__name__} must define build(input_shape)")

    def forward(self, x: Tensor) -> Tensor:
        return self.layers(x)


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


def output_size(layers: nn.Module, input_shape: tuple[int, ...]) -> int:
    """How many numbers `layers` gives for one row. It changes no BatchNorm statistics."""
    with torch.no_grad():
        size = layers.eval()(torch.zeros(1, *input_shape)).numel()
    layers.train()
    return size
