"""The multitask, distillation and few-shot tracks through the planner, the records and the board."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import dabench
from dabench import InputError
from dabench.grid import read_grid
from dabench.registry import Registry
from dabench.yamlfile import read_documents
from helpers import record_times

TRACKS = ["multitask", "distillation", "fewshot"]
RELATED = {"track": "multitask", "recipe": {"name": "plain", "steps": 3}, "seeds": 2, "tasks": ["related-tasks"]}
GAUSSIANS = RELATED | {"track": "distillation", "methods": ["student-only"]}


pytestmark = pytest.mark.usefixtures("in_process")


def weighted(weighting):
    return RELATED | {"methods": [{"name": "hard-sharing", "params": {"weighting": weighting}}]}


def taught_by(teacher):
    return GAUSSIANS | {"tasks": [{"dataset": "privileged-gaussians", "teacher": teacher}]}


@pytest.mark.parametrize("track", TRACKS)
def test_a_shortened_quick_grid_gives_a_board_that_can_be_rebuilt_and_resumed(track):
    shorter = {"distillation": {"teacher": {"steps": 2}}, "fewshot": {"episodes": 4}}.get(track, {})
    grids = [
        grid | {"recipe": {"name": "plain", "steps": 2}, "seeds": 1, "tasks": [grid["tasks"][0] | shorter]}
        for grid in read_documents(read_grid(f"{track}-quick", Registry()).path)
    ]
    board = dabench.run(grids, "out", quiet=True)
    assert set(board.track) == {track}
    assert set(board.status) == {"ok"}
    leading = board[board.metric.isin(["accuracy", "score"])]
    assert leading.gain.notna().all()
    assert list(leading["rank"].isna()) == list(leading.method == "teacher")
    assert list(board.warning != "") == list(board.method == "maml-transductive")
    pd.testing.assert_frame_equal(dabench.leaderboard("out"), board)
    assert dabench.run("out/grid.yaml", "out", dry_run=True).new.sum() == 0


def test_planning_imports_no_torch():
    script = """
import sys, dabench.registry, dabench.source
for kind in ("track", "dataset"):
    for spec in dabench.registry.Registry().usable(kind):
        dabench.source.load(spec.target)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_weightings_and_their_params_are_searched_on_validation():
    grid = weighted(["Equal", "equal", {"NAME": "gradnorm", "alpha": [0, 1.5]}]) | {"selection": "Validation"}
    board = dabench.run(grid, "out", quiet=True)
    assert set(board.selection) == {"validation"}
    assert "relative_gain" not in set(board.metric)  # there is no baseline
    runs = pd.read_csv("out/runs.csv").query("metric == 'score'")
    assert (runs.params.nunique(), len(runs), runs.selected_by.notna().sum()) == (3, 6, 2)
    assert dabench.run("out/grid.yaml", "out", dry_run=True).cached.sum() == 6


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (weighted("mdga"), "weighting: unknown weighting 'mdga'. Did you mean 'mgda'"),
        (weighted({"name": "dwa", "windw": 3}), "Did you mean 'window'"),
        (weighted({"window": 3}), "needs one 'name' key"),
        (weighted({"name": "fixed", "weights": {"sign": -1}}), "'weights' cannot be -1"),
        (weighted("equal") | {"selection": "dev"}, "Choose from: validation"),
        (RELATED | {"methods": ["dann"]}, "for the adaptation track, not multitask"),
        (taught_by({"stepz": 3}), "teacher: recipe 'plain': unknown param 'stepz'"),
        (taught_by("linear"), "'linear' cannot serve, since this needs network"),
        (taught_by({"backbone": "convnet"}), "needs images"),
    ],
)
def test_a_slip_is_refused_before_any_run(grid, message):
    with pytest.raises(InputError, match=message):
        dabench.run(grid, "out")
    assert not Path("out").exists()


def test_a_weight_for_a_subtask_that_the_task_lacks_is_not_ignored():
    board = dabench.run(weighted({"name": "fixed", "weights": {"sine": 2}}), quiet=True)
    assert set(board.reason) == {"hard-sharing needs the subtask sine"}


def test_a_strangers_weighting_composes_and_editing_it_reruns_only_its_runs(install):
    hooks = """
from dabench import Spec, hookimpl
@hookimpl
def dabench_weightings():
    return [Spec("worst", "mine.worst:Worst", track="multitask")]
"""
    source = """
from dabench import LossWeighting
class Worst(LossWeighting):
    def total(self, losses):
        return losses.max()
"""
    folder = install("mine", __init__=hooks, worst=source)
    grid = weighted(["equal", "worst"])
    assert set(dabench.run(grid, "out", quiet=True).status) == {"ok"}
    assert len(record_times("out")) == 4
    (folder / "worst.py").write_text(source.replace("max()", "amax(0)"))
    assert dabench.run(grid, "out", dry_run=True)[["new", "cached"]].sum().tolist() == [2, 2]


@pytest.mark.parametrize(
    ("track", "task", "methods"),
    [
        ("multitask", {"dataset": "related-tasks"}, ["mtan", {"name": "mmoe", "params": {"weighting": "mgda"}}]),
        ("distillation", {"dataset": "privileged-gaussians", "teacher": {"steps": 2}}, ["fitnet", "dkd"]),
        ("fewshot", {"dataset": "scribbles", "episodes": 2}, ["relation", "maml", "anil", "reptile"]),
    ],
)
def test_training_in_bf16(track, task, methods):
    recipe = {"name": "plain", "steps": 3, "batch_size": 16, "precision": "bf16"}
    board = dabench.run({"track": track, "recipe": recipe, "seeds": 1, "tasks": task, "methods": methods}, quiet=True)
    assert set(board.reason) == {""}


@pytest.mark.parametrize(
    ("track", "task", "method"),
    [
        ("multitask", {"dataset": "multi-mnist", "digits": "fonts", "subtasks": ["left", "sum"]}, "single-task"),
        ("multitask", {"dataset": "digit-domains", "domains": ["fonts", "handwritten"], "rows": 200}, "mtan"),
        ("distillation", {"dataset": "digit-compression", "digits": "fonts", "teacher": {"steps": 30}}, "fitnet"),
        (
            "distillation",
            {"dataset": "paired-digits", "student": "fonts", "other": "handwritten", "teacher": {"steps": 30}},
            "hinton",
        ),
    ],
)
def test_the_digit_tasks_can_be_learnt(track, task, method):
    grid = {"track": track, "recipe": {"name": "plain", "steps": 40}, "seeds": 1, "tasks": task, "methods": method}
    board = dabench.run(grid, quiet=True)
    assert board[board.metric.isin(["accuracy", "score"])]["mean"].item() > 0.5
