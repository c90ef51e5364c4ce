from contextlib import nullcontext
from functools import partial

import torch
from torch import Tensor, nn
from torch.func import functional_call, grad, vmap
from torch.nn import functional as F

from dabench import EpisodicLearner, Param, ordered_labels

from .episode_norm import replace_batch_norm, statistics_of_first

Weights = dict[str, Tensor]


class GradientLearner(EpisodicLearner):
    """Solves an episode by gradient steps on its support rows. All the episodes of a batch adapt at once.

    Its head has an output for each way, so it is trained once for each number of ways.
    """

    test_params = ("test_steps",)
    steps = 0.4  # each costs three to four times a metric learner's

    inner_lr: float = Param(0.6, search=(0.1, 0.3, 0.6, 1.0), gt=0)
    inner_steps: int = Param(1, ge=1, le=100)
    test_steps: int = Param(3, ge=1, le=1000)

    first_order: bool = False
    """The outer gradient treats the inner ones as constants."""
    transductive: bool = False
    """BatchNorm takes the queries' own statistics, as in the papers, and not the support's."""

    def build(self) -> None:
        self.norms = replace_batch_norm(self.encoder.backbone)
        self.learner = self.adapting_layers(nn.Linear(self.encoder.feature_size, self.ways))

    def adapting_layers(self, head: nn.Module) -> nn.Module:
        return nn.Sequential(self.encoder.backbone, head)

    def episode_loss(self, x: Tensor) -> Tensor:
        return self.query_loss(self.solve_all(self.inner_steps, x[:, :, :1], x[:, :, 1:].flatten(1, 2)))

    def logits(self, support: Tensor, queries: Tensor) -> Tensor:
        return self.solve_all(self.test_steps, support, queries)

    def solve_all(self, steps: int, support: Tensor, queries: Tensor) -> Tensor:
        return vmap(partial(self.solve, steps), randomness="different")(support.flatten(1, 2), queries)

    def solve(self, steps: int, support: Tensor, queries: Tensor) -> Tensor:
        """One episode's query logits."""
        weights = self.initial_weights()
        for _ in range(steps):
            weights = self.step(weights, support)
        if self.transductive:
            return functional_call(self.learner, weights, queries)
        with statistics_of_first(len(support), self.norms):
            return functional_call(self.learner, weights, torch.cat([support, queries]))[len(support) :]

    def initial_weights(self) -> Weights:
        return dict(self.learner.named_parameters())

    def step(self, weights: Weights, rows: Tensor) -> Weights:
        with torch.no_grad() if self.first_order else nullcontext():  # `grad` computes its own all the same
            slopes = grad(self.support_loss)(weights, rows)
        return {name: weight - self.rate(name) * slopes[name] for name, weight in weights.items()}

    def rate(self, name: str) -> float | Tensor:
        return self.inner_lr

    def support_loss(self, weights: Weights, rows: Tensor) -> Tensor:
        logits = functional_call(self.learner, weights, rows)
        return F.cross_entropy(logits, ordered_labels(logits))
