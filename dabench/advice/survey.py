"""Tries the candidates on a sample of the problem, diagnoses the shift, and estimates their scores on the target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dabench import runner
from dabench.advice.estimates import Estimate, estimate
from dabench.advice.menu import Candidate, Menu
from dabench.advice.shift import Shift, diagnose
from dabench.advice.trials import Trial, cross_validate, folds_of
from dabench.context import generator
from dabench.data.images import thumbnails
from dabench.data.tables import flat
from dabench.errors import InputError
from dabench.grid import MethodEntry
from dabench.metrics import Metric
from dabench.resolver import Resolver
from dabench.tracks.adaptation.method import Problem

# The candidates are compared on at most so many rows and numbers of each side. The chosen one learns from all.
SAMPLE_ROWS, SAMPLE_CELLS = 60_000, 10_000_000


class Survey(NamedTuple):
    shift: Shift
    weights: np.ndarray | None
    """Those of the estimates, for all source rows."""
    estimates: list[Estimate]
    trials: list[Trial]
    """Both in the candidates' order."""
    target_rows: np.ndarray
    """Those that the trials predicted."""


def survey(
    whole: Problem, tried: Sequence[Candidate], menu: Menu, resolver: Resolver, metric: Metric, seed: int
) -> Survey:
    rng = generator(seed, "sample")
    size = min(SAMPLE_ROWS, max(1000, SAMPLE_CELLS // whole.target.x[0].size))
    ours, theirs = (rng.permutation(len(domain))[:size] for domain in (whole.source, whole.target))
    sample = Problem((whole.source.take(ours),), whole.target.take(theirs), whole.classes)
    folds = folds_of(sample.source, rng)
    trials = cross_validate(tried, sample, folds, seed, resolver.engine)
    if all(trial.failure for each, trial in zip(tried, trials, strict=True) if each.is_baseline):
        raise InputError(f"no model could be fitted to the source: {trials[0].failure}")
    input_weights = _input_weights(menu, resolver, whole, seed)
    resolver.engine.close()  # the workers' memory is needed for the last fit

    held = np.concatenate(folds)
    truth = sample.source.labels[held]
    shift = diagnose(sample, input_weights[ours], _class_weights(menu, tried, trials, truth))
    weights = shift.weights(input_weights, whole.source.labels)
    lines = estimate(tried, trials, truth, None if weights is None else weights[ours[held]], metric)
    return Survey(shift, weights, lines, trials, theirs)


def _input_weights(menu: Menu, resolver: Resolver, whole: Problem, seed: int) -> np.ndarray:
    """From the inputs as they are, so that they favour no model's features."""
    (part,) = resolver.method(MethodEntry(name=menu.input_weights)).candidates
    weighter = runner.class_of(part)(**part.params)
    return weighter.finished_weights(
        flat(thumbnails(whole.source.x)), flat(thumbnails(whole.target.x)), None, generator(seed, "yardstick")
    )


def _class_weights(
    menu: Menu, tried: Sequence[Candidate], trials: Sequence[Trial], truth: np.ndarray
) -> np.ndarray | None:
    """By the model that is best on the source."""
    found = [
        trial
        for each, trial in zip(tried, trials, strict=True)
        if each.name == menu.class_weights and not trial.failure
    ]
    return max(found, key=lambda trial: np.mean(trial.as_source == truth)).class_weights if found else None
