"""Labelled rows as a student sees them and as its teacher does, and their splits."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dabench.context import generator
from dabench.data.domain import Domain, check_alike
from dabench.data.labels import check_labelled, classes_of, encoded
from dabench.data.splits import hold_out_validation, untested
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.tracks.base import Task


class Views(NamedTuple):
    """The same labelled rows twice."""

    student: Domain
    teacher: Domain

    def take(self, rows: np.ndarray) -> "Views":
        return Views(self.student.take(rows), self.teacher.take(rows))


class Splits(NamedTuple):
    train: Views
    validation: Views
    test: Views


class DistillationTask(Task):
    """A classification problem, which a student solves with the help of a teacher's outputs on the training rows.

    `teacher_inputs` are what the teacher sees of the training and of the test rows, if that is not what the student
    sees. With `rows`, each seed trains on that many. `teacher_defaults` are to the teacher's recipe what
    `recipe_defaults` are to the student's, and may hold its `name`.
    """

    def __init__(
        self,
        train: Domain,
        test: Domain,
        teacher_inputs: tuple[np.ndarray, np.ndarray] | None = None,
        *,
        rows: int | None = None,
        teacher_defaults: Mapping[str, Any] | None = None,
        recipe_defaults: Mapping[str, Any] | None = None,
        data_origin: str = "",
    ) -> None:
        self.rows, self.teacher_defaults = rows, teacher_defaults or {}
        self.data_origin, self.recipe_defaults = data_origin, recipe_defaults or {}
        check_labelled([train, test], regression=False)
        self.classes = classes_of(train, test)
        ours = theirs = [encoded(domain, self.classes) for domain in (train, test)]
        if teacher_inputs is not None:
            name = f"the teacher's view of {train.name}"
            theirs = [replace(each, name=name, x=x, columns=()) for each, x in zip(ours, teacher_inputs, strict=True)]
            check_labelled(theirs, regression=False)
        check_alike(ours)
        check_alike(theirs)
        self.train, self.test = map(Views, ours, theirs)

    @cached_property
    def fingerprint(self) -> str:
        return digest([domain.fingerprint for domain in self.all_domains()], self.rows)

    @property
    def traits(self) -> frozenset[str]:
        return self.train.student.traits | {"classification"}

    def all_domains(self) -> list[Domain]:
        return [*self.train, *self.test]

    def split(self, seed: int) -> Splits:
        usable, groups = self._untested
        if len(np.unique(groups)) < 2:
            raise InputError(f"{self.train.student.name!r} has fewer than 2 distinct rows outside the test set")
        kept, held = hold_out_validation(groups, generator(seed, "split"))
        if self.rows and self.rows > len(kept):
            raise InputError(f"rows is {self.rows:,}, but there are only {len(kept):,} to train on")
        return Splits(self.train.take(usable[kept[: self.rows]]), self.train.take(usable[held]), self.test)

    @cached_property
    def _untested(self) -> tuple[np.ndarray, np.ndarray]:
        """As the student sees the rows."""
        return untested(self.train.student.x, self.test.student.x)
