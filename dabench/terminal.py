"""The look that all printed output shares."""

from collections.abc import Container, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table


def new_console(file: TextIO | None = None) -> Console:
    """No markup or emoji codes: names come from users and must stay text."""
    console = Console(file=file, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200  # a log or a pipe should not get wrapped cells
    return console


def new_table(headers: Sequence[str], numeric: Container[int] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, header in enumerate(headers):
        table.add_column(header, justify="right" if position in numeric else "left", overflow="fold")
    return table
