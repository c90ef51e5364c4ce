"""Labelled rows in the order in which they arrive."""

from functools import cached_property

from dabench.data.domain import Domain, check_alike
from dabench.data.labels import check_labelled, classes_of, encoded
from dabench.tracks.base import Task


class StreamTask(Task):
    def __init__(self, stream: Domain, *, data_origin: str = "") -> None:
        check_labelled([stream], regression=False)
        check_alike([stream])
        self.classes, self.data_origin = classes_of(stream, stream), data_origin
        self.stream = encoded(stream, self.classes)

    @cached_property
    def fingerprint(self) -> str:
        return self.stream.fingerprint[:20]

    @property
    def traits(self) -> frozenset[str]:
        return self.stream.traits | {"classification"}

    def all_domains(self) -> list[Domain]:
        return [self.stream]
