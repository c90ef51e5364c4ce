"""The random views of an image that contrastive and consistency losses compare."""

import torch
from torch import Tensor

from dabench import random_affine

from ..self_training.views import with_stray_stroke


def strong_view(images: Tensor, generator: torch.Generator) -> Tensor:
    """No flip, which would change a digit."""
    views = random_affine(images, generator, degrees=20, scale=0.3, shear=0.3, shift=0.1)
    if views.shape[1] > 1:
        gains, greyness = torch.rand(2, *views.shape[:2], 1, 1, generator=generator, device=views.device)
        views = (0.6 + 0.8 * gains) * views.lerp(views.mean(dim=1, keepdim=True), greyness[:, :1])
    return with_stray_stroke(views, generator)
