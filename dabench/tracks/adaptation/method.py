"""What an adaptation method receives, and the base classes that need no torch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain, pool
from dabench.params import Configurable


@dataclass(frozen=True)
class Problem:
    """All the data that a method may learn from."""

    sources: tuple[Domain, ...]
    target: Domain
    """Its `y` is None, unless the method declared the privileged input `target_labels`."""
    classes: int | None
    """Labels are numbered from 0 to `classes - 1`. None for regression."""

    @cached_property
    def source(self) -> Domain:
        """The sources, pooled."""
        return pool(self.sources)


class Adapter(Configurable, ABC):
    """The base class of all adaptation methods."""

    @abstractmethod
    def fit(self, problem: Problem, context: Context) -> None: ...

    @abstractmethod
    def predict(self, x: np.ndarray) -> np.ndarray:
        """For target rows: probabilities (rows x classes), or one value a row for regression."""

    def predict_source(self, x: np.ndarray) -> np.ndarray:
        """The same for source rows, for methods that treat the domains differently."""
        return self.predict(x)


class RecipeAdapter(Adapter):
    """A method that only chooses the rows and weights that the recipe's own model learns from."""

    @abstractmethod
    def training_data(self, problem: Problem, context: Context) -> tuple[Domain, np.ndarray | None]:
        """Labelled rows, and their weights or None."""

    def fit(self, problem: Problem, context: Context) -> None:
        data, weights = self.training_data(problem, context)
        self.model = context.recipe.fit(data, problem.classes, weights, context)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.model(x)


class WeightingAdapter(RecipeAdapter):
    """A method that reweights the source rows."""

    rng: np.random.Generator

    @abstractmethod
    def weights(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """p_target(x) / p_source(x) at each source row, up to a constant. Draw random numbers from `self.rng`."""

    def training_data(self, problem: Problem, context: Context) -> tuple[Domain, np.ndarray]:
        self.rng = context.rng("weights")
        weights = np.asarray(self.weights(problem.source.x, problem.target.x), dtype=np.float64)
        if weights.shape != (len(problem.source),):
            raise ValueError(f"weights() must return one weight a source row, not the shape {weights.shape}")
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
            raise ValueError("weights() must return finite weights that are not negative and not all zero")
        return problem.source, weights / weights.mean()
