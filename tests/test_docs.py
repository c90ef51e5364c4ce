"""The manual's examples work as written."""

import math
import re
import runpy
import shlex
from pathlib import Path
from shutil import copytree

import pandas as pd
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
    names = [spec.name for kind in KINDS.keys() - {"catalogue", "template"} for spec in Registry().usable(kind)]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_the_generated_pages_are_current():
    pages = runpy.run_path(DOCS.parent / "tools/reference.py")["pages"]()
    assert {name: (DOCS / name).read_text("utf-8") for name in pages} == pages, "run make reference"


def test_the_staged_example_adapts():
    exec(examples("stages.md", "python")[0], example := {})
    task = dabench.dataset("font-digits").build()
    baseline = evaluate(task, "source-only", steps=100)
    adapted = AdaptationTrack().evaluate(task, example["Pursuit"](), (), context_for(task, steps=100))
    assert adapted.scores["accuracy"] > baseline.scores["accuracy"]


@pytest.mark.parametrize("page", ["multitask", "distillation", "fewshot", "clusters", "transfer", "continual"])
def test_a_pages_example_grid_is_valid(page, in_process):
    Path("example.yaml").write_text(examples(f"{page}.md", "yaml")[0])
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


def commands(page):
    """Those of dabench in a page's shell examples."""
    lines = (shlex.split(line, comments=True) for block in examples(page, "sh") for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["dabench"]]


def test_the_page_on_adding_a_method_works_from_top_to_bottom(inline_cli, install):
    method, script, test = examples("plugins.md", "python")
    Path("mine.py").write_text(method)
    Path("grid.yaml").write_text(examples("plugins.md", "yaml")[0])
    for arguments in commands("plugins.md"):
        inline_cli(*arguments)
        if arguments[0] == "new":  # tests/test_scaffold.py does this with pip
            copytree("my-method/src/dabench_my_method", install("dabench_my_method"), dirs_exist_ok=True)
            grid = Path("site/dabench_my_method/grid.yaml")
            grid.write_text(grid.read_text().replace("steps: 300", "steps: 5"))
    for folder, name in [("grid", "recentre"), ("my-method", "my-method"), ("grid+my-method", "my-method")]:
        assert name in set(pd.read_csv(f"results/{folder}/leaderboard.csv").method)
    assert pd.read_csv("results/grid/leaderboard.csv").query("method == 'recentre'").gain.min() > 0

    exec(method + script, example := {"__name__": "__main__"})
    assert example["board"].query("method == 'recentre'").gain.min() > 0
    exec(test + "test_my_method()", {})


def test_the_page_on_own_data_works_from_top_to_bottom(inline_cli, capsys):
    make_files, in_python = examples("own-data.md", "python")
    exec(make_files, {})
    (shown,) = examples("own-data.md", "text")
    first, *others = commands("own-data.md")
    output = inline_cli(*first).stdout
    sentences = [line for line in shown.splitlines() if re.match("[A-Z]", line) and not re.search(r"\d", line)]
    assert [line for line in sentences if line not in output] == []
    Path("grid.yaml").write_text(examples("own-data.md", "yaml")[0])
    for arguments in others:
        inline_cli(*arguments)
    assert "helps" in Path("results/grid/index.html").read_text()
    exec(in_python, {})
    assert capsys.readouterr().out.split()[0] in ("bbse", "mlls")


def test_the_page_on_publishing_works_from_top_to_bottom(inline_cli):
    Path("grid.yaml").write_text(examples("publishing.md", "yaml")[0])
    outputs = [inline_cli(*arguments).stdout for arguments in commands("publishing.md")]
    assert all(any(sign in output for output in outputs) for sign in ("are the same", r"\toprule"))
    exec(examples("publishing.md", "python")[0], example := {})
    assert (example["reruns"].published == example["reruns"].rerun).all()


def test_the_example_hooks_register_a_method(install):
    install("mine", __init__=examples("extending.md", "python")[0])
    assert Registry().get("method", "mean-match").needs == ("network",)


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    assert [name for name in dabench.MODULE_OF if not re.search(rf"`(dabench\.)?{name}\b", manual)] == []


def test_every_link_leads_somewhere():
    for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([\w/-]+\.md)?#?([\w-]*)\)", page.read_text("utf-8")):
            headings = re.findall(r"^#+ (.*)", (page.parent / file if file else page).read_text("utf-8"), re.MULTILINE)
            assert anchor in {"", *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)}, page
