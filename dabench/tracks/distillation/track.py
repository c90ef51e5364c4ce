"""The distillation protocol: it alone holds the teacher's inputs, and it scores the student without them."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dabench.context import Context
from dabench.metrics import METRICS, decisions
from dabench.names import fold
from dabench.params import Param
from dabench.tracks.base import VALIDATION, Helper, Outcome, Track
from dabench.tracks.distillation.method import Student, Teaching
from dabench.tracks.distillation.task import DistillationTask
from dabench.tracks.distillation.teacher import Teacher
from dabench.tracks.predictions import checked_predictions

TIMED_ROWS = 50


class DistillationTrack(Track[DistillationTask]):
    baseline = "student-only"
    task_type = DistillationTask
    method_type = Student
    samples = "dabench.tracks.distillation.samples:samples"
    selection = VALIDATION
    privileges = ("teacher_inputs",)

    teacher: str | dict[str, Any] = Param({})
    """A recipe's name, or changes to the one that the task suggests for the teacher."""
    teachers: int = Param(1, ge=1, le=100)
    """With more than one, the teacher is an ensemble."""

    def helpers(self, task: DistillationTask) -> dict[str, Helper]:
        given = {"name": self.teacher} if isinstance(self.teacher, str) else self.teacher
        options = {key: value for key, value in given.items() if fold(key) != "name"}
        name = next((given[key] for key in given if key not in options), task.teacher_defaults.get("name", "plain"))
        return {"teacher": Helper(name, options, task.teacher_defaults, task.train.teacher.traits, ("network",))}

    def check(self, task: DistillationTask, seeds: Iterable[int]) -> None:
        task.split(min(seeds))

    def metrics(self, task: DistillationTask) -> dict[str, bool | None]:
        return {"accuracy": True, "agreement": True, "parameters": None, "latency_ms": None}

    def columns(self, task: DistillationTask) -> dict[str, str]:
        return {"agreement": "agree %", "parameters": "size", "latency_ms": "ms"}

    def evaluate(
        self, task: DistillationTask, method: Student, privileged: tuple[str, ...], context: Context
    ) -> Outcome:
        train, validation, test = task.split(context.seed)
        classes, is_reference = len(task.classes), "teacher_inputs" in privileged
        teacher = Teacher(train.teacher, classes, self.teachers, context)
        outputs = {kind: teacher.outputs(kind, train.teacher) for kind in method.reads}
        context.seed_global_generators("student")
        method.fit(Teaching(train.student, classes, outputs, teacher if is_reference else None), context)
        teacher.pass_cost_to(context)

        seen = [views.teacher if is_reference else views.student for views in (validation, test)]
        on_validation, on_test = (checked_predictions(method.predict, domain.x, classes) for domain in seen)
        # Measuring is no cost of the method's, least of all the teacher that the baseline never asked for.
        started = time.perf_counter()
        scores = {
            "accuracy": METRICS["accuracy"].score(test.student.labels, on_test),
            "agreement": METRICS["accuracy"].score(decisions(teacher.outputs("logits", test.teacher)), on_test),
            "parameters": float(method.parameter_count),
            "latency_ms": _latency(method.predict, seen[1].x),
        }
        context.borrowed_seconds -= time.perf_counter() - started
        criteria = {VALIDATION: METRICS["accuracy"].score(validation.student.labels, on_validation)}
        arrays = {"classes": task.classes, "test_labels": test.student.labels, "test_predictions": on_test}
        return Outcome(scores, criteria, arrays)


def _latency(predict: Callable[[np.ndarray], np.ndarray], x: np.ndarray) -> float:
    """The median milliseconds for predicting a single row."""
    times = []
    for row in x[:TIMED_ROWS, None].copy():
        started = time.perf_counter()
        predict(row)
        times.append(time.perf_counter() - started)
    return 1000 * float(np.median(times))
