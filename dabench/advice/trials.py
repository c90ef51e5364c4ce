"""Fits candidates on folds of the source. No target label comes here."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dabench import runner
from dabench.advice.menu import Candidate
from dabench.context import own_global_generators
from dabench.data.domain import Domain
from dabench.data.splits import row_groups
from dabench.engines.base import Engine
from dabench.errors import explain
from dabench.metrics import decisions
from dabench.tracks.adaptation.method import Adapter, Problem
from dabench.tracks.predictions import checked_predictions

# A small source gets more folds, so that each model sees most of it.
FEW_ROWS = 1500


@dataclass
class Trial:
    """One candidate's decisions."""

    as_target: np.ndarray = field(default_factory=lambda: np.empty(0))
    """For the held-out source rows, taken for target rows."""
    as_source: np.ndarray = field(default_factory=lambda: np.empty(0))
    on_target: np.ndarray = field(default_factory=lambda: np.empty(0))
    """Folds x target rows."""
    class_weights: np.ndarray | None = None
    seconds: float = 0.0
    failure: str = ""


def folds_of(source: Domain, rng: np.random.Generator) -> list[np.ndarray]:
    """The held-out rows of each. Repeated rows stay together, unless most rows repeat, as they do among categories."""
    count = 5 if len(source) < FEW_ROWS or source.x.ndim == 4 else 3
    distinct, groups = np.unique(row_groups(source.x)[0], return_inverse=True)
    fold_of = (
        rng.permutation(len(distinct))[groups] if 2 * len(distinct) > len(source) else rng.permutation(len(source))
    )
    folds = [np.flatnonzero(fold_of % count == fold) for fold in range(count)]
    return folds[:1] if source.x.ndim == 4 else folds  # networks are slow


def cross_validate(
    candidates: Sequence[Candidate], problem: Problem, folds: Sequence[np.ndarray], seed: int, engine: Engine
) -> list[Trial]:
    results = iter(engine.map(_on_fold, [(each, problem, held, seed) for each in candidates for held in folds]))
    return [_joined([next(results) for _ in folds]) for _ in candidates]


def fitted(candidate: Candidate, problem: Problem, seed: int) -> Adapter:
    context = runner.make_context(candidate.recipe, candidate.method, {}, seed, candidate.precision)
    method: Adapter = runner.class_of(candidate.method)(**candidate.method.params)
    with own_global_generators():
        context.seed_global_generators("global")
        method.fit(problem, context)
    return method


def _on_fold(candidate: Candidate, problem: Problem, held: np.ndarray, seed: int) -> Trial:
    started, source, classes = time.perf_counter(), problem.source, problem.classes
    training = source.take(np.delete(np.arange(len(source)), held))
    try:
        method = fitted(
            candidate, Problem((training,), problem.target.take(np.arange(len(problem.target))), classes), seed
        )
        as_target, as_source, on_target = (
            decisions(checked_predictions(predict, x, classes))
            for predict, x in (
                (method.predict, source.x[held]),
                (method.predict_source, source.x[held]),
                (method.predict, problem.target.x),
            )
        )
    except (Exception, SystemExit) as error:
        return Trial(failure=explain(error))
    class_weights = None
    if classes and method.source_row_weights is not None:
        sizes = np.bincount(training.labels, minlength=classes)
        class_weights = np.bincount(training.labels, method.source_row_weights, classes) / np.maximum(sizes, 1)
    return Trial(as_target, as_source, on_target[None], class_weights, time.perf_counter() - started)


def _joined(folds: Sequence[Trial]) -> Trial:
    if failed := next((fold for fold in folds if fold.failure), None):
        return failed
    weights = [fold.class_weights for fold in folds if fold.class_weights is not None]
    return Trial(
        np.concatenate([fold.as_target for fold in folds]),
        np.concatenate([fold.as_source for fold in folds]),
        np.concatenate([fold.on_target for fold in folds]),
        np.mean(weights, axis=0) if weights else None,
        sum(fold.seconds for fold in folds),
    )
