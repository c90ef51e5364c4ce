"""One run in the foreground."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

from dabench import runner
from dabench.engines.foreground import ForegroundEngine
from dabench.errors import InputError
from dabench.jobs import Job
from dabench.planner import Plan
from dabench.registry import Registry
from dabench.rows import Manifest, Row
from dabench.runs import Run
from dabench.store import MANIFEST, Store


@dataclass(frozen=True)
class ScoreLine:
    metric: str
    value: float


def debug_run(job: Job, quiet: bool = False) -> list[ScoreLine]:
    """Without the stage cache, so that no breakpoint is passed over."""
    assert isinstance(job.engine, ForegroundEngine)
    run, device = _likeliest_culprit(job.plan, job.store), job.engine.device
    if not quiet:
        print(f"Running {run}, with {run.method.params or 'no params'}", file=sys.stderr)
    record = runner.attempt(run, runner.Assignment(caches_stages=False, devices=(device,)), lambda fraction: None)
    return [ScoreLine(*score) for score in record.scores.items()]


def _likeliest_culprit(plan: Plan, store: Store) -> Run:
    """The first that failed last time, even if it was edited since. Or else the user's own, and then a new one."""
    earlier = store.manifest() if (store.folder / MANIFEST).exists() else Manifest(grids=[], rows=[])
    failed = {
        (row.key, place)
        for row in earlier.rows
        for place, run_id in _places(row)
        if (record := store.record(run_id)) and record.status != "ok"
    }
    runs = {run.id: run for run in plan.runs}
    built_in = {claim.spec.target for claim in Registry().claims("method") if claim.is_built_in}
    ranked = [
        (
            (
                (row.key, place) not in failed,
                run.method.target in built_in,
                bool(store.record(run_id)),
                row.is_baseline,
            ),
            run,
        )
        for row in plan.manifest.rows
        for place, run_id in _places(row)
        if (run := runs.get(run_id))
    ]
    if not ranked:
        raise InputError("there is no run to debug: every method is skipped")
    return min(ranked, key=lambda each: each[0])[1]


def _places(row: Row) -> Iterator[tuple[tuple[int, int], str]]:
    """Each run's seed and candidate, and its id."""
    return (((seed, number), run_id) for seed, ids in row.runs.items() for number, run_id in enumerate(ids))
