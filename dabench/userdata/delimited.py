"""CSV and TSV files as spreadsheets save them: finds the separator and the header, and gives each cell as text."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dabench.errors import InputError

SEPARATORS = ",;\t|"
# The header must be among the first rows and characters.
HEAD_ROWS = 100
HEAD_CHARACTERS = 4_000_000
UNNAMED = "unnamed first column"
TOTALS = re.compile(r"((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|mean|average)\W*", re.IGNORECASE)
NOT_UTF8 = 'it is not UTF-8 text. Save it as "CSV UTF-8"'


class Cells(NamedTuple):
    columns: dict[str, Any]
    """Arrays of trimmed text, under the names as the header spells them."""
    separator: str


class _Header(NamedTuple):
    names: list[str]
    separator: str
    lines: int
    """Up to and with the header."""
    width: int
    """Of the rows below."""


def column_key(name: str) -> str:
    """The form in which column names are compared."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def check_distinct(names: Collection[str]) -> None:
    for key, count in Counter(map(column_key, names)).most_common(1):
        if count > 1:
            alike = " and ".join(repr(name) for name in names if column_key(name) == key)
            raise InputError(f"the columns {alike} have one name. Rename or remove one")


def read_cells(path: Path, expected: Collection[str]) -> Cells:
    """The header is the row that holds most of the `expected` names. Empty rows and unnamed empty columns go."""
    try:
        with path.open(encoding="utf-8", newline="") as file:
            lines = list(StringIO(file.read(HEAD_CHARACTERS), newline=""))
    except UnicodeDecodeError:
        raise InputError(NOT_UTF8) from None
    header = _find_header(lines, set(map(column_key, expected)))
    names = header.names + [""] * (header.width - len(header.names))
    columns = _read_rows(path, len("".join(lines[: header.lines]).encode()), header)
    kept = [(name, column) for name, column in zip(names, columns, strict=False) if name or _any(_filled(column))]
    if unnamed := next((column for name, column in kept[1:] if not name), None):
        raise InputError(
            f"a column that holds {unnamed.filter(_filled(unnamed))[0].as_py()!r} has no name in the header."
            " Name it, or put quotes around the values that hold the separator"
        )
    check_distinct([name for name, _ in kept])
    named = _without_spacers({name or UNNAMED: column for name, column in kept})
    _check_last_row(named)
    return Cells(named, header.separator)


def _find_header(lines: list[str], expected: set[str]) -> _Header:
    def merit(header: _Header) -> tuple[int, int, int]:
        words = sum(any(map(str.isalpha, name)) for name in header.names)
        return len(expected.intersection(map(column_key, header.names))), words if expected else 0, -header.lines

    headers = [header for separator in SEPARATORS for header in _possible_headers(lines, separator)]
    if not headers:
        raise InputError("it is empty")
    if merit(best := max(headers, key=merit))[0]:
        return best
    if "\0" in lines[0]:
        raise InputError(NOT_UTF8)
    return max(headers, key=lambda header: (sum(map(bool, header.names)), -header.lines))


def _possible_headers(lines: list[str], separator: str) -> Iterator[_Header]:
    reader = csv.reader([line.removeprefix("\ufeff") for line in lines], delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in islice(reader, HEAD_ROWS):
            if any(cells := [cell.strip() for cell in row]):
                rows.append((cells, reader.line_num))
    except csv.Error:  # a huge field, as under the wrong separator
        pass
    for place, (cells, line) in enumerate(rows):
        named = max(number for number, cell in enumerate(cells, 1) if cell)
        widths = Counter(len(below) for below, _ in rows[place + 1 :]) or Counter([named])
        yield _Header(cells, separator, line, max(named, widths.most_common(1)[0][0]))


def _read_rows(path: Path, offset: int, header: _Header) -> list[Any]:
    faults = []

    def on_ragged(row: Any) -> str:
        if not row.text.strip(f' \t"{header.separator}'):
            return "skip"
        faults.append(f"the row {row.text[:80]!r} has {row.actual_columns} fields, and not {header.width}")
        return "error"

    if offset >= path.stat().st_size:
        raise InputError("it has no rows below its header")
    names = list(map(str, range(header.width)))
    with pa.OSFile(str(path)) as file:
        file.seek(offset)
        try:
            table = pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(column_names=names, block_size=16 << 20, use_threads=False),
                pyarrow.csv.ParseOptions(
                    delimiter=header.separator, newlines_in_values=True, invalid_row_handler=on_ragged
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
        except pa.ArrowInvalid as error:
            raise InputError(faults[0] if faults else NOT_UTF8 if "UTF8" in str(error) else str(error)) from None
    columns = table.columns
    del table  # so that each column is freed as it is trimmed
    for place in range(len(columns)):
        columns[place] = _trimmed(columns[place], header)
    return columns


def _trimmed(column: Any, header: _Header) -> Any:
    if _any(has_break := pc.match_substring(column, "\n")):
        broken = column.filter(has_break)
        swallowed = broken.filter(pc.greater_equal(pc.count_substring(broken, header.separator), header.width - 1))
        for text in swallowed.to_pylist():
            if any(line.count(header.separator) == header.width - 1 > 1 for line in text.splitlines()[1:]):
                raise InputError(f"a quote before {text[:40]!r} is not closed, and takes in the rows after it")
    if _any(pc.starts_with(column, ' "')):  # after a space, quotes do not count as such
        column = pc.replace_substring_regex(column, r'^ +"(.*)"$', r"\1")
    return pc.utf8_trim_whitespace(column)


def _without_spacers(columns: dict[str, Any]) -> dict[str, Any]:
    """Empty rows, and the header where joined files repeat it."""
    is_filled = reduce(pc.or_, map(_filled, columns.values()))
    differs = [pc.invert(pc.ends_with(column, name)) for name, column in columns.items() if name != UNNAMED]
    is_data = pc.and_(is_filled, reduce(pc.or_, differs)) if differs[1:] else is_filled
    if not _any(is_data):
        raise InputError("it has no rows below its header")
    if _any(pc.invert(is_data)):
        for name in columns:
            columns[name] = columns[name].filter(is_data)
    return columns


def _check_last_row(columns: dict[str, Any]) -> None:
    (column, first), *others = ((column, cell) for column in columns.values() if (cell := column[-1].as_py()))
    is_remark = not others and " " in first and len(columns) > 2
    if (is_remark or TOTALS.fullmatch(first)) and pc.sum(pc.equal(column, first)).as_py() == 1:
        raise InputError(f"its last row, {first[:80]!r}, looks like a total or a remark and not like data. Remove it")


def _filled(column: Any) -> Any:
    return pc.not_equal(column, "")


def _any(mask: Any) -> bool:
    return bool(pc.any(mask).as_py())
