"""An adaptation task and its splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain, pool
from dabench.data.splits import hold_out, row_groups
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.tracks.base import Task

VALIDATION_FRACTION = 0.1
MAX_VALIDATION_ROWS = 5000
TEST_FRACTION = 0.3


@dataclass(frozen=True)
class Splits:
    """One seed's rows, with classes numbered from 0."""

    source_train: tuple[Domain, ...]
    source_validation: Domain
    target_adapt: Domain
    target_validation: Domain
    target_test: Domain


class AdaptationTask(Task):
    """Learn from labelled source domains and unlabelled target rows; be scored on other target rows.

    Without `test`, a part of `target` is set aside for it, the same for every seed.
    """

    def __init__(
        self,
        source: Domain | Sequence[Domain],
        target: Domain,
        test: Domain | None = None,
        *,
        regression: bool = False,
        data_origin: str = "",
    ) -> None:
        self.sources = (source,) if isinstance(source, Domain) else tuple(source)
        self.regression = regression
        self.data_origin = data_origin
        self._domains = (*self.sources, target) if test is None else (*self.sources, target, test)
        self.target = target
        self._check()
        self._target_rows, self._target_groups, self._test = self._set_test_aside(test)

    @cached_property
    def fingerprint(self) -> str:
        return digest([domain.fingerprint for domain in self._domains], len(self.sources), self.regression)

    @property
    def traits(self) -> frozenset[str]:
        inputs = "images" if self.target.x.ndim == 4 else "tables"
        return frozenset({inputs, "regression" if self.regression else "classification"})

    @cached_property
    def source_classes(self) -> np.ndarray:
        return np.unique(np.concatenate([source.labels for source in self.sources]))

    @cached_property
    def classes(self) -> np.ndarray:
        """The user's own label for each class number. Those that only the target has come last."""
        hidden = np.concatenate([domain.labels for domain in self._domains[len(self.sources) :]])
        return np.concatenate([self.source_classes, np.setdiff1d(hidden, self.source_classes)])

    def split(self, context: Context) -> Splits:
        train, validation = [], []
        for position, (source, groups) in enumerate(zip(self.sources, self._source_groups, strict=True)):
            kept, held = hold_out(groups, _validation_size(groups), context.rng(f"source split {position}"))
            train.append(self._encoded(source, kept))
            validation.append(self._encoded(source, held))
        rows, groups = self._target_rows, self._target_groups
        kept, held = hold_out(groups, _validation_size(groups), context.rng("target split"))
        adapt, target_validation = (
            self._encoded(self.target, rows[kept]),
            self._encoded(self.target, rows[held]),
        )
        return Splits(tuple(train), pool(validation), adapt, target_validation, self._test)

    @cached_property
    def _source_groups(self) -> list[np.ndarray]:
        return [row_groups(source.x)[0] for source in self.sources]

    def _set_test_aside(self, test: Domain | None) -> tuple[np.ndarray, np.ndarray, Domain]:
        """The target rows that repeat no test row, their groups, and the test set."""
        if test is None:
            (groups,) = row_groups(self.target.x)
            rows, test_rows = hold_out(groups, round(TEST_FRACTION * len(groups)), np.random.default_rng(0))
        else:
            groups, test_groups = row_groups(self.target.x, test.x)
            rows, test_rows = np.flatnonzero(~np.isin(groups, test_groups)), np.arange(len(test))
        if len(np.unique(groups[rows])) < 2:
            raise InputError(f"the target {self.target.name!r} has fewer than 2 distinct rows outside the test set")
        return rows, groups[rows], self._encoded(test or self.target, test_rows)

    def _encoded(self, domain: Domain, rows: np.ndarray) -> Domain:
        part = domain.take(rows)
        if self.regression:
            return Domain(part.name, part.x, part.labels.astype(np.float64))
        order = np.argsort(self.classes)
        return Domain(part.name, part.x, order[np.searchsorted(self.classes[order], part.labels)])

    def _check(self) -> None:
        if not self.sources:
            raise InputError("a task needs at least one source domain")
        first = self.sources[0]
        for domain in self._domains:
            if domain.x.size == 0:
                raise InputError(f"the domain {domain.name!r} is empty")
            if domain.x.shape[1:] != first.x.shape[1:]:
                raise InputError(
                    f"rows of {first.name!r} have the shape {first.x.shape[1:]},"
                    f" but rows of {domain.name!r} have {domain.x.shape[1:]}"
                )
            for what, values in (("inputs", domain.x), ("labels", domain.labels)):
                if values.dtype.kind == "f" and not np.isfinite(values).all():
                    raise InputError(f"the {what} of {domain.name!r} hold missing or infinite values")
            if _is_text(domain) != _is_text(first):
                raise InputError(f"the labels of {first.name!r} and {domain.name!r} mix text with numbers")
            if self.regression and _is_text(domain):
                raise InputError(f"regression needs numbers, but the labels of {domain.name!r} are text")
        for source in self.sources:
            if not any((row != source.x[0]).any() for row in source.x):
                raise InputError(f"the source {source.name!r} has fewer than 2 distinct rows")
        if not self.regression and len(self.source_classes) < 2:
            raise InputError(f"classification needs 2 or more classes, but {first.name!r} has one")


def _is_text(domain: Domain) -> bool:
    return domain.labels.dtype.kind in "US"


def _validation_size(groups: np.ndarray) -> int:
    return min(round(VALIDATION_FRACTION * len(groups)), MAX_VALIDATION_ROWS)
