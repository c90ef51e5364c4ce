from typing import Literal

import numpy as np

from dabench import Dataset, Domain, MultitaskTask, Param, Subtask, cached_arrays

from ..digit_collections import Name, digit_collection
from ..images import grey_squares

RECIPE = {"backbone": "conv3", "steps": 2000}
# As in the authors' code, for digits of 28 pixels.
CANVAS, OFFSET = 36 / 28, 6 / 28


class MultiMNIST(Dataset):
    """One digit at the top left and another at the bottom right, shrunk to a digit's size (Sener and Koltun 2018)."""

    digits: Name = Param("mnist")
    subtasks: list[Literal["left", "right", "sum", "left-is-larger"]] = Param(["left", "right"])
    """`sum` is a regression."""

    def build(self) -> MultitaskTask:
        collection = digit_collection(self.digits)
        train, test = (cached_arrays(overlay, part) for part in collection[:2])
        subtasks = [Subtask(_labelled(train, name), _labelled(test, name), name == "sum") for name in self.subtasks]
        return MultitaskTask(subtasks, recipe_defaults=RECIPE, data_origin=collection.origin)


def overlay(digits: Domain) -> dict[str, np.ndarray]:
    side = digits.x.shape[-1]
    size, second = round(CANVAS * side), slice(round(OFFSET * side), round(OFFSET * side) + side)
    partners = np.random.default_rng(0).permutation(len(digits))
    canvas = np.zeros((len(digits), size, size), np.uint8)
    canvas[:, :side, :side] = digits.x[:, 0]
    canvas[:, second, second] = np.maximum(canvas[:, second, second], digits.x[partners, 0])
    return {"x": grey_squares(canvas, side), "left": digits.labels, "right": digits.labels[partners]}


def _labelled(arrays: dict[str, np.ndarray], name: str) -> Domain:
    left, right = arrays["left"], arrays["right"]
    labels = {"left": left, "right": right, "sum": left + right, "left-is-larger": left > right}
    return Domain(name, arrays["x"], labels[name])
