"""The small tasks on which `dabench check` runs a continual method."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from dabench.checks.sample import IMAGES, TABLE, Sample, blobs, kind_name, shuffled
from dabench.data.domain import Domain
from dabench.tracks.continual.task import ContinualTask, Scenario
from dabench.tracks.continual.track import ContinualTrack

KINDS: list[tuple[tuple[int, ...], Scenario]] = [(TABLE, "class"), (IMAGES, "task"), (TABLE, "domain")]


def samples(needs: frozenset[str], method: Any) -> Iterator[Sample]:
    for shape, scenario in KINDS:
        yield Sample(
            name=f"{kind_name(shape)} ({scenario} scenario)",
            track=ContinualTrack(),
            task=_task(shape, scenario),
            tiny=_task(shape, scenario, rows=6),
            relabelled=_task(shape, scenario, hide=shuffled),
            other=_task(shape, scenario, seed=9),
            other_is="the earlier experience",
            how_to_use_it="Carry what is learnt from one call of `learn` to the next.",
            baseline_uses_it=True,
        )


def _task(
    shape: tuple[int, ...],
    scenario: Scenario,
    rows: int = 40,
    seed: int = 0,
    hide: Callable[[Domain], Domain] = lambda test: test,
) -> ContinualTask:
    def domain(number: int, seed: int, rows: int) -> Domain:
        made = blobs(f"experience {number + 1}", seed, rows, shape, classes=2, offset=number)
        return made if scenario == "domain" else replace(made, y=made.labels + 2 * number)

    pairs = [(domain(number, own, rows), hide(domain(number, 5, 11))) for number, own in enumerate([seed, 2])]
    return ContinualTask(pairs, scenario)
