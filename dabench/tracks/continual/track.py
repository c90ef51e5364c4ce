"""The continual protocol: learn each experience once, and after each be scored on all so far."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

from dabench.context import Context
from dabench.metrics import Combination
from dabench.tracks.base import VALIDATION, Outcome, Track
from dabench.tracks.continual.memory import kept_bytes
from dabench.tracks.continual.method import ContinualLearner
from dabench.tracks.continual.task import ContinualTask
from dabench.tracks.predictions import checked_predictions


class ContinualTrack(Track[ContinualTask]):
    baseline = "naive"
    task_type = ContinualTask
    method_type = ContinualLearner
    samples = "dabench.tracks.continual.samples:samples"
    selection = VALIDATION
    privileges = ("all_experiences",)

    def check(self, task: ContinualTask, seeds: Iterable[int]) -> None:
        for number in range(len(task.tests)):
            task.split(min(seeds), number)

    def metrics(self, task: ContinualTask) -> dict[str, bool | None]:
        own = dict.fromkeys(self.combinations(task)["accuracy"].of, True)
        return {"accuracy": True, "forgetting": False, "backward_transfer": True, "memory_mb": None, **own}

    def combinations(self, task: ContinualTask) -> dict[str, Combination]:
        return {"accuracy": Combination(tuple(f"accuracy:{number + 1}" for number in range(len(task.tests))))}

    def columns(self, task: ContinualTask) -> dict[str, str]:
        return {"forgetting": "forgets %", "backward_transfer": "backward %", "memory_mb": "MB"}

    def evaluate(
        self, task: ContinualTask, method: ContinualLearner, privileged: tuple[str, ...], context: Context
    ) -> Outcome:
        def decide(x: np.ndarray, number: int, learnt: int) -> np.ndarray:
            told = number if task.scenario == "task" else None
            output = checked_predictions(lambda rows: method.predict(rows, told), x, len(task.classes))
            return np.where(task.outputs[learnt if told is None else told], output, -np.inf).argmax(axis=1)

        count, validation, memory = len(task.tests), [], 0
        history = np.full((count, count), np.nan)
        for learnt in range(count):
            experience, held = task.split(context.seed, learnt)
            validation.append(held)
            method.learn(task.so_far(context.seed, learnt) if "all_experiences" in privileged else experience, context)
            memory = max(memory, kept_bytes(method))
            decided = [decide(task.tests[number].x, number, learnt) for number in range(learnt + 1)]
            history[learnt, : learnt + 1] = [np.mean(own == task.tests[number].y) for number, own in enumerate(decided)]

        scores, arrays = summarise(history) | {"memory_mb": memory / 1e6}, {"classes": task.classes, "history": history}
        for number, test in enumerate(task.tests):
            scores[f"accuracy:{number + 1}"] = float(history[-1, number])
            arrays |= {f"test_labels:{number + 1}": test.labels, f"test_predictions:{number + 1}": decided[number]}
        validated = (
            np.mean(decide(held.x, number, count - 1) == held.labels) for number, held in enumerate(validation)
        )
        return Outcome(scores, {VALIDATION: fmean(validated)}, arrays)


def summarise(history: np.ndarray) -> dict[str, float]:
    """From the accuracy after each experience (rows) on each one so far (columns), as means over all but the last.

    Forgetting is the fall from the best earlier accuracy (Chaudhry et al. 2018), and backward transfer the change
    since the experience was learnt (Lopez-Paz and Ranzato 2017).
    """
    final = history[-1, :-1]
    return {
        "forgetting": float(np.mean(np.nanmax(history[:-1, :-1], axis=0) - final)),
        "backward_transfer": float(np.mean(final - history.diagonal()[:-1])),
    }
