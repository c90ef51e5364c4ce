"""The base classes that need no torch: of multitask methods, and of the weightings that they compose with."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dabench.context import Context
from dabench.params import Configurable
from dabench.tracks.multitask.task import Lesson

if TYPE_CHECKING:
    from torch import Tensor


class MultitaskLearner(Configurable, ABC):
    parameter_count: int
    """After `fit`: how many numbers it has learnt for predicting all subtasks."""

    @abstractmethod
    def fit(self, lessons: Sequence[Lesson], context: Context) -> None: ...

    @abstractmethod
    def predict(self, subtask: int, x: np.ndarray) -> np.ndarray:
        """Probabilities (rows x classes), or one value a row for regression."""


class Weighting(Configurable, ABC):
    """Turns the subtasks' losses into one descent direction."""

    lessons: Sequence[Lesson]
    rng: np.random.Generator

    def build(self) -> None:
        """Create its own state."""

    @abstractmethod
    def combine(self, losses: Sequence[Tensor], weights: Sequence[Tensor]) -> Tensor:
        """The loss to descend on, given each subtask's mean loss and all of the network's weights."""
