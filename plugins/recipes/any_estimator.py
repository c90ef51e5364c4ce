from difflib import get_close_matches
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import JsonValue

from dabench import EstimatorRecipe, InputError, Param


class AnyEstimator(EstimatorRecipe):
    """Any scikit-learn classifier or regressor."""

    estimator: str = Param(pattern=r"^\w+([.:]\w+)*$")
    """One of scikit-learn's by its name, or any other as `module.Class`."""
    options: dict[str, JsonValue] = Param({})

    @classmethod
    def example(cls, folder: Path) -> dict[str, str]:
        return {"estimator": "DecisionTreeClassifier"}

    def make_estimator(self, regression: bool) -> Any:
        from sklearn.base import is_classifier, is_regressor

        estimator = _find(self.estimator)(**self.options)
        if not (is_regressor if regression else is_classifier)(estimator):
            raise InputError(f"{self.estimator} is no {'regressor' if regression else 'classifier'}, as the task needs")
        return estimator


@cache
def _find(name: str) -> type:
    from sklearn.base import BaseEstimator
    from sklearn.utils import all_estimators

    if name.isidentifier():
        known = {title.lower(): each for title, each in all_estimators(["classifier", "regressor"])}
        if name.lower() not in known:
            hints = (f" Did you mean {known[near].__name__}?" for near in get_close_matches(name.lower(), known, n=1))
            raise InputError(f"scikit-learn has no classifier or regressor {name!r}.{''.join(hints)}")
        return known[name.lower()]
    found = resolve_name(name)
    if not (isinstance(found, type) and issubclass(found, BaseEstimator)):  # a grid file must not call just anything
        raise InputError(f"{name} is not a scikit-learn estimator class")
    return found
