"""The views that self-training methods make of target images, whatever the recipe."""

import torch
from torch import Tensor

from dabench import random_affine

# Shares of the views that get a light stroke, and a dark one.
LIGHT_STROKES, DARK_STROKES = 0.5, 0.2


def random_view(images: Tensor, generator: torch.Generator, strokes: bool) -> Tensor:
    views = random_affine(images, generator, degrees=15, scale=0.2, shear=0.2, shift=0.07)
    return with_stray_stroke(views, generator) if strokes else views


def with_stray_stroke(images: Tensor, generator: torch.Generator) -> Tensor:
    """Draws a short line near the middle, in the image's lightest or darkest shade.

    Without it, a group of target images that differs from the source by one stroke keeps its first, wrong label.
    """
    down, across = (torch.linspace(-1, 1, side, device=images.device) for side in images.shape[2:])
    y, x, turn, length, kind = torch.rand(5, len(images), 1, 1, 1, generator=generator, device=images.device)
    dy, dx = down[:, None] - 0.9 * (y - 0.5), across - 0.9 * (x - 0.5)
    cos, sin = (turn * torch.pi).cos(), (turn * torch.pi).sin()
    along, aside = (dx * cos + dy * sin).abs(), (dx * sin - dy * cos).abs()
    ink = (1.5 - aside / 0.08).clamp(0, 1) * (along < 0.15 + 0.3 * length) * (kind < LIGHT_STROKES + DARK_STROKES)
    lightest, darkest = images.amax(dim=(2, 3), keepdim=True), images.amin(dim=(2, 3), keepdim=True)
    return images.lerp(torch.where(kind < LIGHT_STROKES, lightest, darkest), ink)
