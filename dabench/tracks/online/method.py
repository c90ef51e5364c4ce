"""The base class of methods that learn from a stream."""

from abc import ABC, abstractmethod

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.params import Configurable


class OnlineLearner(Configurable, ABC):
    @property
    def rows_at_once(self) -> int:
        """It predicts so many rows before it gets their labels. More than 1 is only faster."""
        return 1

    @abstractmethod
    def fit(self, start: Domain, classes: int, context: Context) -> None:
        """From the rows that come before the first prediction."""

    @abstractmethod
    def predict(self, x: np.ndarray) -> np.ndarray:
        """Probabilities, as rows x classes."""

    @abstractmethod
    def update(self, x: np.ndarray, labels: np.ndarray) -> None:
        """With the rows that it has just predicted."""
