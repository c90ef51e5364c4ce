"""Joins the tables' columns, leaves out those that are no features, and makes one table of numbers of the rest."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dabench.data.tables import MAX_DENSE_CELLS
from dabench.errors import InputError, within
from dabench.userdata.features import (
    MIN_WIDTH,
    Feature,
    category_feature,
    is_prose,
    number_feature,
    text_feature,
)
from dabench.userdata.identifiers import SEPARATES, only_marks_the_domain, why_no_feature
from dabench.userdata.labels import Labels
from dabench.userdata.movement import Movement, movement
from dabench.userdata.numbers import first_stray
from dabench.userdata.table import Table, name_columns

# Categories and words share this many numbers for the source. It binds from about 100,000 rows on.
FLAG_CELLS = 40_000_000


@dataclass(frozen=True)
class Encoding:
    x: np.ndarray
    """All tables' rows, in single precision, with NaN for gaps."""
    columns: tuple[str, ...]
    movements: list[Movement]
    """One for each of the user's columns that is used, the farthest first."""
    left_out: dict[str, str]
    """The reason, by the column's name."""
    notes: list[str]


def encode(tables: Sequence[Table], labels: Labels, exact: Collection[str], kept: Collection[str]) -> Encoding:
    """The last table is the target. It empties their columns as it goes. `exact` and `kept` are the user's choices."""
    source, target = tables[0], tables[-1]
    names = {key: name for table in reversed(tables) for key, name in table.names.items()}
    source_rows, shared = len(labels.source), _shared_keys(tables)
    left_out = {key: "not in every table" for table in tables for key in table.columns if key not in shared}
    worded = sum(not isinstance(source.columns[key], np.ndarray) for key in shared)
    width = max(MIN_WIDTH, FLAG_CELLS // source_rows // max(1, worded))
    features: dict[str, Feature] = {}
    movements = []
    for key in shared:
        with within(f"the column {names[key]!r}"):
            column = _joined(tables, key)
            reason = "empty in the target" if _is_empty(column[source_rows:]) else ""
            if reason := reason or ("" if key in kept else why_no_feature(names[key], column[:source_rows])):
                left_out[key] = reason
                continue
            feature = _feature(names[key], column, source_rows, key in exact, width)
        if not feature.outputs:
            left_out[key] = "no value comes twice in the source"
            continue
        moved = movement(feature, source_rows, len(shared))
        separates = moved.is_clear and moved.distance >= SEPARATES and key not in kept
        if separates and only_marks_the_domain(feature, labels.source, labels.classes is None):
            left_out[key] = "alone tells the domains apart, like an identifier"
        else:
            features[key] = feature
            movements.append(moved)

    notes = [f"Left out: {name_columns(keys, names)} ({reason})" for reason, keys in _by_value(left_out).items()]
    if not features:
        raise InputError(". ".join([f"{source.name} and {target.name} have no usable column in common", *notes]))
    kinds = _by_value({key: each.kind for key, each in features.items() if each.kind != "number"})
    notes += [
        f"Read as {'words' if kind == 'text' else 'categories'}: {name_columns(keys, names)}"
        for kind, keys in kinds.items()
    ]
    movements.sort(key=lambda moved: -moved.distance)
    reasons = {names[key]: reason for key, reason in left_out.items()}
    return Encoding(*_side_by_side(list(features.values())), movements, reasons, notes)


def _shared_keys(tables: Sequence[Table]) -> list[str]:
    """Sorted, so that the order of the columns changes nothing."""
    if any(table.is_positional for table in tables) and len({len(table.names) for table in tables}) > 1:
        widths = " and ".join(f"{table.name} has {len(table.names):,}" for table in tables)
        raise InputError(f"arrays have no column names, so they need equally many columns, but {widths}")
    shared = sorted(set.intersection(*(set(table.columns) for table in tables)))
    if not shared:
        headers = "; ".join(f"{table.name} has {name_columns(table.names, table.names)}" for table in tables)
        raise InputError(f"the tables have no column in common: {headers}")
    return shared


def _joined(tables: Sequence[Table], key: str) -> Any:
    """The first source says whether it is numbers or text."""
    if len(units := {table.units.get(key) for table in tables} - {None, ""}) > 1:
        raise InputError(f"its unit is {' in one table and '.join(sorted(map(str, units)))} in another. Convert one")
    parts = [table.columns.pop(key) for table in tables]
    if isinstance(parts[0], np.ndarray):
        for table, part in zip(tables, parts, strict=True):
            if not isinstance(part, np.ndarray) and not _is_empty(parts[0]):
                raise InputError(f"in {table.name}, {first_stray(part)}")
        if all(isinstance(part, np.ndarray) for part in parts):
            return np.concatenate(parts)
    as_text = [pa.array(part, from_pandas=True) if isinstance(part, np.ndarray) else part for part in parts]
    return pa.concat_arrays([pc.cast(part, pa.string()) for part in as_text])


def _is_empty(column: Any) -> bool:
    return bool(np.isnan(column).all() if isinstance(column, np.ndarray) else column.null_count == len(column))


def _feature(name: str, column: Any, source_rows: int, exact: bool, width: int) -> Feature:
    if isinstance(column, np.ndarray):
        return number_feature(name, column, source_rows)
    if not exact and not _is_empty(column[:source_rows]) and is_prose(column[:source_rows]):
        return text_feature(name, column, source_rows, width)
    return category_feature(name, column, source_rows, exact, width)


def _side_by_side(features: Sequence[Feature]) -> tuple[np.ndarray, tuple[str, ...]]:
    columns = [output for feature in features for output in feature.outputs]
    if (cells := len(features[0].x) * len(columns)) > MAX_DENSE_CELLS:
        raise InputError(f"the tables come to {cells:,} numbers, more than the limit of {MAX_DENSE_CELLS:,}")
    return np.hstack([feature.x for feature in features], dtype=np.float32), tuple(columns)


def _by_value(mapping: dict[str, Any]) -> dict[Any, list[str]]:
    groups = defaultdict(list)
    for key, value in sorted(mapping.items()):
        groups[value].append(key)
    return groups
