"""Fair, fast, plugin-based benchmarks for domain adaptation and transfer learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name loads on first use, so that registering a plugin does not import torch.
PUBLIC_MODULES = {
    "dabench.api": ("leaderboard", "run"),
    "dabench.context": ("Context",),
    "dabench.data.arrays": ("cached_arrays",),
    "dabench.data.domain": ("Domain",),
    "dabench.data.raw": ("RawData", "fetch"),
    "dabench.errors": ("InputError",),
    "dabench.hookspecs": ("Spec", "hookimpl"),
    "dabench.params": ("Configurable", "Param"),
    "dabench.tracks.adaptation.deep": ("DeepAdapter", "Encoded"),
    "dabench.tracks.adaptation.method": ("Adapter", "Problem", "RecipeAdapter", "WeightingAdapter"),
    "dabench.tracks.adaptation.task": ("AdaptationTask",),
    "dabench.tracks.base": ("Dataset", "Outcome", "Task", "Track"),
    "dabench.training.adversarial": ("domain_loss", "reverse_gradient", "warmup"),
    "dabench.training.augment": ("random_affine",),
    "dabench.training.layers": ("Backbone", "FlattenChannelsLast", "mlp", "output_size"),
    "dabench.training.recipe": ("NeuralRecipe", "Recipe"),
}
MODULE_OF = {name: module for module, names in PUBLIC_MODULES.items() for name in names}


def __dir__() -> list[str]:
    return sorted(MODULE_OF)


if TYPE_CHECKING:
    from dabench.api import leaderboard as leaderboard
    from dabench.api import run as run
    from dabench.context import Context as Context
    from dabench.data.arrays import cached_arrays as cached_arrays
    from dabench.data.domain import Domain as Domain
    from dabench.data.raw import RawData as RawData
    from dabench.data.raw import fetch as fetch
    from dabench.errors import InputError as InputError
    from dabench.hookspecs import Spec as Spec
    from dabench.hookspecs import hookimpl as hookimpl
    from dabench.params import Configurable as Configurable
    from dabench.params import Param as Param
    from dabench.tracks.adaptation.deep import DeepAdapter as DeepAdapter
    from dabench.tracks.adaptation.deep import Encoded as Encoded
    from dabench.tracks.adaptation.method import Adapter as Adapter
    from dabench.tracks.adaptation.method import Problem as Problem
    from dabench.tracks.adaptation.method import RecipeAdapter as RecipeAdapter
    from dabench.tracks.adaptation.method import WeightingAdapter as WeightingAdapter
    from dabench.tracks.adaptation.task import AdaptationTask as AdaptationTask
    from dabench.tracks.base import Dataset as Dataset
    from dabench.tracks.base import Outcome as Outcome
    from dabench.tracks.base import Task as Task
    from dabench.tracks.base import Track as Track
    from dabench.training.adversarial import domain_loss as domain_loss
    from dabench.training.adversarial import reverse_gradient as reverse_gradient
    from dabench.training.adversarial import warmup as warmup
    from dabench.training.augment import random_affine as random_affine
    from dabench.training.layers import Backbone as Backbone
    from dabench.training.layers import FlattenChannelsLast as FlattenChannelsLast
    from dabench.training.layers import mlp as mlp
    from dabench.training.layers import output_size as output_size
    from dabench.training.recipe import NeuralRecipe as NeuralRecipe
    from dabench.training.recipe import Recipe as Recipe
else:

    def __getattr__(name: str) -> Any:
        if name not in MODULE_OF:
            raise AttributeError(f"module 'dabench' has no attribute {name!r}")
        return getattr(import_module(MODULE_OF[name]), name)
