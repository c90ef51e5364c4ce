"""The small tasks on which `dabench check` runs a few-shot method."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dabench.checks.sample import IMAGES, TABLE, Sample, blobs, kind_name, shuffled
from dabench.data.domain import Domain
from dabench.tracks.fewshot.task import FewShotTask
from dabench.tracks.fewshot.track import FewShotTrack


def samples(needs: frozenset[str], method: Any) -> Iterator[Sample]:
    for shape in (TABLE, IMAGES):
        train, validation, test = (_classes(number, 8, 8, shape) for number in range(3))
        yield Sample(
            name=kind_name(shape),
            track=FewShotTrack(ways=3, shots=2, queries=2, episodes=5),
            task=FewShotTask(train, validation, test),
            tiny=FewShotTask(_classes(0, 3, 2, shape), validation, test),
            relabelled=FewShotTask(train, shuffled(validation), shuffled(test)),
            other=FewShotTask(_classes(9, 8, 8, shape), validation, test),
            other_is="the training data",
            how_to_use_it="Learn from the `data` that `fit` gets, and see that what is learnt reaches `predict`.",
            baseline_uses_it=True,
        )


def _classes(number: int, classes: int, rows: int, shape: tuple[int, ...]) -> Domain:
    domain = blobs(str(number), number, classes * rows, shape, classes)
    return replace(domain, y=domain.labels + 100 * number)
