"""The few-shot protocol: after training on some classes, be scored on episodes of others."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dabench.context import Context, generator
from dabench.data.domain import Domain
from dabench.errors import InputError
from dabench.params import Param, titled
from dabench.tracks.base import VALIDATION, Outcome, Track
from dabench.tracks.fewshot.episodes import ClassRows
from dabench.tracks.fewshot.method import FewShotLearner
from dabench.tracks.fewshot.task import FewShotTask
from dabench.tracks.predictions import checked

TRANSDUCTIVE = "transductive: a query's prediction depends on the other queries"
VALIDATION_SHARE = 1 / 6
# A method gets episodes of about this many rows in all at a time.
ROWS_PER_CALL = 512
MAX_DRAWN_ROWS = 20_000_000
PROBED_EPISODES = 3


class Episodes(NamedTuple):
    x: np.ndarray
    support: np.ndarray
    """Row numbers, as episodes x ways x shots."""
    queries: np.ndarray
    """Row numbers, as episodes x queries. They are shuffled, so that their order gives no label away."""
    labels: np.ndarray


class FewShotTrack(Track[FewShotTask]):
    baseline = "pretrained-features"
    task_type = FewShotTask
    method_type = FewShotLearner
    samples = "dabench.tracks.fewshot.samples:samples"
    selection = VALIDATION

    ways: int = Param(5, ge=2)
    shots: int = Param(1, ge=1)
    queries: int = Param(5, ge=1)
    """Of each class."""
    episodes: int = Param(600, ge=2)

    def task_name(self, name: str) -> str:
        return titled(name, self.overrides | {"ways": self.ways, "shots": self.shots})

    def check(self, task: FewShotTask, seeds: Iterable[int]) -> None:
        needed = self.shots + self.queries
        if (drawn := self.episodes * self.ways * needed) > MAX_DRAWN_ROWS:
            raise InputError(f"the episodes hold {drawn:,} rows, more than the limit of {MAX_DRAWN_ROWS:,}")
        if task.classes < self.ways:
            raise InputError(f"ways is {self.ways}, but there are only {task.classes} training classes")
        for part, domain in zip(("validation", "test"), task.held_out, strict=True):
            rows = ClassRows(domain.labels)
            if len(rows) < self.ways:
                raise InputError(f"ways is {self.ways}, but there are only {len(rows)} {part} classes")
            if rows.sizes.min() < needed:
                raise InputError(
                    f"shots and queries add up to {needed}, but the {part} class"
                    f" {rows.classes[rows.sizes.argmin()].item()!r} has only {rows.sizes.min()} distinct rows"
                )

    def metrics(self, task: FewShotTask) -> dict[str, bool | None]:
        return {"accuracy": True}

    def evaluate(
        self, task: FewShotTask, method: FewShotLearner, privileged: tuple[str, ...], context: Context
    ) -> Outcome:
        # A copy, because the rows serve the worker's later runs too.
        method.fit(task.train.take(np.arange(len(task.train))), task.classes, self.ways, context)
        counts = max(1, round(VALIDATION_SHARE * self.episodes)), self.episodes
        validation, test = map(self.draw, task.held_out, counts)
        on_validation, on_test = (_answers(method, episodes) for episodes in (validation, test))
        return Outcome(
            {"accuracy": float(np.mean(on_test == test.labels))},
            {VALIDATION: float(np.mean(on_validation == validation.labels))},
            {"test_labels": test.labels, "test_predictions": on_test},
            TRANSDUCTIVE if _is_transductive(method, validation, context) else "",
        )

    def draw(self, domain: Domain, count: int) -> Episodes:
        """The same for every method and seed."""
        rng = generator(0, "episodes")
        rows = ClassRows(domain.labels).draw(count, self.ways, self.shots + self.queries, rng)
        order = rng.permuted(np.tile(np.arange(self.ways * self.queries), (count, 1)), axis=1)
        queries = np.take_along_axis(rows[:, :, self.shots :].reshape(count, -1), order, axis=1)
        return Episodes(domain.x, rows[:, :, : self.shots], queries, (order // self.queries).astype(np.int32))


def _predict(method: FewShotLearner, x: np.ndarray, support: np.ndarray, queries: np.ndarray) -> np.ndarray:
    output = np.asarray(method.predict(x[support], x[queries]))
    return checked(output, (*queries.shape, support.shape[1]), "a probability for each episode, query and way")


def _answers(method: FewShotLearner, episodes: Episodes) -> np.ndarray:
    x, support, queries, _ = episodes
    size = max(1, ROWS_PER_CALL // (support[0].size + queries[0].size))
    parts = (slice(start, start + size) for start in range(0, len(support), size))
    answers = [_predict(method, x, support[part], queries[part]).argmax(axis=2) for part in parts]
    return np.concatenate(answers).astype(np.int32)


def _is_transductive(method: FewShotLearner, episodes: Episodes, context: Context) -> bool:
    """Measured and not declared: does the first half of the queries get other answers when the rest is replaced?"""
    support, queries = episodes.support[:PROBED_EPISODES], episodes.queries[:PROBED_EPISODES]
    half = queries.shape[1] // 2
    replaced = queries.copy()
    replaced[:, half:] = queries[:, :1]
    outputs = []
    for each in (queries, replaced):
        context.seed_global_generators("probe")
        outputs.append(_predict(method, episodes.x, support, each)[:, :half])
    return not np.allclose(outputs[0], outputs[1], rtol=1e-3, atol=1e-30)
