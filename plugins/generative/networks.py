"""Small image generators and discriminators. They think at a quarter of an image's side, which makes them fast."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import FlattenChannelsLast, output_size

CELL = 4
WIDTH = 32
CODE = 128
SLOPE = 0.2
GAN_ROWS = 32
"""Of each domain, in a step."""
Shape = Sequence[int]
"""Channels, height and width."""


def stretched(images: Tensor) -> Tensor:
    """Each image from -1 to 1, as generators paint them."""
    images = images.float()
    low, high = images.amin(dim=(-3, -2, -1), keepdim=True), images.amax(dim=(-3, -2, -1), keepdim=True)
    return 2 * (images - low) / (high - low).clamp(min=1e-12) - 1


def cells(shape: Shape) -> tuple[int, int]:
    return math.ceil(shape[1] / CELL), math.ceil(shape[2] / CELL)


class Coarsen(nn.Module):
    """From an image to coarse maps. It is an 8x8 convolution of stride 4, in a form whose gradient is cheaper."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.margins = (2, 2 + -shape[2] % CELL, 2, 2 + -shape[1] % CELL)
        self.convolution = nn.Conv2d(shape[0] * CELL**2, WIDTH, 2)

    def forward(self, x: Tensor) -> Tensor:
        stacked = F.pixel_unshuffle(F.pad(x, self.margins), CELL).contiguous(memory_format=torch.channels_last)
        return F.leaky_relu(self.convolution(stacked), SLOPE)


def summary(shape: Shape) -> nn.Sequential:
    """From coarse maps to a row of `CODE` numbers."""
    layers = nn.Sequential(nn.Conv2d(WIDTH, WIDTH, 3, 2, padding=1), nn.LeakyReLU(SLOPE), FlattenChannelsLast())
    return nn.Sequential(*layers, nn.Linear(output_size(layers, (WIDTH, *cells(shape))), CODE), nn.LeakyReLU(SLOPE))


class Spread(nn.Module):
    """From a row of `CODE` numbers to coarse maps."""

    def __init__(self, shape: Shape, channels: int) -> None:
        super().__init__()
        self.grid = (*cells(shape), channels)
        self.linear = nn.Linear(CODE, math.prod(self.grid))

    def forward(self, code: Tensor) -> Tensor:
        return self.linear(code).unflatten(1, self.grid).permute(0, 3, 1, 2)


class Decoder(nn.Module):
    """From a row of numbers to an image."""

    def __init__(self, inputs: int, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.layers = nn.Sequential(
            nn.Linear(inputs, CODE),
            nn.LeakyReLU(SLOPE),
            nn.LayerNorm(CODE),
            Spread(shape, WIDTH),
            nn.LeakyReLU(SLOPE),
            nn.Conv2d(WIDTH, shape[0] * CELL**2, 3, padding=1),
            nn.PixelShuffle(CELL),
        )

    def forward(self, rows: Tensor) -> Tensor:
        return self.layers(rows)[..., : self.shape[1], : self.shape[2]].float().tanh()


def discriminator(shape: Shape, outputs: int = 1) -> nn.Sequential:
    return nn.Sequential(Coarsen(shape), summary(shape), nn.Linear(CODE, outputs))
