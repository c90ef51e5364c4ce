"""The label column: classes or values, and the user's own spelling of each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dabench.errors import InputError, within
from dabench.userdata.numbers import Written
from dabench.userdata.table import Reading, Table, settled, text_keys, typed

MAX_NUMBERED_CLASSES = 20
MAX_CLASSES = 1000


@dataclass(frozen=True)
class Labels:
    """Values or class numbers, as floats with NaN for gaps."""

    source: np.ndarray
    target: np.ndarray
    classes: list[Any] | None
    """The user's own value for each number. Those that only the target has come last. None for regression."""
    notes: list[str]
    """Of the source."""
    target_notes: list[str]


def read_labels(sources: Sequence[Table], target: Table, reading: Reading, regression: bool | None) -> Labels:
    """All is decided from the source. Whatever the target's column holds can only cost its scores."""
    as_text = reading.label in reading.as_text
    columns = [_column(table, reading, as_text) for table in sources]
    is_text = not all(isinstance(column, np.ndarray) for column in columns)
    if is_text:
        columns = [_column(table, reading, as_text=True) for table in sources]
        if regression:
            raise InputError(f"regression needs numbers, but the labels hold {columns[0].drop_null()[0].as_py()!r}")
        exact = as_text or _has_letters_in_both_cases(pa.concat_arrays(columns))
        keys = text_keys(pa.concat_arrays(columns), exact)
    else:
        keys = pa.array(np.concatenate(columns), from_pandas=True)
    if keys.null_count == len(keys):
        raise InputError(f"the labels of {sources[0].name} are all missing")
    notes = [f"Left out: {keys.null_count:,} source rows without a label"] * bool(keys.null_count)

    theirs, target_notes = pa.nulls(target.rows, keys.type), []
    if target.labels is not None:
        try:
            found = _column(target, reading, is_text)
            if not is_text and not isinstance(found, np.ndarray):
                raise InputError(f"they hold {found.drop_null()[0].as_py()!r}, but the source's are numbers")
            theirs = text_keys(found, exact) if is_text else pa.array(found, from_pandas=True)
        except InputError as error:
            target_notes.append(f"The target's labels are not used: {error}")

    if not is_text and (looks_continuous(keys.drop_null().to_numpy()) if regression is None else regression):
        return Labels(_floats(keys), _floats(theirs), None, notes, target_notes)
    known = _classes(keys)
    spelt = _own_values(sources, keys, known)
    if is_text and (merged := len(pc.unique(pa.concat_arrays(columns).drop_null())) - len(known)):
        notes.append(f"{merged:,} further spellings of labels, as in another letter case, count as the usual ones")
    if theirs.null_count < len(theirs) and not pc.any(pc.is_in(theirs, known)).as_py():
        target_notes.append(f"The target's labels are not used: {theirs.drop_null()[0].as_py()!r} is no source class")
        theirs = pa.nulls(target.rows, keys.type)
    new = pc.unique(theirs.filter(pc.invert(pc.is_in(theirs, known))).drop_null())
    if len(new):
        target_notes.append(f"The target has classes that the source lacks: {', '.join(map(str, new[:5].to_pylist()))}")
    numbers = (_floats(pc.index_in(each, pa.concat_arrays([known, new]))) for each in (keys, theirs))
    return Labels(next(numbers), next(numbers), spelt + new.to_pylist(), notes, target_notes)


def looks_continuous(values: np.ndarray) -> bool:
    """Fractions, many values, or whole numbers whose counts rise to one peak and fall again, as ratings' do."""
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) <= 2 or (levels % 1).any():
        return len(levels) > 2
    is_consecutive = bool((np.diff(levels) == 1).all())
    if len(levels) > MAX_NUMBERED_CLASSES:  # classes are numbered from the start, and all are common
        return not (is_consecutive and levels[0] in (0, 1) and counts.min() >= max(5, counts.mean() / 2))
    peak = int(counts.argmax())
    is_bell = (np.diff(counts[: peak + 1]) > 0).all() and (np.diff(counts[peak:]) <= 0).all()
    is_rating = is_consecutive and len(levels) >= 5 and is_bell and max(counts[0], counts[-1]) < counts[peak] / 4
    return bool(is_rating or 2 * len(levels) > len(values))


def _column(table: Table, reading: Reading, as_text: bool) -> Any:
    with within(f"the labels of {table.name}"):
        column = typed(table.labels, reading.missing, as_text or bool(table.files))
        column = settled(column, table.mark) if isinstance(column, Written) else column
        if isinstance(column, np.ndarray) and np.isinf(column).any():
            raise InputError(f"data row {np.isinf(column).argmax() + 1:,} is infinite")
        return column


def _has_letters_in_both_cases(text: Any) -> bool:
    """Many of them are an alphabet. A few, as in y, Y and n, were typed carelessly."""
    words = set(pc.unique(text).to_pylist())
    return sum(bool(word) and len(word) == 1 and word.islower() and word.upper() in words for word in words) > 2


def _classes(keys: Any) -> Any:
    known = pc.unique(keys.drop_null()).sort()
    if len(known) < 2:
        raise InputError(f"the source has only one class, {known[0].as_py()!r}")
    if len(known) > min(MAX_CLASSES, max(2, (len(keys) - keys.null_count) / 2)):
        raise InputError(
            f"the labels have {len(known):,} different values in {len(keys):,} rows, such as {known[0].as_py()!r}:"
            f" too many for classes (at most {MAX_CLASSES:,}, with two rows each on average). Is it the right column?"
        )
    return known


def _own_values(sources: Sequence[Table], keys: Any, known: Any) -> list[Any]:
    """The commonest spelling of each class."""
    arrays = [table.labels for table in sources]
    if len({array.type for array in arrays}) > 1:
        arrays = [pc.cast(array, pa.string()) for array in arrays]
    counts = (
        pa.table({"key": keys, "own": pa.concat_arrays(arrays)}).group_by(["key", "own"]).aggregate([([], "count_all")])
    )
    rarest_first = counts.sort_by([("count_all", "ascending"), ("own", "descending")])
    own = dict(zip(rarest_first["key"].to_pylist(), rarest_first["own"].to_pylist(), strict=True))
    values = [own[key] for key in known.to_pylist()]
    is_whole = all(isinstance(value, str) and value.removeprefix("-").isdecimal() for value in values)
    return [int(value) for value in values] if is_whole and all(str(int(each)) == each for each in values) else values


def _floats(array: Any) -> np.ndarray:
    return pc.cast(array, pa.float64()).to_numpy(zero_copy_only=False)
