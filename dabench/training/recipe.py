"""A recipe is all that methods must share to be compared. Planning imports this module, so it needs no torch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from dabench.data.domain import Domain
from dabench.data.tables import flat
from dabench.errors import InputError
from dabench.params import Configurable, Param, declarations

if TYPE_CHECKING:
    import torch

    from dabench.context import Context
    from dabench.training.layers import Backbone

Predictor = Callable[[np.ndarray], np.ndarray]
ONE_DEVICE = "a single device (it cannot do DDP)"


@dataclass(frozen=True)
class TrainedNetwork:
    """A `Predictor` that also has features."""

    predict: Predictor
    features: Predictor

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self.predict(x)


class Recipe(Configurable, ABC):
    selection: ClassVar[str] = "source-validation"
    """The criterion that chooses among a method's params, unless the grid names another."""
    traits: ClassVar[frozenset[str]] = frozenset()
    """What it offers to methods that declare needs."""
    accepts_sparse: ClassVar[bool] = False
    uses_gpu: ClassVar[bool] = True

    @classmethod
    def defaults_for(cls, task_traits: frozenset[str]) -> Mapping[str, Any]:
        """Defaults that depend on the kind of task. A grid's own values win."""
        return {}

    @classmethod
    def for_task(cls, traits: frozenset[str], suggested: Mapping[str, Any], given: Mapping[str, Any]) -> Self:
        """With the options that a grid gives, or else that the task suggests, or else its own defaults."""
        known = {name: value for name, value in suggested.items() if name in declarations(cls)}
        return cls(**{**cls.defaults_for(traits), **known, **given})

    @property
    def ranks(self) -> int:
        """How many processes, each with its own device, share a run."""
        return 1

    @property
    def all_traits(self) -> frozenset[str]:
        return self.traits | ({ONE_DEVICE} if self.ranks == 1 else set())

    def parts(self) -> Mapping[str, str]:
        """The names of the other plugins it uses, by kind."""
        return {}

    def choose_precision(self, bf16_is_native: bool) -> str:
        return "fp64"

    def check(self, task_traits: frozenset[str]) -> None:
        """Refuse settings that cannot work. A worker calls it before any run, so it may import slow libraries."""

    def warm_up(self) -> None:
        """Import what is slow to import, so that no run is charged for it."""

    @abstractmethod
    def fit(self, data: Domain, classes: int | None, weights: np.ndarray | None, context: Context) -> Predictor:
        """Train the recipe's model on labelled rows and nothing else."""

    def fit_features(self, data: Domain, classes: int | None, context: Context) -> Predictor:
        """A map from images to rows of numbers, learnt from labelled rows and nothing else."""
        return flat


class NeuralRecipe(Recipe):
    """A backbone with a linear head, trained by AdamW on a one-cycle schedule."""

    traits = frozenset({"network"})

    # docs/results.md says how these defaults were tuned.
    backbone: str = Param()
    steps: int = Param(gt=0, le=1_000_000)
    batch_size: int = Param(64, ge=2, le=65_536)
    lr: float = Param(1e-2, gt=0)
    momentum: float = Param(0.5, ge=0, lt=1)
    weight_decay: float = Param(0.3, ge=0)
    label_smoothing: float = Param(0.1, ge=0, lt=1)
    precision: Literal["auto", "fp32", "bf16"] = Param("auto")
    devices: int = Param(1, ge=1, le=64)
    """So many share each batch, under DDP."""

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        if self.batch_size % self.devices:
            raise InputError(f"a batch of {self.batch_size} rows does not divide among {self.devices} devices")

    @property
    def ranks(self) -> int:
        return self.devices

    def parts(self) -> Mapping[str, str]:
        return {"backbone": self.backbone}

    def choose_precision(self, bf16_is_native: bool) -> str:
        if self.precision == "auto":
            return "bf16" if bf16_is_native else "fp32"
        return self.precision

    def make_backbone(self, input_shape: tuple[int, ...], context: Context) -> Backbone:
        return context.parts["backbone"](input_shape)

    def augment(self, x: torch.Tensor, generator: torch.Generator) -> torch.Tensor:
        """Change a batch of training inputs."""
        return x

    def warm_up(self) -> None:
        import_module("dabench.training.supervised")

    def fit(self, data: Domain, classes: int | None, weights: np.ndarray | None, context: Context) -> Predictor:
        from dabench.training.supervised import train_network

        network = train_network(data, classes, weights, context)
        return TrainedNetwork(network.predict, network.features)

    def fit_features(self, data: Domain, classes: int | None, context: Context) -> Predictor:
        from dabench.training.supervised import train_network

        return train_network(data, classes, None, context).features


def neural_recipe(context: Context) -> NeuralRecipe:
    if not isinstance(context.recipe, NeuralRecipe):
        raise TypeError('this method trains a network; give its Spec needs=("network",) to skip other recipes')
    return context.recipe
