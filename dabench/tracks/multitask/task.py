"""Several labelled problems that may be learnt together, and their splits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dabench.context import generator
from dabench.data.domain import Domain, check_alike
from dabench.data.labels import check_labelled, classes_of, encoded
from dabench.data.splits import hold_out_validation, row_groups
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.tracks.base import Task


@dataclass(frozen=True)
class Subtask:
    """It is named after `train`. Subtasks may label the same rows, other rows, or some of each other's."""

    train: Domain
    test: Domain
    regression: bool = False

    @property
    def name(self) -> str:
        return self.train.name

    @cached_property
    def classes(self) -> np.ndarray | None:
        return None if self.regression else classes_of(self.train, self.test)


class Lesson(NamedTuple):
    """What a method may learn one subtask from."""

    data: Domain
    classes: int | None
    """None for regression."""
    inputs: int
    """Lessons with the same number have the same rows, so that one pass serves them all."""


class MultitaskTask(Task):
    def __init__(
        self, subtasks: Sequence[Subtask], *, recipe_defaults: Mapping[str, Any] | None = None, data_origin: str = ""
    ) -> None:
        self.subtasks, self.data_origin, self.recipe_defaults = tuple(subtasks), data_origin, recipe_defaults or {}
        names = [subtask.name for subtask in self.subtasks]
        if len(names) < 2 or len(set(names)) < len(names):
            raise InputError(f"a task needs 2 or more subtasks with different names, not {names}")
        check_alike(self.all_domains())
        for subtask in self.subtasks:
            check_labelled([subtask.train, subtask.test], subtask.regression)
        self._inputs = _first_equal([subtask.train.x for subtask in self.subtasks])

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            [(each.name, each.train.fingerprint, each.test.fingerprint, each.regression) for each in self.subtasks]
        )

    @property
    def traits(self) -> frozenset[str]:
        kinds = {"regression" if subtask.regression else "classification" for subtask in self.subtasks}
        named = {f"the subtask {subtask.name}" for subtask in self.subtasks}
        return self.subtasks[0].train.traits | named | (kinds if len(kinds) == 1 else set())

    def all_domains(self) -> list[Domain]:
        return [domain for each in self.subtasks for domain in (each.train, each.test)]

    def split(self, seed: int) -> tuple[list[Lesson], list[Domain]]:
        """Each subtask's training and validation rows. A row that any subtask holds out, none trains on."""
        groups, tested = self._groups
        kept, held = {}, {}
        for number, members in groups.items():
            usable = np.flatnonzero(~np.isin(members, tested))
            self._check_left(number, len(np.unique(members[usable])))
            parts = hold_out_validation(members[usable], generator(seed, f"split {number}"))
            kept[number], held[number] = (usable[rows] for rows in parts)
        withheld = np.concatenate([groups[number][rows] for number, rows in held.items()])
        for number, rows in kept.items():
            kept[number] = rows[~np.isin(groups[number][rows], withheld)]
            self._check_left(number, len(kept[number]))
        lessons, validation = [], []
        for subtask, number in zip(self.subtasks, self._inputs, strict=True):
            classes = subtask.classes
            data = encoded(subtask.train.take(kept[number]), classes)
            lessons.append(Lesson(data, None if classes is None else len(classes), number))
            validation.append(encoded(subtask.train.take(held[number]), classes))
        return lessons, validation

    @cached_property
    def _groups(self) -> tuple[dict[int, np.ndarray], np.ndarray]:
        """The groups of equal rows in each distinct table of training inputs, and those that are tested."""
        tables = {number: self.subtasks[number].train.x for number in self._inputs}
        tests = [subtask.test.x for subtask in self.subtasks]
        groups = row_groups(*tables.values(), *(tests[number] for number in set(_first_equal(tests))))
        return dict(zip(tables, groups, strict=False)), np.concatenate(groups[len(tables) :])

    def _check_left(self, number: int, rows: int) -> None:
        if rows < 2:
            raise InputError(f"{self.subtasks[number].name!r} has fewer than 2 distinct rows that are not held out")


def _first_equal(tables: Sequence[np.ndarray]) -> list[int]:
    return [next(first for first, other in enumerate(tables) if np.array_equal(x, other)) for x in tables]
