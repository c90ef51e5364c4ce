"""The transfer protocol: learn a representation without the target's labels, and then be given a few."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any, Literal

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.errors import InputError
from dabench.metrics import METRICS, Combination
from dabench.params import Param
from dabench.tracks.base import VALIDATION, Outcome, Track
from dabench.tracks.predictions import checked, checked_predictions
from dabench.tracks.transfer.method import Pretraining, Representation
from dabench.tracks.transfer.probes import Model, best_of, linear_probes, neighbour_votes
from dabench.tracks.transfer.task import Few, TransferTask
from dabench.training.recipe import neural_recipe

Evaluation = Literal["linear", "knn", "fine-tuning"]
USUAL_LABELS = (2, 10, 50)
PROBES = {"linear": linear_probes, "knn": neighbour_votes}
# Fractions of the recipe's learning rate. Every method, and the baseline, chooses one on validation.
FINE_TUNING_RATES = (1.0, 0.2)


class TransferTrack(Track[TransferTask]):
    baseline = "scratch"
    task_type = TransferTask
    method_type = Representation
    samples = "dabench.tracks.transfer.samples:samples"
    selection = VALIDATION

    labels: int | list[int] | None = Param(None)
    """The numbers of labelled target rows a class. By default, those of the usual ones that the task allows."""
    evaluations: Evaluation | list[Evaluation] = Param(["linear", "knn", "fine-tuning"])
    fine_tuning_steps: int = Param(150, ge=1, le=1_000_000)

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        self._evaluations = list(dict.fromkeys(np.ravel(self.evaluations).tolist()))
        if not self._evaluations or (self.labels is not None and min(np.ravel(self.labels), default=0) < 1):
            raise InputError("`labels` must be numbers from 1, and `evaluations` must not be empty")

    def _counts(self, task: TransferTask) -> list[int]:
        if self.labels is None:
            return [count for count in USUAL_LABELS if count <= task.most_labels] or [1]
        return sorted(set(np.ravel(self.labels).tolist()))

    def check(self, task: TransferTask, seeds: Iterable[int]) -> None:
        task.few(min(seeds), self._counts(task)[-1])

    def metrics(self, task: TransferTask) -> dict[str, bool | None]:
        return dict.fromkeys([*self.combinations(task), *self.combinations(task)["accuracy"].of], True)

    def combinations(self, task: TransferTask) -> dict[str, Combination]:
        own = {f"accuracy:{way}": tuple(f"accuracy:{way}@{n}" for n in self._counts(task)) for way in self._evaluations}
        return {"accuracy": Combination(sum(own.values(), ()))} | {name: Combination(of) for name, of in own.items()}

    def columns(self, task: TransferTask) -> dict[str, str]:
        return {f"accuracy:{way}": way for way in self._evaluations}

    def evaluate(
        self, task: TransferTask, method: Representation, privileged: tuple[str, ...], context: Context
    ) -> Outcome:
        source = None if task.source is None else _copy(task.source)
        classes = 0 if source is None else int(source.labels.max()) + 1
        method.fit(Pretraining(_copy(task.target).unlabelled(), source, classes), context)
        scores, arrays, validated = {}, {"classes": task.classes}, []
        for ending, (decided, accuracy) in self._evaluated(task, method, context):
            scores[f"accuracy:{ending}"] = METRICS["accuracy"].score(task.test.labels, decided)
            arrays |= {f"test_labels:{ending}": task.test.labels, f"test_predictions:{ending}": decided}
            validated.append(accuracy)
        return Outcome(scores, {VALIDATION: fmean(validated)}, arrays)

    def _evaluated(
        self, task: TransferTask, method: Representation, context: Context
    ) -> Iterator[tuple[str, tuple[np.ndarray, float]]]:
        probes = [way for way in self._evaluations if way in PROBES and method.can_be_frozen]
        most = task.few(context.seed, self._counts(task)[-1])
        test, *frozen = (_features(method, each) for each in (task.test, *most))
        for count in self._counts(task):
            first = np.arange(count * len(task.classes))
            for way in probes:
                few = Few(*(each.take(first) for each in frozen))
                yield f"{way}@{count}", best_of(PROBES[way](few), few, test.x)
            if others := [way for way in self._evaluations if way not in probes]:
                few = Few(*(each.take(first) for each in most))
                tuned = best_of(self._fine_tuned(method, few, len(task.classes), context), few, task.test.x)
                yield from ((f"{way}@{count}", tuned) for way in others)

    def _fine_tuned(self, method: Representation, few: Few, classes: int, context: Context) -> Iterator[Model]:
        steps = self.fine_tuning_steps / neural_recipe(context).steps
        for lr in FINE_TUNING_RATES:
            context.seed_global_generators("fine-tuning")
            yield partial(
                checked_predictions, method.fine_tuned(_copy(few.train), classes, steps, lr, context), classes=classes
            )


def _copy(domain: Domain) -> Domain:
    """The task serves the worker's later runs too."""
    return domain.take(np.arange(len(domain)))


def _features(method: Representation, domain: Domain) -> Domain:
    features = np.asarray(method.features(domain.x.copy()), np.float32)
    shape = len(domain), features.shape[-1] if features.ndim else 1
    return replace(domain, x=checked(features, shape, "one row of numbers a row", "features"), columns=())
