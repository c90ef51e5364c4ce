from collections.abc import Iterable

import numpy as np
from PIL import Image


def grey_squares(images: Iterable[np.ndarray], side: int) -> np.ndarray:
    """Grey or RGB images of bytes, resized to rows x 1 x side x side."""
    resized = [Image.fromarray(image).convert("L").resize((side, side), Image.Resampling.BILINEAR) for image in images]
    return np.stack([np.asarray(image) for image in resized])[:, None]
