"""The multitask protocol: learn all subtasks from their labelled rows; be scored on each one's test rows."""

from collections.abc import Iterable
from functools import partial
from statistics import fmean
from types import MappingProxyType

from dabench.context import Context
from dabench.data.labels import encoded
from dabench.metrics import METRICS, Combination, decisions
from dabench.tracks.base import VALIDATION, Outcome, Track
from dabench.tracks.multitask.method import MultitaskLearner, Weighting
from dabench.tracks.multitask.task import MultitaskTask, Subtask
from dabench.tracks.predictions import checked_predictions

MAX_SUBTASK_COLUMNS = 4


class MultitaskTrack(Track[MultitaskTask]):
    baseline = "single-task"
    task_type = MultitaskTask
    method_type = MultitaskLearner
    samples = "dabench.tracks.multitask.samples:samples"
    selection = VALIDATION
    part_types = MappingProxyType({"weighting": Weighting})
    optional_metrics = ("relative_gain",)

    def check(self, task: MultitaskTask, seeds: Iterable[int]) -> None:
        task.split(min(seeds))

    def metrics(self, task: MultitaskTask) -> dict[str, bool | None]:
        own = {f"{name}:{each.name}": METRICS[name].higher_is_better for each in task.subtasks for name in _names(each)}
        return {**dict.fromkeys(self.combinations(task), True), **own, "parameters": None}

    def combinations(self, task: MultitaskTask) -> dict[str, Combination]:
        """Accuracy and R^2 are both 1 at best, so they can be averaged. R^2 can be 0, so gains are of RMSE."""
        kinds = {_names(subtask)[0] for subtask in task.subtasks}
        averaged, compared = (tuple(f"{_names(each)[end]}:{each.name}" for each in task.subtasks) for end in (0, -1))
        return {
            kinds.pop() if len(kinds) == 1 else "score": Combination(averaged),
            "relative_gain": Combination(compared, relative=True),
        }

    def columns(self, task: MultitaskTask) -> dict[str, str]:
        shown = task.subtasks if len(task.subtasks) <= MAX_SUBTASK_COLUMNS else ()
        own = {f"{_names(each)[0]}:{each.name}": each.name for each in shown}
        return own | {"relative_gain": "rel. %", "parameters": "size"}

    def evaluate(
        self, task: MultitaskTask, method: MultitaskLearner, privileged: tuple[str, ...], context: Context
    ) -> Outcome:
        lessons, validation = task.split(context.seed)
        method.fit(lessons, context)
        scores, arrays, validated = {"parameters": float(method.parameter_count)}, {}, []
        for number, (subtask, lesson, held) in enumerate(zip(task.subtasks, lessons, validation, strict=True)):
            test = encoded(subtask.test, subtask.classes)
            on_held, on_test = (
                checked_predictions(partial(method.predict, number), each.x, lesson.classes) for each in (held, test)
            )
            validated.append(METRICS[_names(subtask)[0]].score(held.labels, on_held))
            scores |= {f"{name}:{subtask.name}": METRICS[name].score(test.labels, on_test) for name in _names(subtask)}
            arrays[f"test_labels:{subtask.name}"] = test.labels
            arrays[f"test_predictions:{subtask.name}"] = decisions(on_test)
            if subtask.classes is not None:
                arrays[f"classes:{subtask.name}"] = subtask.classes
        return Outcome(scores, {VALIDATION: fmean(validated)}, arrays)


def _names(subtask: Subtask) -> tuple[str, ...]:
    return ("r2", "rmse") if subtask.regression else ("accuracy",)
