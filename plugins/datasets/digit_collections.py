"""Every collection of digits by its name, for the datasets that can be made from any of them."""

from typing import Literal, NamedTuple

import numpy as np

from dabench import Domain, cached_arrays, split_off

from .digits import Digits
from .font_digits import FontDigits
from .images import grey_squares

Name = Literal["mnist", "usps", "svhn", "fonts", "handwritten"]
TEST_FRACTION = 0.3


class Digitset(NamedTuple):
    train: Domain
    test: Domain
    origin: str


def digit_collection(name: str, side: int | None = None) -> Digitset:
    """With a fixed part set aside where the publisher has no test file, and resized to `side` if that is given."""
    train, test, origin = (Digits if name in Digits.bases else FontDigits).collection(name)
    parts = (train, test) if test is not None else split_off(train, round(TEST_FRACTION * len(train)))
    if side not in (None, train.x.shape[-1]):
        parts = resized(parts[0], side), resized(parts[1], side)
    return Digitset(*parts, origin)


def resized(domain: Domain, side: int) -> Domain:
    return Domain(domain.name, cached_arrays(_resize, domain, side)["x"], domain.y)


def _resize(domain: Domain, side: int) -> dict[str, np.ndarray]:
    return {"x": grey_squares(domain.x[:, 0], side)}
