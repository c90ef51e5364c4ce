"""Augments a whole batch of images with one `grid_sample`."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F


def random_affine(
    images: Tensor, generator: torch.Generator, *, degrees: float, scale: float, shear: float, shift: float
) -> Tensor:
    """Rotate, zoom by up to `1 + scale` either way, stretch, shear, and move by up to `shift` of the side.

    Each image gets its own draw. Its border pixels fill what comes into view.
    """
    draws = torch.rand(6, len(images), generator=generator, device=images.device) * 2 - 1
    angle, zoom, stretch, slant, right, down = draws
    cos, sin = torch.cos(angle * math.radians(degrees)), torch.sin(angle * math.radians(degrees))
    across, along = (1 + scale) ** (zoom + stretch / 2), (1 + scale) ** (zoom - stretch / 2)
    slant = slant * shear
    # The image spans -1 to 1, so a shift counts twice.
    top = [across * cos, across * (slant * cos - sin), 2 * shift * right]
    bottom = [along * sin, along * (slant * sin + cos), 2 * shift * down]
    theta = torch.stack(top + bottom, dim=1).view(-1, 2, 3)
    with torch.autocast(images.device.type, enabled=False):  # bf16 coordinates would be off by a tenth of a pixel
        grid = F.affine_grid(theta, list(images.shape), align_corners=False)
        return F.grid_sample(images.float(), grid, padding_mode="border", align_corners=False)
