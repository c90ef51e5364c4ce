"""Turns an output folder into a board that can be served, read and checked without its records."""

import os
from collections.abc import Iterator
from pathlib import Path

from dabench.board.across import blocks
from dabench.board.build import Board, Table
from dabench.board.csvfile import to_csv
from dabench.board.lines import AcrossLine
from dabench.board.output import board_of, csv_files
from dabench.board.page import Extras, render_page, templates
from dabench.board.paper import FORMATS
from dabench.errors import InputError
from dabench.files import check_ownership, write_atomically
from dabench.published import facts, figures, package
from dabench.published.local import as_seen_from, private_datasets
from dabench.published.package import Details
from dabench.store import Store
from dabench.yamlfile import dump_documents

BOARDS = "leaderboards"
PAGE = "index.html"
FILES = (*package.TABLES, "grid.yaml", "leaderboard.md", "leaderboard.tex", PAGE, package.FILE)
OUR_PAGE = b'<meta name="generator" content="dabench">'
# A figure takes a fifth of a second, and nobody looks through more.
MAX_TABLES_WITH_FIGURES = 100
MAX_NAME = 100


def publish(
    folder: str | os.PathLike[str],
    out: str | os.PathLike[str] = BOARDS,
    *,
    name: str | None = None,
    all_images: bool = False,
) -> Path:
    """Write an output folder's board into `out/name`, and an index of all boards in `out`. Returns the board's folder.

    The name is by default the output folder's. Figures that show rows of a local copy, of your files or of a plugin's
    dataset are left out, unless `all_images` is set.
    """
    return publish_board(Path(folder), Path(out), name, all_images)[0]


def publish_board(folder: Path, out: Path, name: str | None, all_images: bool) -> tuple[Path, Board]:
    store, boards = Store(folder.expanduser()), out.expanduser()
    manifest = store.manifest()
    target = boards / _checked(store.folder.resolve().name if name is None else name)
    _check_ownership(boards, target)
    board = board_of(store, manifest)
    if missing := next((line for table in board.tables for line in table.ranked if line.status == "incomplete"), None):
        raise InputError(
            f"{folder} is not finished: {missing.method!r} on {missing.task!r}, {missing.reason}."
            " Run its grid again, or merge all its shards"
        )
    if not any(line.n for line in board.lines):
        raise InputError(f"{folder} has no run that succeeded")

    compared, details, description = blocks(board), facts.details(store, manifest), facts.description(board)
    private = private_datasets(manifest.grids, store.folder)

    def shows_rows(table: Table) -> bool:
        return all_images or not (table.leading[0].dataset in private or table.leading[0].data_origin)

    files = csv_files(board) | {
        "across-tasks.csv": to_csv(AcrossLine, [line for block in compared for line in block.lines]),
        "grid.yaml": dump_documents(as_seen_from(target, manifest.grids, store.folder)),
        "leaderboard.md": "\n".join(_markdown(board, target.name, description, details)),
        "leaderboard.tex": FORMATS["latex"].tables(board),
    }
    extras = Extras(
        title=target.name,
        files=[*files, package.FILE],
        table_figures=[
            list(figures.table_figures(table, store, shows_rows(table))) if place < MAX_TABLES_WITH_FIGURES else []
            for place, table in enumerate(board.tables)
        ],
        block_figures={
            block.number: figures.critical_difference(block)
            for block in compared
            if block.is_tested and len(block.methods) <= figures.MAX_METHODS
        },
        facts={"Board": [description], **_provenance(details)},
        has_index=True,
    )
    files[PAGE] = render_page(board, compared, extras)
    # First, so that the folder is known as ours even if the rest is never written.
    write_atomically(target / package.FILE, package.describe(target.name, description, files, details).text)
    for file, text in files.items():
        write_atomically(target / file, text)
    write_atomically(boards / PAGE, index_page(boards))
    return target, board


def index_page(boards: Path) -> str:
    packages = [(path.name, package.read_package(path)) for path in package.boards_in(boards)]
    return templates().get_template("index.html.jinja").render(title="dabench leaderboards", boards=packages)


def _checked(name: str) -> str:
    is_plain = name.isprintable() and not name.startswith(".") and not set(name) & set("/\\:")
    if not (is_plain and name.strip()) or len(name) > MAX_NAME or name == PAGE:
        raise InputError(
            f"{name!r} cannot name a board's folder. Choose a name of up to {MAX_NAME} characters, without slashes,"
            " colons or a leading dot"
        )
    return name


def _check_ownership(boards: Path, target: Path) -> None:
    """An output folder's page is dabench's too, but no index."""
    check_ownership(target, FILES, FILES if target in package.boards_in(boards) else ())
    is_index = (boards / PAGE).is_file() and OUR_PAGE in (boards / PAGE).read_bytes()
    if (boards / "leaderboard.csv").exists():
        raise InputError(f"{boards} is itself a board. Choose the folder that holds the boards")
    check_ownership(boards, [PAGE], [PAGE] * is_index)


def _provenance(details: Details) -> dict[str, list[str]]:
    return {"Hardware": details.hardware, "Software": details.software, "Data": details.data}


def _markdown(board: Board, name: str, description: str, details: Details) -> Iterator[str]:
    markdown = FORMATS["markdown"]
    yield f"# {markdown.text(name)}\n\n{markdown.text(description)}\n"
    yield "".join(f"- {fact}: {markdown.text('; '.join(values))}\n" for fact, values in _provenance(details).items())
    yield markdown.tables(board)
