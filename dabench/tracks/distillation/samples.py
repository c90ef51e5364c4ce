"""The small tasks on which `dabench check` runs a distillation method."""

from collections.abc import Iterator
from typing import Any

from dabench.checks.sample import BRIEF, IMAGES, TABLE, Sample, blobs, kind_name, shuffled
from dabench.tracks.distillation.task import DistillationTask
from dabench.tracks.distillation.track import DistillationTrack


def samples(needs: frozenset[str], method: Any) -> Iterator[Sample]:
    for shape in (TABLE, IMAGES):
        train, test = blobs("train", 0, 60, shape), blobs("test", 1, 11, shape)
        yield Sample(
            name=kind_name(shape),
            track=DistillationTrack(),
            task=DistillationTask(train, test, teacher_defaults=BRIEF),
            tiny=DistillationTask(blobs("train", 0, 6, shape), blobs("test", 1, 1, shape), teacher_defaults=BRIEF),
            relabelled=DistillationTask(train, shuffled(test), teacher_defaults=BRIEF),
            other=DistillationTask(train, test, (train.x[::-1], test.x), teacher_defaults=BRIEF),
            other_is="the teacher",
            how_to_use_it="List the teacher's outputs under `reads`, and learn from them.",
            own_loss="imitation_loss",
        )
