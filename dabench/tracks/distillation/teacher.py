"""A teacher is trained once for a task and seed. Runs read its outputs from the cache."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import softmax

from dabench.context import Context, derived_seed
from dabench.data.domain import Domain
from dabench.names import match_name
from dabench.stages import shared_stage

if TYPE_CHECKING:
    from dabench.training.network import Network

KINDS = ("logits", "hints")


class Teacher:
    """One network, or an ensemble whose logits are the mean of its members'."""

    def __init__(self, data: Domain, classes: int, members: int, context: Context) -> None:
        self._data, self._classes = data, classes
        seeds = [context.seed, *(derived_seed(context.seed, f"teacher {member}") for member in range(1, members))]
        self._contexts = [context.helping("teacher", seed) for seed in seeds]

    def pass_cost_to(self, context: Context) -> None:
        for own in self._contexts:
            context.steps += own.steps
            context.borrowed_seconds += own.borrowed_seconds

    @cached_property
    def networks(self) -> list[Network]:
        from dabench.training.supervised import train_network

        return [train_network(self._data, self._classes, None, context) for context in self._contexts]

    def outputs(self, kind: str, rows: Domain) -> np.ndarray:
        """An ensemble's hints are its members' side by side."""
        kind = match_name(kind, KINDS, "output of a teacher")
        members = zip(self.networks, self._contexts, strict=True)
        each = [self._cached_outputs(network, context, kind, rows.unlabelled()) for network, context in members]
        return np.mean(each, axis=0) if kind == "logits" else np.hstack(each)

    def _cached_outputs(self, network: Network, context: Context, kind: str, rows: Domain) -> np.ndarray:
        from dabench.training.network import apply_to_rows

        def teach(*_: Any) -> dict[str, np.ndarray]:
            layers = network if kind == "logits" else network.lower_half()
            return {kind: apply_to_rows(network, layers, rows.x).cpu().numpy()}

        return shared_stage(teach, context, self._data, self._classes, kind, rows)[kind]

    def predict(self, x: np.ndarray) -> np.ndarray:
        return softmax(np.mean([network.outputs(x).cpu().numpy() for network in self.networks], axis=0), axis=1)
