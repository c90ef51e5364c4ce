"""`dabench run`."""

import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from dabench.cli.options import Jobs, Plugins
from dabench.errors import BoardDiffersError, InputError


def run(
    grids: Annotated[
        list[str],
        typer.Argument(metavar="GRID...", help="A built-in grid's name, a YAML file, or a published board's folder."),
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The output folder. [default: results/GRID]")] = None,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="NAME", help="Add a method. On a published board, only it runs."),
    ] = None,
    plugins: Plugins = None,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Where a published board's data or code differ, run its methods too.")
    ] = False,
    jobs: Jobs = None,
    devices: Annotated[str, typer.Option(help="auto, cpu, cuda, or GPU numbers such as 0,1.")] = "auto",
    engine: Annotated[str, typer.Option(help="Where runs execute.")] = "local",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what is new, cached or skipped.")] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Do one run in this process, for a debugger: the one that failed, or yours.")
    ] = False,
) -> None:
    """Run what a grid still lacks, and write its leaderboard."""
    from dabench.api import prepare
    from dabench.cli.tables import show_board, show_preview
    from dabench.debugging import debug_run
    from dabench.engines import create_engine
    from dabench.engines.foreground import ForegroundEngine

    def work(rerun: bool) -> bool:
        """Whether a run failed."""
        started = ForegroundEngine(devices=devices) if debug else create_engine(engine, jobs, devices)
        failed = False
        with prepare(grids, out, started, plugins or (), methods or (), rerun) as prepared:
            for job in prepared:
                if dry_run:
                    show_preview(job.preview(), job.store.folder)
                elif isinstance(started, ForegroundEngine):
                    for score in debug_run(job.plan, job.store, started.device):
                        print(f"{score.metric}: {score.value:.4g}")
                    break
                else:
                    try:
                        board = job.execute()
                    except KeyboardInterrupt:
                        print("Stopped. Finished runs are kept, and the same command resumes.", file=sys.stderr)
                        raise
                    show_board(board, job.store.folder)
                    failed |= board.has_failures
        return failed

    try:
        failed = work(rerun)
    except BoardDiffersError as error:
        if not (sys.stdin.isatty() and typer.confirm(f"{error.args[0]}\nRun its other methods here too?", err=True)):
            raise
        failed = work(rerun=True)
    except Exception as error:
        if not debug or isinstance(cause := _root_cause(error), InputError):
            raise
        _post_mortem(cause)
        failed = True
    raise typer.Exit(int(failed))


def _root_cause(error: BaseException) -> BaseException:
    """What a plugin raised before any run is reported as bad input."""
    return _root_cause(error.__cause__) if isinstance(error, InputError) and error.__cause__ else error


def _post_mortem(error: BaseException) -> None:
    import bdb
    import pdb

    if not isinstance(error, bdb.BdbQuit):
        traceback.print_exception(error)
        if sys.stdin.isatty():
            pdb.post_mortem(error.__traceback__)
