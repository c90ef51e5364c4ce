"""The small tasks on which `dabench check` runs an adaptation method."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from dabench.checks.sample import IMAGES, TABLE, Sample, blobs, kind_name, shuffled
from dabench.data.domain import Domain
from dabench.tracks.adaptation.task import AdaptationTask
from dabench.tracks.adaptation.track import AdaptationTrack

ROWS = 90


def samples(needs: frozenset[str], method: Any) -> Iterator[Sample]:
    yield _sample(needs, TABLE, 3)
    yield _sample(needs, IMAGES, 3)
    brief = [_sample(needs, TABLE, None)]
    if method.accepts_sparse or "sparse" in needs:
        brief.append(_sample(needs, TABLE, 3, sparse=True))
    is_all = not needs.isdisjoint({"regression", "sparse"})
    yield from (each if is_all else replace(each, relabelled=None, other=None) for each in brief)


def _sample(needs: frozenset[str], shape: tuple[int, ...], classes: int | None, sparse: bool = False) -> Sample:
    def task(source: Domain, target: Domain, test: Domain) -> AdaptationTask:
        source, target, test = (
            replace(each, x=csr_array(each.x)) if sparse else each for each in (source, target, test)
        )
        transductive, weights = "transductive" in needs, np.linspace(0.5, 1.5, len(source))
        options: dict[str, Any] = {"regression": not classes, "transductive": transductive, "true_weights": weights}
        return AdaptationTask(source, target, None if transductive else test, **options)

    rows, fewer = partial(blobs, shape=shape, classes=classes), classes and classes - 1
    source, target, test = rows("source", 0, ROWS), rows("target", 1, ROWS, offset=0.5), rows("target", 2, 31)
    gets_labels = "target_labels" in needs
    return Sample(
        name=kind_name(shape, classes) + " (sparse)" * sparse,
        track=AdaptationTrack(target_labels=3 * gets_labels),
        task=task(source, target, test),
        tiny=task(rows("source", 0, 6), rows("target", 1, 5, classes=fewer), rows("target", 2, 1)),
        relabelled=task(source, target if gets_labels else shuffled(target), shuffled(test)),
        other=task(source, rows("target", 9, ROWS, classes=fewer, offset=0.7), test),
        other_is="the target",
        how_to_use_it="Learn from `problem.target`, and see that what is learnt reaches `predict`.",
        own_loss="adaptation_loss",
        recipe="plain" if "network" in needs or (shape == IMAGES and "estimator" not in needs) else "linear",
    )
