"""Classes to learn from, and other classes to be scored on."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from dabench.data.domain import Domain, check_alike
from dabench.data.labels import check_labelled, encoded
from dabench.data.splits import row_groups
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.tracks.base import Task


class FewShotTask(Task):
    """No two of the three domains may share a class. `validation` serves to choose among params."""

    def __init__(
        self,
        train: Domain,
        validation: Domain,
        test: Domain,
        *,
        recipe_defaults: Mapping[str, Any] | None = None,
        data_origin: str = "",
    ) -> None:
        self.data_origin, self.recipe_defaults = data_origin, recipe_defaults or {}
        domains = {"training": train, "validation": validation, "test": test}
        check_alike(list(domains.values()))
        check_labelled(list(domains.values()), regression=False)
        classes = {part: np.unique(domain.labels) for part, domain in domains.items()}
        for one, other in combinations(classes, 2):
            if len(shared := np.intersect1d(classes[one], classes[other])):
                raise InputError(f"the class {shared[0].item()!r} is among both the {one} and the {other} classes")
        self.classes = len(classes["training"])
        self.train, self.validation, self.test = encoded(train, classes["training"]), validation, test

    @cached_property
    def fingerprint(self) -> str:
        return digest([domain.fingerprint for domain in self.all_domains()])

    @property
    def traits(self) -> frozenset[str]:
        return self.train.traits | {"classification"}

    def all_domains(self) -> list[Domain]:
        return [self.train, self.validation, self.test]

    @cached_property
    def held_out(self) -> tuple[Domain, Domain]:
        """The validation and test rows without repeats, so that no query is a support or training row in disguise."""
        trained, *groups = row_groups(self.train.x, self.validation.x, self.test.x)
        validation, test = (
            domain.take(np.intersect1d(np.unique(own, return_index=True)[1], np.flatnonzero(~np.isin(own, trained))))
            for domain, own in zip((self.validation, self.test), groups, strict=True)
        )
        return validation, test
