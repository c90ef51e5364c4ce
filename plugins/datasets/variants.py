"""Rotated and colour-blended variants of a digit domain, and the names that ask for them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from dabench import Domain, InputError, match_name

NAME = re.compile(r"(?P<base>.*?)(?:-rotated-?(?P<angle>\d+))?(?P<colour>-colou?r)?")
SPELLING = "A variant is spelt NAME-rotated-DEGREES, NAME-colour or NAME-rotated-DEGREES-colour"


class Variant(NamedTuple):
    base: str
    angle: int = 0
    """Anticlockwise, in degrees."""
    colour: bool = False

    def __str__(self) -> str:
        return self.base + f"-rotated-{self.angle}" * bool(self.angle) + "-colour" * self.colour

    def of(self, domain: Domain) -> Domain:
        x = rotated(domain.x, self.angle) if self.angle else domain.x
        return Domain(str(self), blended(x) if self.colour else x, domain.y)


def parse(name: str, bases: Sequence[str], what: str) -> Variant:
    parts = NAME.fullmatch("-".join(name.casefold().replace("_", " ").split()))
    assert parts  # every part is optional
    try:
        base = match_name(parts["base"], bases, what)
    except InputError as error:
        raise InputError(f"{error} {SPELLING}") from None
    return Variant(base, int(parts["angle"] or 0) % 360, bool(parts["colour"]))


def rotated(images: np.ndarray, angle: int) -> np.ndarray:
    """Grey images. The median of each image's top row fills its corners, so they match the background."""
    fills = np.median(images[:, 0, 0], axis=1).astype(int).tolist()
    turned = [
        Image.fromarray(image).rotate(angle, Image.Resampling.BILINEAR, fillcolor=fill)
        for image, fill in zip(images[:, 0], fills, strict=True)
    ]
    return np.stack([np.asarray(image) for image in turned])[:, None]


def blended(images: np.ndarray) -> np.ndarray:
    """|patch - image| for a random patch of a colour photo, as in MNIST-M (Ganin et al. 2016)."""
    from sklearn.datasets import load_sample_images  # slow to import

    photos = np.moveaxis(np.stack(load_sample_images().images), 3, 1)
    windows = np.lib.stride_tricks.sliding_window_view(photos, images.shape[2:], axis=(2, 3))
    rng = np.random.default_rng(len(images))
    photo, top, left = (rng.integers(windows.shape[axis], size=len(images)) for axis in (0, 2, 3))
    patches = windows[photo, :, top, left]
    return np.maximum(patches, images) - np.minimum(patches, images)
