"""The small tasks on which `dabench check` runs a multitask method."""

from collections.abc import Callable, Iterator
from typing import Any

from dabench.checks.sample import IMAGES, TABLE, Sample, blobs, kind_name, shuffled
from dabench.data.domain import Domain
from dabench.tracks.multitask.task import MultitaskTask, Subtask
from dabench.tracks.multitask.track import MultitaskTrack


def samples(needs: frozenset[str], method: Any) -> Iterator[Sample]:
    # A task has either trait only if all its subtasks do.
    first, second = (3, 2) if "classification" in needs else (None, None) if "regression" in needs else (3, None)
    for shape in (TABLE, IMAGES):
        yield Sample(
            name=kind_name(shape, first),
            track=MultitaskTrack(),
            task=_task(shape, first, second),
            tiny=_task(shape, first, second, rows=6),
            relabelled=_task(shape, first, second, hide=shuffled),
            other=_task(shape, first, second, seed=9),
            other_is="the other subtask",
            how_to_use_it="Have the subtasks share layers, and see that their gradients reach those.",
        )


def _task(
    shape: tuple[int, ...],
    first: int | None,
    second: int | None,
    rows: int = 60,
    seed: int = 2,
    hide: Callable[[Domain], Domain] = lambda test: test,
) -> MultitaskTask:
    return MultitaskTask(
        [
            Subtask(blobs(name, own, rows, shape, classes), hide(blobs(name, own + 1, 21, shape, classes)), not classes)
            for name, own, classes in (("first", 0, first), ("second", seed, second))
        ]
    )
