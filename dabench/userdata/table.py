"""A user's table, from any format, as columns of numbers or of text."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dabench.errors import InputError, within
from dabench.userdata.delimited import check_distinct, column_key, read_cells
from dabench.userdata.numbers import Mark, Written, as_numbers

MAX_COLUMNS = 20_000
MAX_BYTES = 8_000_000_000
GAPS = ("na", "n/a", "n.a.", "nan", "null", "<na>", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?")
# Beside words these may be meant, as in the classes + and -.
GAPS_AMONG_NUMBERS = ("none", "-", "--", "\N{EN DASH}", ".")


@dataclass(frozen=True)
class Reading:
    """What the user said about the files. Columns are named by their keys."""

    label: str | None = None
    ignored: Collection[str] = ()
    as_text: Collection[str] = ()
    missing: Sequence[str] | None = None
    decimal: Mark | None = None


@dataclass(frozen=True)
class Table:
    name: str
    rows: int
    names: dict[str, str]
    """Each column's own spelling, by key."""
    columns: dict[str, Any]
    """By key, without the label: floats with NaN for gaps, or Arrow text with nulls."""
    labels: Any = None
    """An Arrow array of the file's own type, if it has the column."""
    units: dict[str, str] = field(default_factory=dict)
    mark: Mark | None = "point"
    """The decimal mark that the file as a whole shows, if it does."""
    is_positional: bool = False
    """Its columns have no names of their own."""
    images: np.ndarray | None = None
    files: Sequence[str] = ()
    """Of images in a folder."""

    def take(self, name: str, rows: np.ndarray) -> "Table":
        columns = {key: column.take(rows) for key, column in self.columns.items()}
        labels = None if self.labels is None else self.labels.take(rows)
        return replace(self, name=name, rows=len(rows), columns=columns, labels=labels)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it holds {size / 1e9:,.1f} GB, more than the limit of {MAX_BYTES / 1e9:.0f} GB")


def read_delimited(path: Path, reading: Reading, expected: Collection[str]) -> Table:
    cells = read_cells(path, expected)
    return from_arrow(path.name, cells.columns, reading, "point" if cells.separator == "," else None)


def from_arrow(name: str, arrays: dict[str, Any], reading: Reading, usual_mark: Mark | None = "point") -> Table:
    """It empties `arrays` as it goes, so that a large file is never held twice."""
    if len(arrays) > MAX_COLUMNS:
        raise InputError(f"it has {len(arrays):,} columns, more than the limit of {MAX_COLUMNS:,}")
    check_distinct(arrays)
    names = {column_key(title): title for title in arrays}
    if not (rows := len(next(iter(arrays.values()), ()))):
        raise InputError("it has no rows")
    labels = _decoded(arrays.pop(names[reading.label])) if reading.label in names else None
    columns, units, marks = {}, {}, set[Mark]()
    doubtful: dict[str, Written] = {}
    for key, title in names.items():
        if title not in arrays or key in reading.ignored:
            continue
        with within(f"the column {title!r}"):
            columns[key] = column = typed(_decoded(arrays.pop(title)), reading.missing, key in reading.as_text)
        if isinstance(column, Written):
            units[key] = column.unit
            marks |= column.marks if len(column.marks) == 1 else set()
            if column.doubtful:
                doubtful[key] = column
            else:
                columns[key] = column.values("point")
    mark = reading.decimal or (marks.pop() if len(marks) == 1 else None)
    for key, column in doubtful.items():
        with within(f"the column {names[key]!r}"):
            columns[key] = settled(column, mark or (usual_mark if "," not in str(column.doubtful) else None))
    return Table(name, rows, names, columns, labels, units, mark or usual_mark)


def typed(array: Any, missing: Sequence[str] | None, as_text: bool = False) -> Any:
    """Floats, text, or numbers that are still `Written`."""
    kind = array.type
    if pa.types.is_nested(kind) or pa.types.is_binary(kind):
        raise InputError(f"it holds {kind}, not numbers or text. Name it under the option `ignore`")
    if not as_text and (pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)):
        values = pc.cast(array, pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return values if missing is None else np.where(np.isin(values, _numbers_among(missing)), np.nan, values)
    text = _with_gaps(pc.utf8_trim_whitespace(pc.cast(array, pa.string())), GAPS if missing is None else missing)
    if as_text:
        return text
    return as_numbers(_with_gaps(text, GAPS_AMONG_NUMBERS) if missing is None else text) or text


def settled(column: Written, mark: Mark | None) -> np.ndarray:
    if mark is None and (cell := column.doubtful):
        raise InputError(
            f"{cell!r} may have a decimal mark or a thousands separator, and nothing in the file tells which."
            " Set the option `decimal` to point or comma"
        )
    return column.values(mark or "point")


def text_keys(text: Any, exact: bool = False) -> Any:
    """The form in which words are compared. Unless `exact`, case, leading zeros and a full stop do not matter."""
    text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKD"), r"\s+", " ")
    text = pc.replace_substring_regex(text, r"^(-?\d+)[.,]0+$", r"\1")
    return text if exact else pc.replace_substring_regex(pc.utf8_lower(text), r"^0+(\d+)$|(\pL)\.$", r"\1\2")


def from_frame(name: str, frame: Any, reading: Reading) -> Table:
    check_distinct(list(map(str, frame.columns)))
    return from_arrow(name, {str(title): _from_series(series) for title, series in frame.items()}, reading)


def _from_series(series: Any) -> Any:
    """Objects may be a mixture of numbers and text."""
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        return pa.array(series.astype("string"), from_pandas=True)


def _decoded(array: Any) -> Any:
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return array.dictionary_decode() if pa.types.is_dictionary(array.type) else array


def _with_gaps(text: Any, words: Sequence[str]) -> Any:
    spellings = {spell(word) for word in words for spell in (str, str.lower, str.upper, str.title)}
    is_gap = pc.is_in(text, pa.array(sorted({"", *spellings, *["NaN"] * ("nan" in words)})))
    return pc.if_else(is_gap, None, text) if pc.any(is_gap).as_py() else text


def _numbers_among(words: Sequence[str]) -> list[float]:
    return [float(word) for word in words if word.lstrip("+-").replace(".", "", 1).isdecimal()]


def name_columns(keys: Collection[str], names: Mapping[str, str], most: int = 8) -> str:
    shown = ", ".join(names[key] for key in list(keys)[:most])
    return shown + f" and {len(keys) - most:,} more" * (len(keys) > most)
