"""Prints boards and dry runs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dabench.board import plots, sheets
from dabench.board.build import Board
from dabench.board.summary import LEGEND, overview, summarise
from dabench.jobs import PreviewLine
from dabench.terminal import new_console, new_table

console = new_console()
STYLES = {"best": "bold green", "worse": "red", "failed": "yellow", "unranked": "dim", "plain": ""}
# Nobody reads more in a terminal, and laying them out takes seconds.
MAX_ROWS = 1000
STATES = ("new", "retry", "cached", "skipped")


def show_board(board: Board, folder: Path) -> None:
    is_short = sum(len(table.leading) for table in board.tables) <= MAX_ROWS
    for summary in (summarise(board) if is_short else []) + overview(board):
        table = new_table(summary.headers, summary.numeric)
        for row in summary.rows[:MAX_ROWS]:
            table.add_row(*row.cells, style=STYLES[row.tone])
        console.print(f"\n{summary.title}", style="bold")
        console.print(table)
        for note in summary.notes:
            console.print(note, style="dim")
    console.print(f"\n{LEGEND}", style="dim")
    console.print(f"Wrote {folder / 'leaderboard.csv'}, runs.csv and index.html", soft_wrap=True)
    if any(table.sheets for table in board.tables):
        console.print(f"Generated images are in {folder / sheets.FOLDER}", soft_wrap=True)
    if any(map(plots.on_curves, board.tables)):
        console.print(f"Plots of accuracy against labels are in {folder / plots.FOLDER}", soft_wrap=True)
    if failed := next((run for run in board.runs if run.status == "failed"), None):
        console.print(
            f"A failed run's traceback is in its record, as in {folder / 'records' / failed.run_id}.json."
            " The same command with --debug runs it in the foreground.",
            soft_wrap=True,
        )


def _by_method(lines: Sequence[PreviewLine]) -> list[PreviewLine]:
    groups = defaultdict(list)
    for line in lines:
        groups[line.recipe, line.method, line.reason].append(line)
    return [replace(alike[0], task=f"{len(alike)} tasks", **_totals(alike)) for alike in groups.values()]


def _totals(lines: Sequence[PreviewLine]) -> dict[str, Any]:
    return {state: sum(getattr(line, state) for line in lines) for state in STATES}


def show_preview(lines: Sequence[PreviewLine], folder: Path) -> None:
    table = new_table(("task", "recipe", "method", *STATES, ""), numeric={3, 4, 5, 6})
    for line in lines if len(lines) <= MAX_ROWS else _by_method(lines)[:MAX_ROWS]:
        counts = (str(getattr(line, state) or "") for state in STATES)
        table.add_row(line.task, line.recipe, line.method, *counts, line.reason)
    console.print(table)
    totals = ", ".join(f"{count} {state}" for state, count in _totals(lines).items())
    console.print(f"{folder}: {totals}", soft_wrap=True)
