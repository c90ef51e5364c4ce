import re
from pathlib import Path

import pytest

import dabench
from dabench import InputError
from dabench.grid import read_grid
from dabench.registry import Registry
from helpers import lab_grid

CLEAN = """\
recipe: centroids
seeds: [0, 1]
tasks:
  - {dataset: blobs, shift: 0.001}
methods:
  - source-only
  - {name: recentre, params: {amount: [0.5, 1.0]}}
"""


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("0.001", "1e-3").encode(),
        CLEAN.replace("[0, 1]", "2").encode(),
        CLEAN.replace("[0.5, 1.0]", "[1, .5, 1.0]").encode(),
        CLEAN.replace("source-only", "source_only").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        f"# Müller's grid\n---\n{CLEAN}---\n".encode("utf-16"),
    ],
    ids=["exponent", "count", "order", "underscore", "capitals", "windows", "utf-16"],
)
def test_a_grid_as_people_type_it_gives_the_same_runs(lab, in_process, content):
    Path("clean.yaml").write_text(CLEAN)
    Path("typed.yaml").write_bytes(content)
    dabench.run("clean.yaml", "out")
    preview = dabench.run("typed.yaml", "out", dry_run=True)
    assert (preview.cached.sum(), preview.new.sum()) == (6, 0)


ALIASES = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("- dann", "a grid is a mapping"),
        (CLEAN + "seeds: 3", 'line 8: found duplicate key "seeds"'),
        (CLEAN + "Seeds: 3", "'seeds' is given twice"),
        (CLEAN.replace("methods", "metods"), "Did you mean 'methods'"),
        (CLEAN.replace("params", "parms"), "Did you mean 'params'"),
        (CLEAN.replace("dataset:", "data:"), "tasks, entry 1: needs one 'dataset' key"),
        (CLEAN.replace("[0, 1]", "[1, 1]"), "seed 1 is repeated"),
        (CLEAN.replace("[0, 1]", "[-1]"), "seeds, entry 1"),
        (CLEAN.replace("[0, 1]", "0"), "for one seed write [0]"),
        (CLEAN.replace("[0, 1]", "10000000000"), "a count must be from 1 to"),
        (CLEAN.replace("  - source", "\t- source"), "line 6"),
        (CLEAN.replace("name: recentre", 'name: recentre, label: "a\\e[0m"'), "printable"),
        ("methods: [dann]", "tasks: Field required"),
        ("tasks: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        pytest.param("tasks: " + "[" * 5000, "deeper than the limit", id="deep"),
        pytest.param(ALIASES, "more values than the limit", id="aliases"),
        pytest.param("#" * 1_000_001, "larger than the limit", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    Path("bad.yaml").write_text(text)
    with pytest.raises(InputError, match=f"(?s)^bad.yaml.*{re.escape(message)}"):
        read_grid("bad.yaml", Registry())


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ("quik", "Did you mean 'quick'"),
        ("absent.yaml", "absent.yaml: No such file"),
        (lab_grid("dannn"), "Did you mean 'dann'"),
        (lab_grid({"name": "recentre", "params": {"amont": 1}}), "Did you mean 'amount'"),
        (lab_grid({"name": "recentre", "params": {"amount": []}}), "is empty"),
        (lab_grid({"name": "source-only", "search": True}), "declares no values"),
        (lab_grid({"name": "recentre", "label": "source-only"}), "the baseline's"),
        (lab_grid("recentre", {"name": "recentre", "params": {"amount": 2}}), "its own `label`"),
        (lab_grid("guess"), "is for the guessing track"),
        (lab_grid(tasks=["blobs", {"dataset": "blobs", "shift": 2}]), "two entries give the row"),
        (lab_grid(tasks=[{"dataset": "blobs", "shfit": 1}]), "Did you mean 'shift'"),
        (lab_grid(tasks=[{"dataset": "digits", "source": "mnist"}]), "'target' is required"),
        (lab_grid(tasks=[{"dataset": "digits", "source": "mnist", "target": "ups"}]), "Did you mean 'usps'"),
        (lab_grid(tasks=[{"dataset": "digits", "source": "usps", "target": "usps"}]), "different domains"),
        (lab_grid(tasks=[{"dataset": "blobs", "rows": 0}]), "is empty"),
        (lab_grid(recipe={"name": "plain", "step": 5}), "Did you mean 'steps'"),
        (lab_grid(recipe={"name": "plain", "backbone": "lenett"}), "Did you mean 'lenet'"),
        (lab_grid(track="adaption"), "Did you mean 'adaptation'"),
        (lab_grid(seeds=100_000, tasks=["blobs"] * 6), "1,200,000 runs"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_is_written(lab, in_process, grid, message):
    with pytest.raises(InputError, match=re.escape(message)):
        dabench.run(grid, "out")
    assert not Path("out").exists()


def test_paths_are_relative_to_the_grid_and_stay_out_of_the_results(lab, tmp_path):
    Path("study").mkdir()
    Path("study/shift.txt").write_text("2")
    Path("study/grid.yaml").write_text(CLEAN.replace("blobs, shift: 0.001", "saved-blobs, file: shift.txt"))
    assert set(dabench.run("study/grid.yaml", "out").task) == {"saved-blobs[file=shift.txt]"}
    for name in ("leaderboard.csv", "runs.csv", "grid.yaml", "index.html"):
        assert str(tmp_path) not in Path("out", name).read_text()
    assert dabench.run("out/grid.yaml", "out", dry_run=True).new.sum() == 0
    Path("study/shift.txt").write_text("3")
    assert dabench.run("study/grid.yaml", "out", dry_run=True).cached.sum() == 0
