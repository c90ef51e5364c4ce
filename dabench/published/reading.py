"""A published board, read from its CSV files."""

from collections import defaultdict
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from dabench.board.csvfile import unescaped
from dabench.board.lines import AcrossLine, BoardLine, RunLine
from dabench.errors import InputError, within
from dabench.rows import RowKey
from dabench.userdata.delimited import read_cells

Line = TypeVar("Line", BoardLine, RunLine, AcrossLine)


@dataclass
class PublishedRow:
    lines: list[BoardLine] = field(default_factory=list)
    runs: list[RunLine] = field(default_factory=list)


def read_board(folder: Path) -> dict[RowKey, PublishedRow]:
    rows: dict[RowKey, PublishedRow] = defaultdict(PublishedRow)
    for line in read_lines(folder / "leaderboard.csv", BoardLine):
        rows[_key(line)].lines.append(line)
    for run in read_lines(folder / "runs.csv", RunLine):
        rows[_key(run)].runs.append(run)
    if lopsided := next((key for key, row in rows.items() if not (row.lines and row.runs)), None):
        raise InputError(f"{folder}: only one of leaderboard.csv and runs.csv has the row {lopsided}")
    return dict(rows)


def read_lines(path: Path, kind: type[Line]) -> list[Line]:
    is_text = {column.name: column.type is str for column in fields(kind)}
    with within(str(path)):
        cells = read_cells(path, list(is_text)).columns
        columns = {name: cells[name].to_pylist() for name in is_text if name in cells}
        lines = [
            {name: unescaped(cell) if is_text[name] else cell or None for name, cell in zip(columns, row, strict=True)}
            for row in zip(*columns.values(), strict=True)
        ]
        try:
            return TypeAdapter(list[kind]).validate_python(lines)  # type: ignore[valid-type]
        except ValidationError as error:
            first = error.errors()[0]
            number, column = first["loc"][:2]
            cause = "is missing" if first["type"] == "missing" else f"holds {first['input']!r} in row {int(number) + 1}"
            raise InputError(f"the column {column!r} {cause}. Use the file as dabench wrote it") from None


def _key(line: BoardLine | RunLine) -> RowKey:
    return RowKey(line.track, line.dataset, line.task, line.recipe, line.method)
