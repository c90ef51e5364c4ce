"""Lines as CSV text."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from io import StringIO
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# A number, or a sign alone, is no formula.
HARMLESS = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|[+-]")


def to_csv(kind: type, lines: Iterable[Any], float_format: str = ".10g") -> str:
    columns = [column.name for column in fields(kind)]
    return table_text(columns, ([getattr(line, column) for column in columns] for line in lines), float_format)


def table_text(header: Sequence[str], rows: Iterable[Iterable[Any]], float_format: str = ".10g") -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_cell(value, float_format) for value in row] for row in rows)
    return text.getvalue()


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _cell(value: Any, float_format: str) -> Any:
    if isinstance(value, float):
        return format(value, float_format)
    return f"'{value}" if isinstance(value, str) and _is_formula(value) else value  # or a spreadsheet would run it


def _is_formula(text: str) -> bool:
    return text.lstrip(" ").startswith(FORMULA_STARTS) and not HARMLESS.fullmatch(text)
