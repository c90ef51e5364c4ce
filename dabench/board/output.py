"""Writes the board's files."""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path

from jinja2 import Template
from threadpoolctl import threadpool_limits

from dabench.board.build import Board, build_board
from dabench.board.csvfile import to_csv
from dabench.board.lines import BoardLine, RunLine
from dabench.board.plots import draw, on_curves, plot_path
from dabench.board.sheets import write_sheet
from dabench.board.summary import LEGEND, overview, summarise
from dabench.files import write_atomically
from dabench.rows import Manifest
from dabench.store import Store
from dabench.yamlfile import dump_documents


@contextmanager
def _without_collection() -> Iterator[None]:
    """A large board makes millions of objects and no cycles, and looking for some would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def write_board(store: Store, manifest: Manifest, inputs: Collection[Path] = ()) -> Board:
    """`inputs` are the user's grid files, which stay as they are even if they lie in the output folder."""
    with _without_collection(), threadpool_limits(1):  # its products are small, and more threads would only spin
        board = build_board(manifest, store.results)
    page = Template(resources.files(__package__).joinpath("page.html.jinja").read_text("utf-8"), autoescape=True)
    for name, text in {
        "leaderboard.csv": to_csv(BoardLine, board.lines),
        "runs.csv": to_csv(RunLine, board.runs, float_format=""),  # exact, so that the board can be made from it
        "grid.yaml": dump_documents(manifest.grids),
        "index.html": page.render(tables=overview(board) + summarise(board), legend=LEGEND),
    }.items():
        if (store.folder / name).resolve() not in inputs:
            write_atomically(store.folder / name, text)
    for table in board.tables:
        for sheet in table.sheets:
            write_sheet(store, sheet)
        if lines := [line for line in on_curves(table.others) if line.selection == table.criteria[line.method]]:
            write_atomically(store.folder / plot_path(lines[0]), draw(lines))
    return board
