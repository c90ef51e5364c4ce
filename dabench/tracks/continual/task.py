"""A sequence of labelled problems, and which of a model's outputs each one uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from dabench.context import generator
from dabench.data.domain import Domain, check_alike, pool
from dabench.data.labels import check_labelled, classes_of, encoded
from dabench.data.splits import hold_out_validation, untested
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.names import match_name
from dabench.tracks.base import Task

Scenario = Literal["task", "domain", "class"]


@dataclass(frozen=True, eq=False)
class Experience:
    number: int
    data: Domain
    """Each label is the number of an output."""
    outputs: np.ndarray
    """For each output: whether it may be the answer. Under the class scenario, all that have been seen may."""


class ContinualTask(Task):
    """Each experience has training and test rows. The scenarios are those of van de Ven and Tolias (2019).

    Under `task`, each has its own outputs and a test row comes with its number. Under `domain` and `class`, one output
    serves each label, and nothing says which experience a test row is from. Under `class`, each brings new labels.
    """

    def __init__(
        self,
        experiences: Sequence[tuple[Domain, Domain]],
        scenario: Scenario,
        *,
        recipe_defaults: Mapping[str, Any] | None = None,
        data_origin: str = "",
    ) -> None:
        self.data_origin, self.recipe_defaults = data_origin, recipe_defaults or {}
        self.scenario = match_name(scenario, get_args(Scenario), "scenario")
        if len(experiences) < 2:
            raise InputError("a sequence needs 2 or more experiences")
        check_labelled(domains := [domain for pair in experiences for domain in pair], regression=False)
        check_alike(domains)
        own = [classes_of(train, test) for train, test in experiences]
        joined = np.concatenate(own)
        self.classes = joined if self.scenario == "task" else joined[np.sort(np.unique(joined, return_index=True)[1])]
        """The user's own label for each output."""
        self._train, self.tests, self.outputs = list[Domain](), list[Domain](), list[np.ndarray]()
        for number, (classes, pair) in enumerate(zip(own, experiences, strict=True)):
            first = sum(map(len, own[:number])) * (self.scenario == "task")
            known = classes if self.scenario == "task" else self.classes
            train, test = (replace(each, y=first + encoded(each, known).labels) for each in pair)
            used = np.isin(np.arange(len(self.classes)), train.labels)
            self.outputs.append(used | self.outputs[-1] if number and self.scenario != "task" else used)
            self._train.append(train)
            self.tests.append(test)

    @cached_property
    def fingerprint(self) -> str:
        return digest([domain.fingerprint for domain in self.all_domains()], self.scenario)

    @property
    def traits(self) -> frozenset[str]:
        return self.tests[0].traits | {"classification", f"the {self.scenario} scenario"}

    def all_domains(self) -> list[Domain]:
        return [*self._train, *self.tests]

    def split(self, seed: int, number: int) -> tuple[Experience, Domain]:
        """An experience, and its validation rows."""
        usable, groups = self._untested[number]
        if len(np.unique(groups)) < 2:
            raise InputError(f"{self._train[number].name!r} has fewer than 2 distinct rows outside its test set")
        kept, held = (
            self._train[number].take(usable[rows])
            for rows in hold_out_validation(groups, generator(seed, f"split {number}"))
        )
        return Experience(number, kept, self.outputs[number].copy()), held

    def so_far(self, seed: int, last: int) -> Experience:
        """An experience with the rows of all earlier ones too."""
        experiences = [self.split(seed, number)[0] for number in range(last + 1)]
        return replace(experiences[-1], data=pool([each.data for each in experiences]))

    @cached_property
    def _untested(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [untested(train.x, test.x) for train, test in zip(self._train, self.tests, strict=True)]
