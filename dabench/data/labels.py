"""Labels as users give them, and as methods get them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dabench.data.domain import Domain
from dabench.errors import InputError


def check_labelled(domains: Sequence[Domain], regression: bool) -> None:
    """Refuse gaps, and labels that are not all of one kind."""
    first = domains[0]
    for domain in domains:
        domain.check_values()
        if _is_text(domain) != _is_text(first):
            raise InputError(f"the labels of {first.name!r} and {domain.name!r} mix text with numbers")
        if regression and _is_text(domain):
            raise InputError(f"regression needs numbers, but the labels of {domain.name!r} are text")


def classes_of(train: Domain, test: Domain) -> np.ndarray:
    """The user's own label for each class number."""
    classes = np.unique(train.labels)
    if len(classes) < 2:
        raise InputError(f"classification needs 2 or more classes, but {train.name!r} has one")
    if len(unknown := np.setdiff1d(test.labels, classes)):
        raise InputError(f"the class {unknown[0].item()!r} of {test.name!r} has test rows but no training rows")
    return classes


def encoded(domain: Domain, classes: np.ndarray | None) -> Domain:
    """With each label's position in `classes` or, for regression, with floats."""
    if classes is None:
        return replace(domain, y=domain.labels.astype(np.float64))
    order = np.argsort(classes)
    return replace(domain, y=order[np.searchsorted(classes[order], domain.labels)])


def _is_text(domain: Domain) -> bool:
    return domain.labels.dtype.kind in "US"
