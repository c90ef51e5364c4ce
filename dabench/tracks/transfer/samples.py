"""The small tasks on which `dabench check` runs a representation."""

from collections.abc import Iterator
from typing import Any

from dabench.checks.sample import IMAGES, TABLE, Sample, blobs, kind_name, shuffled
from dabench.tracks.transfer.task import TransferTask
from dabench.tracks.transfer.track import TransferTrack


def samples(needs: frozenset[str], method: Any) -> Iterator[Sample]:
    for shape in (TABLE, IMAGES):
        train, test, source = (
            blobs("target", 0, 60, shape),
            blobs("target", 1, 11, shape),
            blobs("source", 2, 60, shape),
        )
        yield Sample(
            name=kind_name(shape),
            track=TransferTrack(labels=1, fine_tuning_steps=1, evaluations="knn"),
            task=TransferTask(train, test, source),
            tiny=TransferTask(blobs("target", 0, 6, shape), blobs("target", 1, 1, shape), blobs("source", 2, 5, shape)),
            relabelled=TransferTask(shuffled(train), shuffled(test), source),
            other=TransferTask(blobs("target", 8, 60, shape, offset=1), test, blobs("source", 9, 60, shape, offset=1)),
            other_is="the data for pre-training",
            how_to_use_it="Learn from what `fit` receives, and see that it reaches `features`.",
            own_loss="pretraining_loss",
            answers="features",
        )
