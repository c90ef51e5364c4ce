"""Turns each column into numbers. What a column is, and its categories or words, are learnt from the source alone."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dabench.errors import InputError
from dabench.userdata.table import text_keys

MAX_CATEGORIES = 100
MAX_WORDS = 500
MIN_WIDTH = 10
# Text with more words a cell than this, and mostly distinct cells, is read word by word.
PHRASE_WORDS = 2.5


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Literal["number", "category", "text"]
    outputs: list[str]
    """The names of the columns that it becomes."""
    x: np.ndarray
    """Rows x outputs, the source's rows first. Flags are booleans, and a number's gaps are NaN."""


def number_feature(name: str, values: np.ndarray, source_rows: int) -> Feature:
    """With a flag for its gaps if the source has any."""
    if (too_large := np.abs(values) > np.finfo(np.float32).max).any():
        raise InputError(
            f"it holds {values[too_large.argmax()]}, which is too large. Correct it, or leave the cell empty"
        )
    x, is_gap = values.astype(np.float32)[:, None], np.isnan(values)
    if not is_gap[:source_rows].any():
        return Feature(name, "number", [name], x)
    return Feature(name, "number", [name, f"{name} is missing"], np.column_stack([x, is_gap]))


def is_prose(text: Any) -> bool:
    text = text.drop_null()[:10_000]
    words = pc.mean(pc.count_substring(text, " ")).as_py() + 1
    return bool(words > PHRASE_WORDS and len(pc.unique(text)) > min(MAX_CATEGORIES, len(text) / 2))


def category_feature(name: str, text: Any, source_rows: int, exact: bool, width: int) -> Feature:
    """A flag for each of the commonest values. A gap is a value; rare and new values have no flag."""
    encoded = pc.dictionary_encode(text.fill_null(""))
    keys = text_keys(encoded.dictionary, exact).take(encoded.indices)
    common = _commonest(keys[:source_rows], min(width, MAX_CATEGORIES))
    x = _flags(len(text), np.arange(len(text)), keys, common)
    return Feature(name, "category", [f"{name}={value}" for value in common.to_pylist()], x)


def text_feature(name: str, text: Any, source_rows: int, width: int) -> Feature:
    """A flag for each of the commonest words."""
    words = pc.utf8_split_whitespace(pc.replace_substring_regex(text_keys(text), r"[^\pL\pM\pN]+", " "))
    rows, flat = pc.list_parent_indices(words).to_numpy(), pc.list_flatten(words)
    ours = flat[: int(np.searchsorted(rows, source_rows))]
    common = _commonest(ours.filter(pc.not_equal(ours, "")), min(width, MAX_WORDS))
    return Feature(
        name, "text", [f"{name} has {word}" for word in common.to_pylist()], _flags(len(text), rows, flat, common)
    )


def _commonest(values: Any, most: int) -> Any:
    """Of those that occur twice or more. In alphabetical order, so that the order of the rows does not matter."""
    counts = pa.Table.from_struct_array(pc.value_counts(values))
    repeated = counts.filter(pc.greater(counts["counts"], 1))
    return (
        repeated.sort_by([("counts", "descending"), ("values", "ascending")])["values"][:most].combine_chunks().sort()
    )


def _flags(height: int, rows: np.ndarray, values: Any, known: Any) -> np.ndarray:
    places = pc.index_in(values, known).fill_null(-1).to_numpy()
    x = np.zeros((height, len(known)), bool)
    x[rows[places >= 0], places[places >= 0]] = True
    return x
