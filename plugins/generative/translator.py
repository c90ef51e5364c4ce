"""A generator from images to images that learns within a thousand steps."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .networks import CODE, WIDTH, Coarsen, Shape, Spread, cells, summary

# How far one unit of the layers' outputs moves each thing.
AFFINE, FLOW, GAIN, WHOLE = 0.03, 0.05, 0.3, 0.3


class Translator(nn.Module):
    """tanh(gain * warped image + offset), where the warp, gain and offset are smooth maps that depend on the image.

    It starts near the identity. It can move, thin, invert or erase strokes and paint soft backgrounds, but not
    invent fine detail. So it keeps an image's content, where a free generator needs far longer to learn to.
    """

    down: Tensor
    across: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.sizes = [2, shape[0], shape[0]]
        self.coarsen, self.summary = Coarsen(shape), nn.Sequential(summary(shape), nn.LayerNorm(CODE))
        self.overall = nn.Linear(CODE, 6 + 1)
        self.spread, self.local = Spread(shape, sum(self.sizes)), nn.Conv2d(WIDTH, sum(self.sizes), 3, padding=1)
        for weight in nn.ModuleList([self.overall, self.spread, self.local]).parameters():
            nn.init.zeros_(weight)
        # Bilinear enlargement as two matrix products, whose gradient is cheaper.
        for name, coarse, side in zip(("down", "across"), cells(shape), shape[1:], strict=True):
            self.register_buffer(name, F.interpolate(torch.eye(coarse)[None], side, mode="linear")[0])

    def forward(self, x: Tensor) -> Tensor:
        image = F.layer_norm(x.float(), x.shape[1:])
        image = image * figure_sign(image.detach())
        maps = self.coarsen(image)
        code = self.summary(maps)
        coarse, overall = (WHOLE * self.spread(code) + self.local(maps)).float(), self.overall(code).float()
        with torch.autocast(x.device.type, enabled=False):  # bf16 is too coarse for coordinates
            flow, gain, offset = (self.down.T @ coarse.contiguous() @ self.across).split(self.sizes, dim=1)
            theta = torch.eye(2, 3, device=x.device) + AFFINE * overall[:, :6].view(-1, 2, 3)
            grid = F.affine_grid(theta, list(x.shape), align_corners=False) + FLOW * flow.permute(0, 2, 3, 1)
            warped = F.grid_sample(image, grid, padding_mode="border", align_corners=False)
        return ((1 + GAIN * (overall[:, 6, None, None, None] + gain)) * warped + offset).tanh()


def figure_sign(images: Tensor) -> Tensor:
    """1 for a standardised image of a light figure on a dark ground, and -1 for the reverse.

    The ground sets the mean, so the edges near the centre lie on the figure's side of it. Gradient descent does not
    find this rule: it settles for drawing the gaps between dark strokes.
    """
    edges = sum(slope.square() for slope in torch.gradient(images, dim=(2, 3)))
    sides, device = images.shape[2:], images.device
    down, across = (torch.signal.windows.gaussian(side, std=side / 4.5, device=device) for side in sides)
    return torch.where((images * edges * down.outer(across)).sum(dim=(1, 2, 3), keepdim=True) < 0, -1.0, 1.0)
