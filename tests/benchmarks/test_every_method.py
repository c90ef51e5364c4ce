"""Every built-in method and every command on a board, at one size and at about ten times that.

A method's peer is its track's baseline in the same grid. No default was tuned on these tasks.
"""

import time

import pytest

import dabench
from dabench.registry import Registry
from helpers import lab_grid, methods_of, write_grid

NETWORK = {"name": "plain", "steps": 50}
TABLE = {"dataset": "generalised-target-shift", "columns": 15, "classes": 4, "target_labels": 40}
DIGITS = ("usps", "mnist")
TEACHING = {"dataset": "low-resolution-digits", "teacher": {"steps": 50}}
EPISODES = {"dataset": "omniglot", "ways": 6, "shots": 2}
PROBING = {"dataset": "digit-transfer", "source": "svhn", "labels": 5, "fine_tuning_steps": 20}
ROTATED = [{"dataset": "digits", "source": each, "target": f"{each}-rotated-20"} for each in DIGITS]
SIZES = {
    "tables": ("adaptation", "linear", [TABLE | {"rows": rows} for rows in (4000, 40_000)]),
    "images": ("adaptation", NETWORK, ROTATED),
    "multitask": ("multitask", NETWORK, [{"dataset": "multi-mnist", "digits": each} for each in DIGITS]),
    "distillation": ("distillation", NETWORK, [TEACHING | {"rows": rows} for rows in (2000, 20_000)]),
    "fewshot": ("fewshot", NETWORK | {"steps": 20}, [EPISODES | {"episodes": count} for count in (30, 300)]),
    "transfer": ("transfer", NETWORK, [PROBING | {"target": each} for each in DIGITS]),
    "continual": ("continual", NETWORK, [{"dataset": "permuted-mnist", "digits": each} for each in DIGITS]),
    "online": ("online", "linear", [{"dataset": "drifting-plane", "rows": rows} for rows in (3000, 30_000)]),
}


def entries(kind, track):
    """On images, only the methods that need a network. The others' own work is on tables of features."""
    specs = methods_of(track).values()
    if kind == "images":
        specs = [spec for spec in specs if "network" in spec.needs or spec.name == "source-only"]
    found = [spec.name for spec in specs if not spec.requires]
    if track == "multitask":
        named = [spec.name for spec in Registry().usable("weighting") if spec.name not in ("equal", "fixed")]
        found += [{"name": "hard-sharing", "label": name, "params": {"weighting": name}} for name in named]
    return found


@pytest.fixture(params=["command", "python"])
def call(request, cli):
    def in_python(command, *arguments):
        return getattr(dabench, command)(*arguments, **{"quiet": True} if command == "run" else {})

    return cli if request.param == "command" else in_python


@pytest.mark.benchmark(group="every method")
@pytest.mark.parametrize("kind", SIZES)
def test_methods(benchmark, report, real_data, monkeypatch, tmp_path, call, kind):
    monkeypatch.setenv("DABENCH_CACHE", str(tmp_path / "cold"))
    track, recipe, tasks = SIZES[kind]
    grid = {"track": track, "recipe": recipe, "seeds": 1, "tasks": tasks, "methods": entries(kind, track)}
    benchmark.pedantic(call, ("run", write_grid(grid)))
    board = dabench.leaderboard("results/lab").query("status != 'skipped'")
    assert set(board.status) == {"ok"}
    seconds = board.pivot_table("seconds", "method", "task")
    small, large = (seconds[task] for task in seconds.sum().sort_values().index)
    baseline = large[board.query("role == 'baseline'").method.iloc[0]]
    report(f"{kind}: seconds on the small and the large task, and the latter over the baseline's")
    for method in large.sort_values().index:
        report(f"  {method:22}{small[method]:7.2f}{large[method]:7.2f}{large[method] / baseline:7.1f}")


@pytest.mark.benchmark(group="commands on a board")
@pytest.mark.parametrize("tasks", [3, 30])
def test_commands(benchmark, report, request, lab, call, tasks):
    """Each task has 10 methods and 5 seeds."""
    methods = [{"name": "recentre", "label": f"m{each}", "params": {"amount": each / 9}} for each in range(9)]
    blobs = [{"dataset": "blobs", "shift": 1 + each / 30} for each in range(tasks)]
    grid = write_grid(lab_grid("source-only", *methods, tasks=blobs, seeds=5))
    benchmark.pedantic(call, ("run", grid))
    times = []
    for command in (
        ("run", grid),
        ("leaderboard", "results/lab"),
        ("publish", "results/lab"),
        ("verify", "leaderboards/lab"),
    ):
        started = time.perf_counter()
        call(*command)
        times.append(f"{command[0]} {time.perf_counter() - started:.1f} s")
    report(f"{50 * tasks} finished runs ({request.node.callspec.id}): {', '.join(times)}")
