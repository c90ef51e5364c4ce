"""The base class of few-shot methods that needs no torch."""

from abc import ABC, abstractmethod

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.params import Configurable


class FewShotLearner(Configurable, ABC):
    @abstractmethod
    def fit(self, data: Domain, classes: int, ways: int, context: Context) -> None:
        """Learn from the training classes, numbered from 0, to tell `ways` new ones apart."""

    @abstractmethod
    def predict(self, support: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """Probabilities, as episodes x queries x ways.

        `support` is episodes x ways x shots x a row's shape, and `queries` episodes x queries x a row's shape.
        """
