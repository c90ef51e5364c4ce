"""What an adaptation method receives, and the simplest base classes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain, pool
from dabench.params import Configurable
from dabench.training.recipe import TrainedNetwork


@dataclass(frozen=True, eq=False)
class Problem:
    """All the data that a method may learn from."""

    sources: tuple[Domain, ...]
    target: Domain
    """Its `y` is None, unless the method declared the privileged input `target_labels`."""
    classes: int | None
    """Labels are numbered from 0 to `classes - 1`. None for regression."""
    labelled_target: Domain | None = None
    """The few target rows that a task with `target_labels: k` gives to every method."""
    true_weights: np.ndarray | None = None
    """One a source row, if the method declared that privileged input."""

    @cached_property
    def source(self) -> Domain:
        """The sources as one."""
        return pool(self.sources)

    @cached_property
    def labelled(self) -> Domain:
        """Every row with a label: the source's, and then the few of the target."""
        return self.source if self.labelled_target is None else pool([self.source, self.labelled_target])


class Adapter(Configurable, ABC):
    """The base class of all adaptation methods."""

    accepts_sparse: ClassVar[bool] = False
    """If not, it gets dense copies of sparse inputs."""
    accepts_other_columns: ClassVar[bool] = False
    """If not, it gets only the columns that the source and the target share."""

    source_row_weights: np.ndarray | None = None
    """After `fit`: the importance that it gives each source row, if it has one. The track scores it."""
    board_warning: str = ""
    """After `fit`: anything that a reader of the board should know about this run."""
    sheet: np.ndarray | None = None
    """After `fit`: a picture to keep with the run, as height x width x 3 bytes."""

    @abstractmethod
    def fit(self, problem: Problem, context: Context) -> None: ...

    @abstractmethod
    def predict(self, x: np.ndarray) -> np.ndarray:
        """For target rows: probabilities (rows x classes), or one value a row for regression."""

    def predict_source(self, x: np.ndarray) -> np.ndarray:
        """The same for source rows, for methods that treat the domains differently."""
        return self.predict(x)

    def learnt_features(self, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """Of some rows of each domain, if it has any. A published board draws them."""
        return None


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


class SourceWeighter(RecipeAdapter):
    """A method that gives each source row a weight. Labelled target rows join them with weight 1."""

    @abstractmethod
    def source_importance(self, problem: Problem, context: Context) -> np.ndarray:
        """One weight a source row, with mean 1."""

    def training_data(self, problem: Problem, context: Context) -> tuple[Domain, np.ndarray | None]:
        self.source_row_weights = self.source_importance(problem, context)
        if (self.source_row_weights == 1).all():
            return problem.labelled, None
        extra = np.ones(len(problem.labelled) - len(problem.source))
        return problem.labelled, np.concatenate([self.source_row_weights, extra])

    def learnt_features(self, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        model = getattr(self, "model", None)
        return (model.features(source), model.features(target)) if isinstance(model, TrainedNetwork) else None
