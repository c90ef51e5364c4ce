"""Finds the columns that only say which row or which file this is. They would ruin any weights."""

import re
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.special import chdtrc

from dabench.names import hyphenated
from dabench.userdata.delimited import UNNAMED
from dabench.userdata.features import Feature, is_prose

# Fewer rows may all differ, or stand apart, by chance.
MIN_ROWS = 20
# A column that alone puts this share of the rows into the right domain separates them.
SEPARATES = 0.9
ID_NAME = re.compile(rf"(^|\W)(id|uuid|index|idx|key|no|nr|row|serial|unnamed\W+0|{UNNAMED})$|^id\W")
TIME_NAME = re.compile(r"date|timestamp|datum")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = rf"\d{{4}}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|(\d\d?\.?[- ]?)?{MONTH}[- ](\d\d?,? )?\d{{2,4}}"
DATE = rf"(?i)^(\w+,? )?({DAY})([T ,].*\d:\d\d.*)?$|^\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?$"


def why_no_feature(name: str, source: Any) -> str:
    """From a column's source rows alone. Nothing, if it is a feature."""
    if isinstance(source, np.ndarray):
        values = source[~np.isnan(source)]
        if not len(values) or (len(values) == len(source) and values.min() == values.max()):
            return "constant in the source"
        is_dense = len(values) >= MIN_ROWS and np.ptp(values) < 2 * len(values)
        return "an identifier" if (is_dense or _is_named(name, ID_NAME)) and _is_serial(values) else ""
    distinct = pc.unique(text := source.drop_null())
    if len(distinct) + bool(source.null_count) < 2:
        return "constant in the source"
    if pc.mean(pc.match_substring_regex(distinct[:1000], DATE)).as_py() > 0.9:
        return "dates or times"
    return "an identifier" if len(distinct) > 0.9 * len(text) and not is_prose(text) else ""


def only_marks_the_domain(feature: Feature, labels: np.ndarray, regression: bool) -> bool:
    """For a column that separates the domains. A measurement that predicts the label is a real shift, and stays."""
    if feature.kind != "number":
        return True  # the source says nothing about the target's values
    values = feature.x[: len(labels), 0]
    known = ~np.isnan(values) & ~np.isnan(labels)
    values, labels = values[known], labels[known]
    if _is_named(feature.name, ID_NAME) or _is_named(feature.name, TIME_NAME):
        return True
    is_counted = not (values % 1).any() and (np.diff(values) >= 0).all() and len(np.unique(values)) > len(values) / 2
    return bool(is_counted) or not _are_related(_bins(values), _bins(labels) if regression else labels.astype(int))


def _is_serial(values: np.ndarray) -> bool:
    return not (values % 1).any() and len(np.unique(values)) >= 0.99 * len(values)


def _is_named(name: str, pattern: re.Pattern[str]) -> bool:
    return any(pattern.search(spelling) for spelling in (hyphenated(name), name.lower()))


def _bins(values: np.ndarray) -> np.ndarray:
    count = int(np.clip(len(values) // 30, 2, 8))
    return np.searchsorted(np.quantile(values, np.arange(1, count) / count), values) if len(values) else values


def _are_related(first: np.ndarray, second: np.ndarray) -> bool:
    """By Pearson's chi-squared test. With too few rows to tell, they may be."""
    if len(first) < MIN_ROWS:
        return True
    first, second = (np.unique(each, return_inverse=True)[1] for each in (first, second))
    table = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(table, (first, second), 1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(first)
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    return not freedom or bool(chdtrc(freedom, ((table - expected) ** 2 / expected).sum()) < 0.01)
