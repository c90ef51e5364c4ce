"""The `dabench` command. Each subcommand imports what it needs, so that `--help` and `list` answer at once."""

import io
import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dabench import __version__
from dabench.cli import authoring, cache, comparing, data, publishing, running
from dabench.cli.options import Plugins
from dabench.errors import InputError

app = typer.Typer(
    help="Fair, fast benchmarks for domain adaptation and transfer learning. Start with: dabench run quick",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(data.app, name="data")
app.add_typer(cache.app, name="cache")


class Kind(StrEnum):
    methods = "methods"
    datasets = "datasets"
    grids = "grids"
    recipes = "recipes"
    backbones = "backbones"
    criteria = "criteria"
    weightings = "weightings"
    tracks = "tracks"


def _show_version(asked: bool) -> None:
    if asked:
        print(f"dabench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None: ...


for command in (running.run, comparing.compare, authoring.new, authoring.check, publishing.publish, publishing.verify):
    app.command()(command)


@app.command()
def leaderboard(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Output folders of `dabench run`.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="[default: DIR itself, or results/merged for several]")
    ] = None,
    markup: publishing.Format = None,
) -> None:
    """Rebuild a board from its records, or merge several."""
    from dabench.api import rebuild
    from dabench.board.paper import FORMATS
    from dabench.cli.tables import show_board

    board, folder = rebuild(folders, out)
    if markup:
        print(FORMATS[markup].tables(board), end="")
    else:
        show_board(board, folder)
    raise typer.Exit(int(board.has_failures))


@app.command("list")
def list_plugins(
    kind: Annotated[Kind, typer.Argument(case_sensitive=False)],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    plugins: Plugins = None,
) -> None:
    """List the installed plugins of one kind."""
    from dabench.cli.listing import show_plugins

    show_plugins(kind, as_json, plugins or ())


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop is as orderly as Ctrl-C
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console without ★ still gets its board
    try:
        app()
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
