"""`dabench run`."""

import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dabench.cli.options import Devices, Jobs, Plugins, key_and_value, option
from dabench.errors import BoardDiffersError, InputError

if TYPE_CHECKING:
    from dabench.jobs import Job


def run(
    grids: Annotated[
        list[str],
        typer.Argument(metavar="GRID...", help="A built-in grid's name, a YAML file, or a published board's folder."),
    ],
    out: Annotated[Path | None, option("DIR", "The output folder. [default: results/GRID]")] = None,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="NAME", help="Add a method. On a published board, only it runs."),
    ] = None,
    plugins: Plugins = None,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Where a published board's data or code differ, run its methods too.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what is new, cached or skipped.")] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Do one run in this process, for a debugger: the one that failed, or yours.")
    ] = False,
    jobs: Jobs = None,
    devices: Devices = "auto",
    runs_per_gpu: Annotated[int | None, option("N", "[default: up to 4]")] = None,
    timeout: Annotated[float | None, option("SECONDS", "Stop a run that takes longer.")] = None,
    checkpoint_every: Annotated[float | None, option("SECONDS", "[default: 30]")] = None,
    log: Annotated[str | None, option("KIND", "Keep training curves: csv or tensorboard.")] = None,
    engine: Annotated[str, option("NAME", "local, ray or slurm.")] = "local",
    address: Annotated[str | None, option("HOST:PORT", "The Ray cluster to join. [default: start one]")] = None,
    slurm: Annotated[list[str] | None, option("KEY=VALUE", "An option of sbatch. May be repeated.")] = None,
    shard: Annotated[str | None, option("I/N", "Run only the Ith of N parts of the grid.")] = None,
) -> None:
    """Run what a grid still lacks, and write its leaderboard."""
    from dabench.api import prepare, start_engine
    from dabench.cli.tables import show_preview
    from dabench.debugging import debug_run
    from dabench.engines.options import EngineOptions

    for_sbatch = dict(key_and_value(text, "--slurm") for text in slurm or ())
    options = EngineOptions(jobs, devices, runs_per_gpu, timeout, checkpoint_every, log, address, for_sbatch)

    def work(rerun: bool) -> bool:
        """Whether a run failed."""
        started = start_engine(engine, options, debug)
        with prepare(grids, out, started, plugins or (), methods or (), rerun, shard, dry_run or debug) as prepared:
            if dry_run:
                for job in prepared:
                    show_preview(job.preview(), job.store.folder)
            elif debug:
                for score in debug_run(prepared[0]):
                    print(f"{score.metric}: {score.value:.4g}")
            else:
                return sum(map(_execute, prepared)) > 0
        return False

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


def _execute(job: "Job") -> bool:
    from dabench.cli.tables import show_board

    try:
        board = job.execute()
    except (KeyboardInterrupt, OSError):
        print("Stopped. Finished runs are kept, and the same command resumes.", file=sys.stderr)
        raise
    if job.shard:
        print(f"Wrote {len(job.runs)} runs to {job.store.folder}. Merge the shards with: dabench leaderboard DIR...")
    else:
        show_board(board, job.store.folder)
    return job.has_failed(board)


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
