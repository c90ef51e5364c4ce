import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from .networks import stretched

COLUMNS = 16


def sheet(*lines: Tensor) -> np.ndarray:
    """One picture with a line for each batch of images. Each image is stretched from black to white."""
    images = torch.stack([stretched(line.detach()) for line in lines])
    colour = images if images.shape[2] == 3 else images.mean(dim=2, keepdim=True).expand(-1, -1, 3, -1, -1)
    framed = F.pad(colour, (1, 1, 1, 1)).permute(0, 3, 1, 4, 2)
    return (127.5 * (framed.flatten(0, 1).flatten(1, 2) + 1)).round().byte().cpu().numpy()
