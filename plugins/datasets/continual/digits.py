from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from dabench import ContinualTask, Dataset, Domain, InputError, Param, titled

from ..digit_collections import Name, digit_collection
from ..digit_pair import joined_origins

# As in Hsu et al. 2018, where an experience gets about as many steps.
RECIPE = {"backbone": "mlp-400", "steps": 400, "batch_size": 128, "lr": 1e-3, "momentum": 0.9, "weight_decay": 0.0}
RECIPE |= {"label_smoothing": 0.0}


class SplitDigits(Dataset):
    """0 and 1, then 2 and 3, and so on. Under the domain scenario the label is whether a digit is odd."""

    digits: Name = Param("mnist")
    scenario: Literal["task", "domain", "class"] = Param("class")

    def task_name(self, dataset: str) -> str:
        return f"split-{self.digits}[scenario={self.scenario}]"

    def build(self) -> ContinualTask:
        train, test, origin = digit_collection(self.digits)
        pairs = [(self._pair(train, first), self._pair(test, first)) for first in range(0, 10, 2)]
        return ContinualTask(pairs, self.scenario, recipe_defaults=RECIPE, data_origin=origin)

    def _pair(self, domain: Domain, first: int) -> Domain:
        pair = domain.take(np.flatnonzero(domain.labels // 2 == first // 2))
        return replace(
            pair, name=f"{first} and {first + 1}", y=pair.labels % 2 if self.scenario == "domain" else pair.y
        )


class PermutedDigits(Dataset):
    """Each experience has all digits, with its own fixed order of the pixels. The first keeps the usual one."""

    digits: Name = Param("mnist")
    scenario: Literal["task", "domain"] = Param("domain")
    experiences: int = Param(5, ge=2, le=20)

    @classmethod
    def example(cls, folder: Path) -> dict[str, str]:
        return {"digits": "usps"}

    def task_name(self, dataset: str) -> str:
        options = {key: value for key, value in self.overrides.items() if key != "digits"}
        return titled(f"permuted-{self.digits}", options | {"scenario": self.scenario})

    def build(self) -> ContinualTask:
        train, test, origin = digit_collection(self.digits)
        pairs = [(_permuted(train, number), _permuted(test, number)) for number in range(self.experiences)]
        return ContinualTask(pairs, self.scenario, recipe_defaults=RECIPE, data_origin=origin)


def _permuted(domain: Domain, number: int) -> Domain:
    pixels = domain.x.reshape(len(domain), -1)
    order = np.random.default_rng(number).permutation(pixels.shape[1]) if number else np.arange(pixels.shape[1])
    return Domain(f"order {number + 1}", pixels.take(order, axis=1).reshape(domain.x.shape), domain.y)


class DigitSequence(Dataset):
    """One collection of digits after another, at the size of the first."""

    digits: list[Name] = Param(["mnist", "usps", "svhn"], min_length=2)
    scenario: Literal["task", "domain"] = Param("domain")

    def task_name(self, dataset: str) -> str:
        return f"{'->'.join(self.digits)}[scenario={self.scenario}]"

    def build(self) -> ContinualTask:
        if len(set(self.digits)) < len(self.digits):
            raise InputError("each collection may come only once")
        side = digit_collection(self.digits[0]).train.x.shape[-1]
        found = [digit_collection(name, side) for name in self.digits]
        origin = joined_origins(*(each.origin for each in found))
        return ContinualTask([each[:2] for each in found], self.scenario, recipe_defaults=RECIPE, data_origin=origin)
