"""A new task with few labels, and the data that a representation may be learnt from."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dabench.context import generator
from dabench.data.domain import Domain, check_alike
from dabench.data.labels import check_labelled, classes_of, encoded
from dabench.data.splits import even_sample, row_groups, untested
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.tracks.base import Task


class Few(NamedTuple):
    """Equally many labelled target rows of each class to learn from, and as many others to choose settings on."""

    train: Domain
    validation: Domain


class TransferTask(Task):
    """The target's `train` rows come without labels, but for a few. `source` has labels, perhaps of other classes."""

    def __init__(
        self,
        train: Domain,
        test: Domain,
        source: Domain | None = None,
        *,
        recipe_defaults: Mapping[str, Any] | None = None,
        data_origin: str = "",
    ) -> None:
        self.data_origin, self.recipe_defaults = data_origin, recipe_defaults or {}
        check_labelled([train, test], regression=False)
        self.classes = classes_of(train, test)
        self._train, self.test, self._source = encoded(train, self.classes), encoded(test, self.classes), source
        if source is not None:
            check_labelled([source], regression=False)
            self._source = encoded(source, classes_of(source, source))
        check_alike(self.all_domains())

    @cached_property
    def fingerprint(self) -> str:
        return digest([domain.fingerprint for domain in self.all_domains()])

    @property
    def traits(self) -> frozenset[str]:
        return self.test.traits | {"classification", *["a labelled source"] * (self._source is not None)}

    def all_domains(self) -> list[Domain]:
        return [self._train, self.test, *([] if self._source is None else [self._source])]

    @cached_property
    def target(self) -> Domain:
        """Shuffled, because a file's order may give the labels away."""
        return self._untested(self._train)

    @cached_property
    def source(self) -> Domain | None:
        return None if self._source is None else self._untested(self._source)

    @property
    def most_labels(self) -> int:
        return int(np.bincount(self.target.labels[self._distinct], minlength=len(self.classes)).min()) // 2

    def few(self, seed: int, labels: int) -> Few:
        """With `labels` rows a class in each. A larger number's rows include a smaller one's."""
        rows = generator(seed, "labelled rows").permutation(self._distinct)
        y, classes = self.target.labels[rows], len(self.classes)
        if (sizes := np.bincount(y, minlength=classes)).min() < 2 * labels:
            raise InputError(
                f"{labels} labels a class take {2 * labels} rows with those for validation, but the class"
                f" {self.classes[sizes.argmin()].item()!r} has {sizes.min()}. Lower `labels`"
            )
        by_turns = rows[even_sample(y, 2 * labels * classes)].reshape(labels, 2, classes)
        return Few(*(self.target.take(by_turns[:, turn].ravel()) for turn in range(2)))

    @cached_property
    def _distinct(self) -> np.ndarray:
        return np.unique(row_groups(self.target.x)[0])

    def _untested(self, domain: Domain) -> Domain:
        if not len(rows := untested(domain.x, self.test.x)[0]):
            raise InputError(f"{domain.name!r} has no rows outside the test set")
        return domain.take(np.random.default_rng(0).permutation(rows))
