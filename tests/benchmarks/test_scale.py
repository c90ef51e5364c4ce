"""Large grids and more workers, each against the same job at a smaller size."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dabench
from dabench.api import prepare
from dabench.store import Store
from helpers import InProcess, lab_grid, write_grid


def timed(*arguments):
    """Seconds, and the peak gigabytes of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "dabench", *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def large_grid(tasks, methods, seeds):
    entries = [{"name": "recentre", "label": f"m{each}", "params": {"amount": each / 10}} for each in range(1, methods)]
    tasks = [{"dataset": "blobs", "shift": 2 + each / 1000} for each in range(tasks)]
    return write_grid(lab_grid("source-only", *entries, tasks=tasks, seeds=seeds))


def fill(grid):
    """Every run gets the results of one of a few real ones, since running them all would take minutes."""
    dabench.run(lab_grid(seeds=7), "few", quiet=True)
    few = Store(Path("few"))
    records = [few.record(run_id) for run_id in sorted(few.ids())]
    with prepare([grid], "out", InProcess()) as (job,), job.store.writing(job.plan.manifest):
        Path("out/records").mkdir()
        for number, run in enumerate(job.plan.runs):
            record = records[number % len(records)].model_copy(update={"id": run.id, "run": run})
            Path(f"out/records/{run.id}.json").write_text(record.model_dump_json(indent=1))


@pytest.mark.benchmark(group="large grids")
@pytest.mark.parametrize(("tasks", "methods", "seeds"), [(10, 20, 50), (100, 20, 50), (1000, 20, 5)])
def test_planning_and_the_board(benchmark, report, lab, tasks, methods, seeds):
    grid = large_grid(tasks, methods, seeds)
    cold, planning = (timed("run", grid, "--dry-run")[0] for _ in range(2))
    fill(grid)
    seconds, gigabytes = benchmark.pedantic(timed, ("leaderboard", "out"))
    report(
        f"{tasks} tasks x {methods} methods x {seeds} seeds: planned in {cold:.1f} s and again in {planning:.1f} s,"
        f" board in {seconds:.1f} s and {gigabytes:.2f} GB"
    )


@pytest.mark.benchmark(group="workers")
def test_two_workers_against_one(benchmark, report, monkeypatch, tmp_path):
    grid = {"recipe": {"name": "plain", "steps": 600}, "seeds": 6, "tasks": "font-digits", "methods": ["dann", "mdd"]}
    timed("run", write_grid(grid), "--dry-run")
    one = timed("run", "lab.yaml", "--out", "one", "--jobs", 1)[0]
    two = benchmark.pedantic(timed, ("run", "lab.yaml", "--out", "two", "--jobs", 2))[0]
    report(f"one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast")


@pytest.mark.benchmark(group="workers")
@pytest.mark.parametrize("jobs", [1, 2])
def test_cost_of_a_trivial_run(benchmark, report, lab, jobs):
    seconds, _ = benchmark.pedantic(timed, ("run", write_grid(lab_grid(seeds=2500)), "--jobs", jobs))
    report(f"5,000 trivial runs on {jobs} worker(s): {seconds / 5:.1f} ms each, with planning and the board")
