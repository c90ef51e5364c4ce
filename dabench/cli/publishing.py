"""`dabench publish` and `dabench verify`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dabench.cli.options import Devices, Jobs, Plugins, option


class Markup(StrEnum):
    markdown = "markdown"
    latex = "latex"


Format = Annotated[
    Markup | None, typer.Option("--format", case_sensitive=False, help="Print the board as tables for a paper.")
]


def publish(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder of `dabench run`.")],
    out: Annotated[Path, option("DIR", "The folder of all published boards.")] = Path("leaderboards"),
    name: Annotated[str | None, option("TEXT", "The board's name. [default: that of DIR]")] = None,
    all_images: Annotated[
        bool, typer.Option("--all-images", help="Also show images from local copies, your files and plugins.")
    ] = False,
    markup: Format = None,
) -> None:
    """Write a board that anyone can read and check: CSV files, tables and a page."""
    from dabench.board.paper import FORMATS
    from dabench.published.publishing import PAGE, publish_board

    target, board = publish_board(folder, out, name, all_images)
    if markup:
        print(FORMATS[markup].tables(board), end="")
    print(f"Wrote {target} and {out / PAGE}", file=sys.stderr if markup else sys.stdout)


def verify(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Published boards, or the folder of them.")],
    rerun: Annotated[int, option("N", "Also compute N runs of each board again, drawn at random.")] = 0,
    tolerance: Annotated[float | None, option("X", "By how much a rerun's score may differ. [default: 0.01]")] = None,
    plugins: Plugins = None,
    jobs: Jobs = None,
    devices: Devices = "auto",
) -> None:
    """Check a published board against its runs."""
    from dabench.published.package import boards_in, read_package
    from dabench.published.rerunning import TOLERANCE
    from dabench.published.verifying import VerifyError, verify_board

    given = [folder.expanduser() for folder in folders if folder.name != "index.html"] or folders  # as from DIR/*
    boards = [board for folder in given for board in boards_in(folder) or [folder]]
    for board in boards:
        read_package(board)  # so that a slip shows before any rerun
    has_failed, allowed = False, TOLERANCE if tolerance is None else tolerance
    for board in boards:
        try:
            lines = verify_board(board, rerun, allowed, plugins or (), jobs, devices)
        except VerifyError as error:
            print(error)
            has_failed = True
            continue
        print(f"{board}: its files have their checksums, and its figures follow from its runs")
        for line in lines:
            print(f"  {line}")
        if lines:
            exact = sum(line.is_within(0) for line in lines)
            print(f"  All {len(lines)} scores are within the tolerance of {allowed:g}, and {exact} are the same")
    raise typer.Exit(int(has_failed))
