"""Writes the board's files."""

from collections.abc import Collection, Iterator
from pathlib import Path

from threadpoolctl import threadpool_limits

from dabench.board import plots
from dabench.board.across import blocks
from dabench.board.build import Board, Table, build_board
from dabench.board.csvfile import to_csv
from dabench.board.lines import BoardLine, RunLine
from dabench.board.page import Extras, Figure, render_page
from dabench.board.sheets import write_sheet
from dabench.collector import without_collection
from dabench.files import write_atomically
from dabench.rows import Manifest
from dabench.store import Store
from dabench.yamlfile import dump_documents


def board_of(store: Store, manifest: Manifest) -> Board:
    with without_collection(), threadpool_limits(1):  # its products are small, and more threads would only spin
        return build_board(manifest, store.results)


def csv_files(board: Board) -> dict[str, str]:
    return {
        "leaderboard.csv": to_csv(BoardLine, board.lines),
        "runs.csv": to_csv(RunLine, board.runs, float_format=""),  # exact, so that the board can be made from it
    }


def write_board(store: Store, manifest: Manifest, inputs: Collection[Path] = ()) -> Board:
    """`inputs` are the user's grid files, which stay as they are even if they lie in the output folder."""
    with without_collection():
        board = board_of(store, manifest)
        files = csv_files(board) | {"grid.yaml": dump_documents(manifest.grids)}
        figures = [list(_written_figures(store, table)) for table in board.tables]
        files["index.html"] = render_page(board, blocks(board), Extras("dabench leaderboard", list(files), figures))
    for name, text in files.items():
        if (store.folder / name).resolve() not in inputs:
            write_atomically(store.folder / name, text)
    return board


def _written_figures(store: Store, table: Table) -> Iterator[Figure]:
    if lines := plots.on_curves(table):
        write_atomically(store.folder / plots.plot_path(lines[0]), plots.draw(lines))
        yield Figure(plots.CAPTION, plots.plot_path(lines[0]), is_wide=True)
    for sheet in table.sheets:
        write_sheet(store, sheet)
    yield from (Figure(sheet.caption, sheet.path) for sheet in table.first_sheets)
