"""What a distillation method receives, and the base class that needs no torch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.params import Configurable
from dabench.tracks.distillation.teacher import Teacher


@dataclass(frozen=True, eq=False)
class Teaching:
    """All that a method may learn from. It holds none of the teacher's inputs."""

    data: Domain
    classes: int
    outputs: dict[str, np.ndarray]
    """Those that the method reads, with one row for each of `data`."""
    teacher: Teacher | None = None
    """For a reference that declared the privileged input `teacher_inputs`, which its `predict` then gets."""


class Student(Configurable, ABC):
    reads: ClassVar[tuple[str, ...]] = ("logits",)
    """The teacher's `logits`, or its middle layer's `hints`. A method that reads any is charged for its training."""
    parameter_count: int
    """After `fit`: how many numbers it has learnt for predicting."""

    @abstractmethod
    def fit(self, teaching: Teaching, context: Context) -> None: ...

    @abstractmethod
    def predict(self, x: np.ndarray) -> np.ndarray:
        """Probabilities, as rows x classes."""
