"""An adaptation task: its domains, and what makes them usable."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import issparse

from dabench.data.domain import Domain
from dabench.data.gaps import filled, medians
from dabench.data.labels import check_labelled
from dabench.data.tables import flat
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.names import match_name
from dabench.tracks.adaptation.columns import check_columns
from dabench.tracks.adaptation.splitting import Splits, Splitter
from dabench.tracks.base import Task

CLASSIFICATION_METRICS = ("accuracy", "balanced_accuracy")
REGRESSION_METRICS = ("rmse", "r2")


def metrics_of(regression: bool, leading: str | None) -> tuple[str, ...]:
    metrics = REGRESSION_METRICS if regression else CLASSIFICATION_METRICS
    leading = match_name(leading or metrics[0], metrics, "metric")
    return leading, *(name for name in metrics if name != leading)


def traits_of(target: Domain, regression: bool, transductive: bool = False) -> frozenset[str]:
    return target.traits | {
        "regression" if regression else "classification",
        "sparse" if issparse(target.x) else "dense",
        "transductive" if transductive else "validation",
        *["several columns"] * (target.x.shape[1:] != (1,)),
    }


class AdaptationTask(Task):
    """Learn from labelled source domains and unlabelled target rows; be scored on other target rows.

    Without `test`, a part of `target` is set aside for it, the same for every seed. A `transductive` task holds
    nothing out: methods train on all source rows, and are scored on the target rows that they adapted to.
    `true_weights` is p_target(x, y) / p_source(x, y) at each source row, up to a constant. `metric` leads the board.
    With `fill_gaps`, dense tables may hold NaN, for which each seed puts the medians of its source training rows.
    """

    def __init__(
        self,
        source: Domain | Sequence[Domain],
        target: Domain,
        test: Domain | None = None,
        *,
        regression: bool = False,
        transductive: bool = False,
        true_weights: np.ndarray | None = None,
        metric: str | None = None,
        fill_gaps: bool = False,
        data_origin: str = "",
    ) -> None:
        self.sources = (source,) if isinstance(source, Domain) else tuple(source)
        self.target, self.test, self.fill_gaps = target, test, fill_gaps
        self.regression, self.transductive, self.data_origin = regression, transductive, data_origin
        self.true_weights = None if true_weights is None else np.asarray(true_weights, dtype=np.float64)
        self.metrics = metrics_of(regression, metric)
        self._hidden = (target,) if test is None else (target, test)
        self._check()
        self._splitter = Splitter(self)

    @cached_property
    def fingerprint(self) -> str:
        domains = [domain.fingerprint for domain in self.all_domains()]
        extras = ["transductive"] * self.transductive
        if self.true_weights is not None:
            extras.append(Domain("", self.true_weights[:, None].astype(np.float32)).fingerprint)
        return digest(domains, len(self.sources), self.regression, *extras)

    @property
    def traits(self) -> frozenset[str]:
        return traits_of(self.target, self.regression, self.transductive)

    def all_domains(self) -> list[Domain]:
        return [*self.sources, *self._hidden]

    @cached_property
    def source_classes(self) -> np.ndarray:
        return np.unique(np.concatenate([source.labels for source in self.sources]))

    @cached_property
    def classes(self) -> np.ndarray:
        """The user's own label for each class number. Those that only the target has come last."""
        hidden = np.concatenate([domain.labels for domain in self._hidden])
        return np.concatenate([self.source_classes, np.setdiff1d(hidden, self.source_classes)])

    def without_gaps(self, domains: Sequence[Domain], training: Sequence[Domain]) -> list[Domain]:
        if not self.fill_gaps:
            return list(domains)
        values = medians(training)
        return [filled(domain, values) for domain in domains]

    def split(self, seed: int, target_labels: int = 0) -> Splits:
        return self._splitter.split(seed, target_labels)

    def _check(self) -> None:
        if not self.sources:
            raise InputError("a task needs at least one source domain")
        if self.transductive and self.test is not None:
            raise InputError("a transductive task is scored on its target, so it takes no test set")
        check_columns(self.sources, self._hidden)
        if self.fill_gaps and not (
            self.traits >= {"tables", "dense"} and self.sources[0].columns == self.target.columns
        ):
            raise InputError("`fill_gaps` is for dense tables with the same columns")
        check_labelled(self.without_gaps(self.all_domains(), self.sources), self.regression)
        for source in self.sources:
            if not any((flat(source.x[[row]]) != flat(source.x[[0]])).sum() for row in range(len(source))):
                raise InputError(f"the source {source.name!r} has fewer than 2 distinct rows")
        if not self.regression and len(self.source_classes) < 2:
            raise InputError(f"classification needs 2 or more classes, but {self.sources[0].name!r} has one")
        weights = self.true_weights
        if weights is not None and not (
            weights.shape == (sum(map(len, self.sources)),) and weights.min() >= 0 and 0 < weights.max() < np.inf
        ):
            raise InputError("the true weights must be one finite number a source row, not negative and not all zero")
