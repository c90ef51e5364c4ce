"""What a running method knows about its run."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dabench.hashing import digest

if TYPE_CHECKING:
    from dabench.training.recipe import Recipe

CHECKPOINT_SECONDS = 30.0


@dataclass
class Context:
    recipe: Recipe
    seed: int
    parts: Mapping[str, Any] = field(default_factory=dict)
    """By kind: call one to make the plugin that the recipe or the method names."""
    device: str = "cpu"
    precision: str = "fp32"
    report: Callable[[float], None] = lambda fraction: None
    """Tells the progress display what fraction of the run is done."""
    steps: int = 0
    """Optimisation steps taken so far, over all stages."""
    setting: str = ""
    """Identifies the recipe, the precision and the shared code. Without it, stages are not cached."""
    method: str = ""
    """Identifies the method's class and code, for stages that only its own runs share."""
    borrowed_seconds: float = 0.0
    """What cached and resumed stages cost when they were computed."""
    checkpoint_seconds: float = CHECKPOINT_SECONDS
    log: Callable[[Mapping[str, float], int], None] = lambda values, step: None
    """Adds a point to the training curves, if the user asked for them."""
    helpers: Mapping[str, Context] = field(default_factory=dict)
    """Those of the track's further recipes, by role."""

    def helping(self, role: str, seed: int) -> Context:
        """A helper's context, which trains and reports where this one does."""
        shared = ("device", "report", "checkpoint_seconds")
        return replace(self.helpers[role], seed=seed, **{name: getattr(self, name) for name in shared})

    def seed_for(self, purpose: str) -> int:
        return derived_seed(self.seed, purpose)

    def rng(self, purpose: str) -> np.random.Generator:
        return generator(self.seed, purpose)

    def seed_global_generators(self, purpose: str) -> None:
        """Otherwise a plugin that draws from them would depend on what its worker ran before."""
        seed_global_generators(self.seed_for(purpose))


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


@contextmanager
def own_global_generators() -> Iterator[None]:
    """For work in the user's process, whose random numbers must go on as if nothing had happened."""
    python, numpy, torch = random.getstate(), np.random.get_state(), sys.modules.get("torch")
    with torch.random.fork_rng(devices=[]) if torch else nullcontext():
        try:
            yield
        finally:
            random.setstate(python)
            np.random.set_state(numpy)


def derived_seed(seed: int, purpose: str) -> int:
    """A seed that depends only on the run's seed and the purpose, so it is the same for every method."""
    return int(digest(seed, purpose), 16) % 2**32


def generator(seed: int, purpose: str) -> np.random.Generator:
    return np.random.default_rng(derived_seed(seed, purpose))
