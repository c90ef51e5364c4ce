"""How long users wait, through the command and through Python, and how that grows with the grid."""

import subprocess
import sys
import time
import tracemalloc
from shutil import rmtree

import pytest

import dabench
from helpers import lab_grid


@pytest.mark.benchmark(group="answers")
def test_importing_torch_for_comparison(benchmark):
    benchmark.pedantic(subprocess.check_call, ([sys.executable, "-c", "import torch"],), rounds=3)


@pytest.mark.benchmark(group="answers")
@pytest.mark.parametrize("command", ["--help", "list methods"])
def test_light_commands(benchmark, cli, command):
    benchmark.pedantic(cli, command.split(), rounds=5)


@pytest.mark.benchmark(group="quick")
@pytest.mark.parametrize("interface", ["command", "python"])
@pytest.mark.parametrize(
    "grid", ["quick", "multitask-quick", "distillation-quick", "fewshot-quick", "transfer-quick", "continual-quick"]
)
def test_quick_with_a_cold_cache_and_again(benchmark, cli, report, monkeypatch, tmp_path, grid, interface):
    monkeypatch.setenv("DABENCH_CACHE", str(tmp_path / "cold"))

    def run():
        return cli("run", grid) if interface == "command" else dabench.run(grid, quiet=True)

    started = time.perf_counter()
    run()
    report(f"{grid}, first time ({interface}): {time.perf_counter() - started:.1f} s")
    benchmark.pedantic(run, rounds=3)


@pytest.mark.benchmark(group="growth")
@pytest.mark.parametrize(("seeds", "rows"), [(3, 100_000), (3, 1_000_000)])
def test_cost_of_the_harness(benchmark, report, lab, seeds, rows):
    """The runs are trivial, so what is left is planning, splitting, records and the board."""
    grid = lab_grid(seeds=seeds, tasks=[{"dataset": "blobs", "rows": rows}])
    dabench.run(grid, dry_run=True)
    benchmark.pedantic(dabench.run, (grid, "out"), {"quiet": True})
    tracemalloc.start()
    board = dabench.leaderboard("out")
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    rmtree("out")
    benchmark.extra_info["board_megabytes"] = peak
    report(f"board of {2 * seeds} runs on {rows} rows: {peak:.0f} MB")
    assert set(board.status) == {"ok"}
