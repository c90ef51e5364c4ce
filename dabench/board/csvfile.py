"""Lines as CSV text."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import lru_cache
from io import StringIO
from operator import attrgetter
from typing import Any

import numpy as np

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# A number, or a sign alone, is no formula.
HARMLESS = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|[+-]")


def to_csv(kind: type, lines: Iterable[Any], float_format: str = ".10g") -> str:
    columns = [column.name for column in fields(kind)]
    return table_text(columns, map(attrgetter(*columns), lines), float_format)


def table_text(header: Sequence[str], rows: Iterable[Iterable[Any]], float_format: str = ".10g") -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    as_text: dict[type, Callable[[Any], str]] = {str: _escaped, float: f"{{:{float_format}}}".format}
    as_text[np.float64], as_text[np.str_] = as_text[float], as_text[str]
    writer.writerows(
        [as_text[kind](value) if (kind := type(value)) in as_text else value for value in row] for row in rows
    )
    return text.getvalue()


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


@lru_cache(maxsize=4096)
def _escaped(text: str) -> str:
    return f"'{text}" if _is_formula(text) else text  # or a spreadsheet would run it


def _is_formula(text: str) -> bool:
    return text.lstrip(" ").startswith(FORMULA_STARTS) and not HARMLESS.fullmatch(text)
