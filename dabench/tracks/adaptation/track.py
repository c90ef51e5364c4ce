"""The adaptation protocol: it alone holds the target labels and computes the scores."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from dabench.context import Context
from dabench.data.domain import pool
from dabench.metrics import METRICS
from dabench.params import Param
from dabench.tracks.adaptation.collapse import has_collapsed
from dabench.tracks.adaptation.criterion import Criterion, Evidence
from dabench.tracks.adaptation.distance import distances
from dabench.tracks.adaptation.method import Adapter
from dabench.tracks.adaptation.pictures import pictures
from dabench.tracks.adaptation.splitting import Splits
from dabench.tracks.adaptation.task import AdaptationTask
from dabench.tracks.adaptation.view import View
from dabench.tracks.adaptation.weighting import effective_sample_size, renyi_divergence
from dabench.tracks.base import Outcome, Track
from dabench.tracks.predictions import checked_predictions

# Records keep the predictions of this many adaptation rows, for criteria.
KEPT_TARGET_ROWS = 2000


class AdaptationTrack(Track[AdaptationTask]):
    baseline = "source-only"
    task_type = AdaptationTask
    method_type = Adapter
    criterion_type = Criterion
    samples = "dabench.tracks.adaptation.samples:samples"
    privileges = ("target_labels", "true_weights")
    optional_metrics = ("weight_error", "class_weight_error", "effective_sample_size", "renyi_divergence")

    target_labels: int = Param(0, ge=0)
    """How many adaptation rows come with their labels, for every method."""

    def traits(self, task: AdaptationTask) -> frozenset[str]:
        return task.traits | ({"target_labels"} if self.target_labels else set())

    def check(self, task: AdaptationTask, seeds: Iterable[int]) -> None:
        if self.target_labels:
            task.split(min(seeds), self.target_labels)

    def withheld(self, task: AdaptationTask) -> dict[str, str]:
        reasons = {"target_labels": "a target that is not all scored"} if task.transductive else {}
        return reasons | ({"true_weights": "a task with known weights"} if task.true_weights is None else {})

    def metrics(self, task: AdaptationTask) -> dict[str, bool | None]:
        metrics: dict[str, bool | None] = {name: METRICS[name].higher_is_better for name in task.metrics}
        if task.true_weights is not None:
            metrics["weight_error"] = False
        if not task.regression:
            metrics["class_weight_error"] = False
        return metrics | {"effective_sample_size": None, "renyi_divergence": None}

    def columns(self, task: AdaptationTask) -> dict[str, str]:
        return {"effective_sample_size": "ESS", "weight_error": "w error"}

    def distances(self, task: AdaptationTask) -> dict[str, float]:
        view = View(task, keeps_sparse=True, keeps_other_columns=False)
        source, target = task.without_gaps([pool(task.sources), task.target], task.sources)
        return distances(view(source).x, view(target).x)._asdict()

    def evaluate(self, task: AdaptationTask, method: Adapter, privileged: tuple[str, ...], context: Context) -> Outcome:
        splits = task.split(context.seed, self.target_labels)
        keeps_sparse = method.accepts_sparse and context.recipe.accepts_sparse
        view = View(task, keeps_sparse, method.accepts_other_columns)
        problem = view.problem(splits, privileged)
        # Copied before the method can change them.
        kept_target = problem.target.take(np.arange(min(len(problem.target), KEPT_TARGET_ROWS)))
        method.fit(problem, context)

        arrays = {} if task.regression else {"classes": task.classes}
        for name, predict, domain in (
            ("source_validation", method.predict_source, splits.source_validation),
            ("target_validation", method.predict, splits.target_validation),
            ("test", method.predict, splits.target_test),
        ):
            arrays[f"{name}_predictions"] = checked_predictions(predict, view(domain).x, problem.classes)
            arrays[f"{name}_labels"] = domain.labels
        arrays["target_predictions"] = checked_predictions(method.predict, kept_target.x, problem.classes)

        def score(metric: str, split: str) -> float:
            return METRICS[metric].score(arrays[f"{split}_labels"], arrays[f"{split}_predictions"])

        scores = {metric: score(metric, "test") for metric in task.metrics}
        if method.source_row_weights is not None:
            scores |= _weight_scores(method.source_row_weights, splits, task.regression)
        arrays.update(pictures(method, splits, view))
        sign = 1 if METRICS[task.metrics[0]].higher_is_better else -1
        oracle = {} if task.transductive else {"oracle": sign * score(task.metrics[0], "target_validation")}
        return Outcome(scores, oracle, arrays, method.board_warning)

    def evidence(
        self, task: AdaptationTask, runs: Iterable[Mapping[str, np.ndarray]], context: Context
    ) -> Iterator[tuple[Evidence, bool]]:
        splits = task.split(context.seed, self.target_labels)
        view = View(task, keeps_sparse=True, keeps_other_columns=False)
        problem, validation = view.problem(splits), view(splits.source_validation)
        for arrays in runs:
            # A reference may know classes that the others do not.
            on_target = arrays["target_predictions"][..., : problem.classes]
            evidence = Evidence(
                problem, validation, arrays["source_validation_predictions"], on_target, task.metrics[0]
            )
            yield evidence, has_collapsed(evidence)


def _weight_scores(weights: np.ndarray, splits: Splits, regression: bool) -> dict[str, float]:
    labels = np.concatenate([source.labels for source in splits.source_train])
    if np.shape(weights) != labels.shape:
        raise ValueError(f"source_row_weights must hold one weight a source row, not the shape {np.shape(weights)}")
    weights = weights / weights.mean()
    scores = {"effective_sample_size": effective_sample_size(weights), "renyi_divergence": renyi_divergence(weights)}
    if splits.true_weights is not None:
        scores["weight_error"] = float(np.mean((weights - splits.true_weights) ** 2))
    if not regression:
        # Each source class's mean weight, against its share of the target over its share of the source.
        sizes, target = np.bincount(labels), splits.target_adapt.labels
        wanted = np.bincount(target, minlength=len(sizes))[: len(sizes)] * len(labels) / len(target)
        errors = (np.bincount(labels, weights) - wanted)[sizes > 0] / sizes[sizes > 0]
        scores["class_weight_error"] = float(np.mean(errors**2))
    return scores
