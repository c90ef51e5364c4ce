"""Divides an adaptation task's rows for one seed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dabench.context import generator
from dabench.data.domain import Domain, pool
from dabench.data.labels import encoded
from dabench.data.splits import even_sample, hold_out, hold_out_validation, row_groups
from dabench.errors import InputError

if TYPE_CHECKING:
    from dabench.tracks.adaptation.task import AdaptationTask

TEST_FRACTION = 0.3


@dataclass(frozen=True)
class Splits:
    """One seed's rows, with classes numbered from 0. A split that the task does not have is empty."""

    source_train: tuple[Domain, ...]
    source_validation: Domain
    target_adapt: Domain
    target_labelled: Domain
    """The few adaptation rows whose labels methods get."""
    target_validation: Domain
    target_test: Domain
    true_weights: np.ndarray | None
    """Of the source training rows, with mean 1."""


class Splitter:
    def __init__(self, task: AdaptationTask) -> None:
        self.task = task
        self._rows, self._groups, self._test = self._set_test_aside(task.target, task.test)

    def split(self, seed: int, target_labels: int) -> Splits:
        task = self.task
        train, validation, pooled_rows, offset = [], [], [], 0
        for position, (source, groups) in enumerate(zip(task.sources, self._source_groups, strict=True)):
            kept, held = self._hold_out(groups, generator(seed, f"source split {position}"))
            train.append(self._encoded(source, kept))
            validation.append(self._encoded(source, held))
            pooled_rows.append(offset + kept)
            offset += len(source)
        weights = None if task.true_weights is None else task.true_weights[np.concatenate(pooled_rows)]

        kept, held = self._hold_out(self._groups, generator(seed, "target split"))
        adapt, target_validation = (self._encoded(task.target, self._rows[rows]) for rows in (kept, held))
        labelled, test = self._label_a_few(adapt, target_labels)
        true_weights = None if weights is None else weights / (weights.mean() or 1)
        *train, held_out, adapt, labelled, target_validation, test = task.without_gaps(
            [*train, pool(validation), adapt, labelled, target_validation, test], train
        )
        return Splits(tuple(train), held_out, adapt, labelled, target_validation, test, true_weights)

    def _hold_out(self, groups: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        if self.task.transductive:
            return rng.permutation(len(groups)), np.arange(0)
        return hold_out_validation(groups, rng)

    def _label_a_few(self, adapt: Domain, count: int) -> tuple[Domain, Domain]:
        """The labelled rows and the test rows. A transductive task gives up the same test rows for every seed."""
        if count == 0:
            return adapt.take(np.arange(0)), self._test
        if count >= len(adapt):
            raise InputError(f"target_labels is {count:,}, but the target has only {len(adapt):,} rows to adapt on")
        shuffled = self._test if self.task.transductive else adapt
        rows = np.arange(count) if self.task.regression else even_sample(shuffled.labels, count)
        if not self.task.transductive:
            return adapt.take(rows), self._test
        (groups,) = row_groups(shuffled.x)
        if not len(scored := np.flatnonzero(~np.isin(groups, groups[rows]))):
            raise InputError(f"target_labels is {count:,}, which leaves no other distinct row to score")
        return shuffled.take(rows), shuffled.take(scored)

    @cached_property
    def _source_groups(self) -> list[np.ndarray]:
        return [row_groups(source.x)[0] for source in self.task.sources]

    def _set_test_aside(self, target: Domain, test: Domain | None) -> tuple[np.ndarray, np.ndarray, Domain]:
        """The target rows that methods and the oracle may use, their groups, and the test set."""
        rng = np.random.default_rng(0)
        if test is not None:
            groups, test_groups = row_groups(target.x, test.x)
            rows, test_rows = np.flatnonzero(~np.isin(groups, test_groups)), np.arange(len(test))
        elif self.task.transductive:
            (groups,) = row_groups(target.x)
            rows = test_rows = rng.permutation(len(target))
        else:
            (groups,) = row_groups(target.x)
            rows, test_rows = hold_out(groups, round(TEST_FRACTION * len(groups)), rng)
        if len(np.unique(groups[rows])) < 2:
            raise InputError(f"the target {target.name!r} has fewer than 2 distinct rows outside the test set")
        return rows, groups[rows], self._encoded(test or target, test_rows)

    def _encoded(self, domain: Domain, rows: np.ndarray) -> Domain:
        return encoded(domain.take(rows), None if self.task.regression else self.task.classes)
