"""The online protocol: test, then train. No row's label is given before its prediction is made."""

from collections.abc import Iterable

import numpy as np

from dabench.context import Context
from dabench.errors import InputError
from dabench.params import Param
from dabench.tracks.base import VALIDATION, Outcome, Track
from dabench.tracks.online.method import OnlineLearner
from dabench.tracks.online.task import StreamTask
from dabench.tracks.predictions import checked_predictions

# Neighbouring rows are alike, so the bootstrap draws whole stretches of the stream.
STRETCHES = 50


class OnlineTrack(Track[StreamTask]):
    baseline = "last-label"
    task_type = StreamTask
    method_type = OnlineLearner
    samples = "dabench.tracks.online.samples:samples"
    selection = VALIDATION

    start: float = Param(0.05, gt=0, lt=0.5)
    """This share of the stream is for fitting, and the next as large for choosing params. Neither is scored."""

    def check(self, task: StreamTask, seeds: Iterable[int]) -> None:
        if self._bounds(task)[1] == len(task.stream):
            raise InputError(
                f"the stream has only {len(task.stream)} rows, which leave fewer than {STRETCHES} to score"
            )

    def metrics(self, task: StreamTask) -> dict[str, bool | None]:
        return {"accuracy": True, "kappa_temporal": True}

    def columns(self, task: StreamTask) -> dict[str, str]:
        return {"kappa_temporal": "kappa"}

    def evaluate(
        self, task: StreamTask, method: OnlineLearner, privileged: tuple[str, ...], context: Context
    ) -> Outcome:
        x, y, classes = task.stream.x, task.stream.labels, len(task.classes)
        fitted, scored = self._bounds(task)
        method.fit(task.stream.take(np.arange(fitted)), classes, context)
        decided, first = np.empty(len(y), int), fitted
        while first < len(y):
            rows = slice(first, first := first + max(1, method.rows_at_once))
            decided[rows] = checked_predictions(method.predict, x[rows], classes).argmax(axis=1)
            method.update(x[rows].copy(), y[rows].copy())
            context.report(min(1.0, first / len(y)))
        accuracy, persistence = (float(np.mean(each == y[scored:])) for each in (decided[scored:], y[scored - 1 : -1]))
        # Zliobaite et al. 2015: the share of the errors of repeating the last label that it avoids.
        scores = {"accuracy": accuracy, "kappa_temporal": (accuracy - persistence) / (1 - persistence or 1)}
        arrays = {
            name: each[scored:].reshape(STRETCHES, -1)
            for name, each in [("test_labels", y), ("test_predictions", decided)]
        }
        validated = float(np.mean(decided[fitted:scored] == y[fitted:scored]))
        return Outcome(scores, {VALIDATION: validated}, arrays | {"classes": task.classes})

    def _bounds(self, task: StreamTask) -> tuple[int, int]:
        """The first row that is predicted, and the first that is scored."""
        rows = len(task.stream)
        fitted = max(2, round(self.start * rows))
        return fitted, rows - max(0, rows - 2 * fitted) // STRETCHES * STRETCHES
