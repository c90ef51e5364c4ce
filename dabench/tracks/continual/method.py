"""The base class that needs no torch."""

from abc import ABC, abstractmethod

import numpy as np

from dabench.context import Context
from dabench.params import Configurable
from dabench.tracks.continual.task import Experience


class ContinualLearner(Configurable, ABC):
    @abstractmethod
    def learn(self, experience: Experience, context: Context) -> None:
        """Each experience comes once. Whatever it keeps of one counts as its memory."""

    @abstractmethod
    def predict(self, x: np.ndarray, number: int | None) -> np.ndarray:
        """Probabilities, as rows x outputs. Only under the task scenario is the rows' experience told."""
