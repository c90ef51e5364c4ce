"""The small tasks on which `dabench check` runs an online method."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dabench.checks.sample import TABLE, Sample, blobs, kind_name
from dabench.tracks.online.task import StreamTask
from dabench.tracks.online.track import OnlineTrack


def samples(needs: frozenset[str], method: Any) -> Iterator[Sample]:
    stream = blobs("stream", 0, 120, TABLE)
    yield Sample(
        name=kind_name(TABLE),
        track=OnlineTrack(),
        task=StreamTask(stream),
        tiny=StreamTask(blobs("stream", 0, 56, TABLE)),
        other=StreamTask(replace(stream, y=(stream.labels + 1) % 3)),
        other_is="the stream's labels",
        how_to_use_it="Learn from what `fit` and `update` receive.",
        baseline_uses_it=True,
        recipe="plain" if "network" in needs else "linear",
    )
