"""What a representation is learnt from, and the base class that needs no torch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.data.tables import stack
from dabench.params import Configurable
from dabench.tracks.transfer.probes import common_scale
from dabench.training.recipe import Predictor


@dataclass(frozen=True, eq=False)
class Pretraining:
    """It holds no label of the target, and none of its test rows."""

    target: Domain
    source: Domain | None = None
    classes: int = 0
    """The source's labels are numbered from 0 to `classes - 1`."""

    @property
    def labelled(self) -> Domain:
        if self.source is None:
            raise TypeError('this method learns from labels; give its Spec needs=("a labelled source",)')
        return self.source

    @cached_property
    def unlabelled(self) -> Domain:
        """The rows of both."""
        return self.target if self.source is None else replace(self.target, x=stack(self.source.x, self.target.x))


class Representation(Configurable, ABC):
    can_be_frozen: ClassVar[bool] = True
    """If not, all evaluations get its fine-tuned score."""

    @abstractmethod
    def fit(self, data: Pretraining, context: Context) -> None: ...

    @abstractmethod
    def features(self, x: np.ndarray) -> np.ndarray:
        """One row of numbers for each row, whatever the other rows are."""

    def fine_tuned(self, data: Domain, classes: int, steps: float, lr: float, context: Context) -> Predictor:
        """A model trained on these rows, with fractions of the recipe's steps and learning rate.

        A fixed map has nothing to train but a head.
        """
        from dabench.tracks.transfer.neural import head_on

        features = self.features(data.x)
        scale = common_scale(features)
        predict = head_on(Domain(data.name, scale(features), data.y, scaled=True), classes, steps, lr, context)
        return lambda x: predict(scale(self.features(x)))
