"""The manual's examples work as written."""

import math
import re
from pathlib import Path

import pytest

import dabench
from dabench.registry import KINDS, Registry
from dabench.tracks.adaptation.track import AdaptationTrack
from helpers import context_for, evaluate

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_example_grid_is_valid(in_process):
    Path("example.yaml").write_text(examples("grids.md", "yaml")[0])
    preview = dabench.run("example.yaml", dry_run=True)
    assert (preview.new.sum(), preview.skipped.sum()) == (3 * 3 * 7, 3 * 7)


def test_the_python_example_prints_a_board(capsys, in_process):
    exec(examples("grids.md", "python")[0], {})
    assert "dann" in capsys.readouterr().out


def test_the_weights_example_prints_an_effective_sample(capsys):
    exec(examples("weights.md", "python")[0], {})
    assert float(capsys.readouterr().out) == pytest.approx(5000 / math.exp(0.75), rel=0.2)


def test_every_built_in_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    names = [spec.name for kind in KINDS if kind != "catalogue" for spec in Registry().usable(kind)]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_the_staged_example_adapts():
    exec(examples("stages.md", "python")[0], example := {})
    task = dabench.dataset("font-digits").build()
    baseline = evaluate(task, "source-only", steps=100)
    adapted = AdaptationTrack().evaluate(task, example["Pursuit"](), (), context_for(task, steps=100))
    assert adapted.scores["accuracy"] > baseline.scores["accuracy"]


@pytest.mark.parametrize("track", ["multitask", "distillation", "fewshot"])
def test_a_tracks_example_grid_is_valid(track, in_process):
    Path("example.yaml").write_text(examples(f"{track}.md", "yaml")[0])
    preview = dabench.run("example.yaml", dry_run=True)
    assert preview.new.all()


@pytest.mark.parametrize(
    ("track", "task", "method"),
    [
        (
            "multitask",
            {"dataset": "related-tasks", "relatedness": 1},
            {"name": "Towers", "params": {"weighting": "GeometricMean"}},
        ),
        ("distillation", "privileged-gaussians", "SameRanking"),
        ("fewshot", {"dataset": "scribbles", "episodes": 20}, "Manhattan"),
    ],
)
def test_a_tracks_example_plugins_learn(track, task, method, install, in_process):
    hooks = """
from dabench import Spec, hookimpl
@hookimpl
def dabench_methods():
    return [Spec(name, f"mine.code:{name}") for name in ("Towers", "SameRanking", "Manhattan")]
@hookimpl
def dabench_weightings():
    return [Spec("GeometricMean", "mine.code:GeometricMean")]
"""
    install("mine", __init__=hooks, code=examples(f"{track}.md", "python")[0])
    grid = {"track": track, "recipe": {"name": "plain", "steps": 100}, "seeds": 1, "tasks": task, "methods": method}
    assert dabench.run(grid, quiet=True).query("metric in ('accuracy', 'score')")["mean"].item() > 0.45


def test_the_example_plugin_gets_on_a_board(install):
    hooks, method = examples("plugins.md", "python")
    install("mine", __init__=hooks, method=method)
    board = dabench.run({"seeds": 1, "tasks": "rotated-moons", "methods": ["source-only", "mean-match"]}, jobs=1)
    assert board["rank"].notna().all()
    assert board.query("method == 'mean-match'").gain.all()
