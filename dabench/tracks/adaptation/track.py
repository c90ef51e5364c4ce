"""The adaptation protocol: it alone holds the target labels and computes the scores."""

from collections.abc import Callable

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.errors import DivergedError
from dabench.metrics import METRICS
from dabench.tracks.adaptation.method import Adapter, Problem
from dabench.tracks.adaptation.task import AdaptationTask
from dabench.tracks.base import Outcome, Track


class AdaptationTrack(Track[AdaptationTask]):
    baseline = "source-only"
    task_type = AdaptationTask
    method_type = Adapter
    privileges = ("target_labels",)

    def metrics(self, task: AdaptationTask) -> dict[str, bool]:
        names = ("rmse", "r2") if task.regression else ("accuracy", "balanced_accuracy")
        return {name: METRICS[name].higher_is_better for name in names}

    def evaluate(self, task: AdaptationTask, method: Adapter, privileged: tuple[str, ...], context: Context) -> Outcome:
        splits = task.split(context)
        sees_labels = "target_labels" in privileged
        target = splits.target_adapt if sees_labels else splits.target_adapt.unlabelled()
        classes = None if task.regression else len(task.classes if sees_labels else task.source_classes)
        method.fit(Problem(splits.source_train, target, classes), context)

        arrays = {} if task.regression else {"classes": task.classes}
        for name, predict, domain in (
            ("source_validation", method.predict_source, splits.source_validation),
            ("target_validation", method.predict, splits.target_validation),
            ("test", method.predict, splits.target_test),
        ):
            arrays[f"{name}_predictions"] = _checked(predict, domain, classes)
            arrays[f"{name}_labels"] = domain.labels

        def score(metric: str, split: str) -> float:
            return METRICS[metric].score(arrays[f"{split}_labels"], arrays[f"{split}_predictions"])

        lead, higher_is_better = next(iter(self.metrics(task).items()))
        sign = 1 if higher_is_better else -1
        criteria = {
            "source-validation": sign * score(lead, "source_validation"),
            "oracle": sign * score(lead, "target_validation"),
        }
        return Outcome({metric: score(metric, "test") for metric in self.metrics(task)}, criteria, arrays)


def _checked(predict: Callable[[np.ndarray], np.ndarray], domain: Domain, classes: int | None) -> np.ndarray:
    # A copy, because the test rows serve the worker's later runs too.
    output = np.asarray(predict(domain.x.copy()), dtype=np.float32 if classes else np.float64)
    expected = (len(domain), classes) if classes else (len(domain),)
    if output.shape != expected:
        meaning = "a probability for each row and class" if classes else "one value a row"
        raise ValueError(f"predict() must return {meaning}, the shape {expected}, not {output.shape}")
    if not np.isfinite(output).all():
        raise DivergedError("the predictions are not finite")
    return output
