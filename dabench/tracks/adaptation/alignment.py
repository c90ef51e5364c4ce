"""The base class of methods that map both domains into one space."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain, pool
from dabench.data.tables import Scaler
from dabench.tracks.adaptation.method import Adapter, Problem

RowMap = Callable[[np.ndarray], np.ndarray]


class AlignmentAdapter(Adapter):
    """The recipe's model learns from the mapped source rows, and predicts the mapped target rows.

    The recipe does not standardise them again, which would undo the geometry that the method chose.
    """

    needs: ClassVar[tuple[str, ...]] = ("tables",)
    """For the spec of a subclass that no hook registers."""
    rng: np.random.Generator
    source_labels: np.ndarray

    @abstractmethod
    def align(self, source: np.ndarray, target: np.ndarray) -> tuple[RowMap, RowMap]:
        """A map for each domain's rows. Dense columns arrive standardised over both domains together."""

    def fit(self, problem: Problem, context: Context) -> None:
        self.rng, self.source_labels = context.rng("alignment"), problem.source.labels
        self.scale = Scaler(problem.source.x, problem.target.x)
        source = self.scale(problem.source.x)
        self.map_source, self.map_target = self.align(source, self.scale(problem.target.x))
        mapped = [Domain(problem.source.name, self.map_source(source), problem.source.y, scaled=True)]
        if few := problem.labelled_target:
            mapped.append(Domain(few.name, self.map_target(self.scale(few.x)), few.y))
        self.model = context.recipe.fit(pool(mapped), problem.classes, None, context)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.model(self.map_target(self.scale(x)))

    def predict_source(self, x: np.ndarray) -> np.ndarray:
        return self.model(self.map_source(self.scale(x)))
