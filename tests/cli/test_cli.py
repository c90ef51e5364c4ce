import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import dabench
from dabench.registry import Registry, resource_path
from dabench.yamlfile import read_documents
from helpers import ALIGNMENT, WEIGHTING, lab_grid, record_times, write_grid

HEAVY = {"torch", "pytorch_lightning", "sklearn", "pandas"}


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "dabench", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


@pytest.mark.parametrize("arguments", ["--help", "run --help", "list methods", "list datasets --json", "list criteria"])
def test_help_and_list_import_nothing_heavy(arguments):
    modules = imported_by(*arguments.split())
    assert "dabench" in modules
    assert not modules & {*HEAVY, "numpy"}


def test_list_gives_json(cli):
    methods = {entry["name"]: entry for entry in json.loads(cli("list", "methods", "--json").stdout)}
    assert set(methods) >= {"source-only", "dann", "mdd", *WEIGHTING, *ALIGNMENT}
    assert methods["target-only"]["privileged"] == ["target_labels"]


@pytest.mark.slow
def test_quick_shows_adaptation_helping_and_then_answers_from_its_records(cli):
    output = cli("run", "quick").stdout
    assert "▲ helps" in output
    board = pd.read_csv("results/quick/leaderboard.csv").query("metric == 'accuracy'")
    assert set(board.status) == {"ok"}
    assert board.n.min() >= 3
    winners = board[board["rank"] == 1].set_index("dataset")
    assert (winners.gain[["font-digits", "rotated-moons"]] > 0.05).all()

    records = record_times("results/quick")
    assert not imported_by("run", "quick") & {*HEAVY, "joblib"}
    assert not imported_by("leaderboard", "results/quick") & HEAVY
    assert record_times("results/quick") == records


def test_the_table_marks_the_winner_and_negative_transfer(lab, cli):
    wrong_way = {"name": "recentre", "label": "wrong-way", "params": {"amount": -1}}
    output = cli("run", write_grid(lab_grid("source-only", "recentre", wrong_way, "target-only"))).stdout
    rows = {line[3:].split()[0]: line.strip() for line in output.splitlines()[4:8]}
    assert list(rows) == ["recentre", "source-only", "wrong-way", "target-only"]
    for row, verdict in zip(rows.values(), ["★ ▲ helps", "baseline", "▼ hurts", "reference"], strict=True):
        assert row.endswith(verdict)


def test_exit_statuses(lab, cli):
    assert "FileNotFoundError" in cli("run", write_grid(lab_grid("faulty")), status=1).stdout
    assert "0 new, 1 retry, 2 cached, 0 skipped" in cli("run", "lab.yaml", "--dry-run").stdout
    cli("run", write_grid(lab_grid("pictures-only")), status=0)
    for arguments, cause in [
        ("run lab.yaml --jobs 0", "jobs must be"),
        ("run lab.yaml --engine lokal", "Did you mean 'local'"),
        ("run lab.yaml --devices 99", "GPU"),
        ("run lab.yaml --out lab.yaml", "is a file"),
        ("run lab.yaml quik", "Did you mean 'quick'"),
        ("leaderboard nowhere", "not a folder of dabench results"),
        ("list colours", "colours"),
    ]:
        assert cause in cli(*arguments.split(), status=2).stderr


def test_several_grids_go_to_their_own_folders_or_share_one(lab, inline_cli):
    grids = write_grid(lab_grid("source-only"), "a.yaml"), write_grid(lab_grid("recentre"), "b.yaml")
    inline_cli("run", *grids)
    assert set(pd.read_csv("results/b/leaderboard.csv").method) == {"recentre"}
    inline_cli("run", *grids, "--out", "both")
    assert pd.read_csv("both/leaderboard.csv").gain.notna().all()


def test_labels_stay_text(lab, cli):
    label = '=HYPERLINK("x"),[/bold]<script>:smile:'
    assert label in cli("run", write_grid(lab_grid({"name": "recentre", "label": label})), "--out", "out").stdout
    for name in ("leaderboard.csv", "runs.csv"):
        assert set(pd.read_csv(Path("out", name)).method) == {"'" + label}
    page = Path("out/index.html").read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page


@pytest.mark.slow
def test_shifts_shows_which_family_helps_and_which_hurts(cli):
    """The grid's first part, with one method of each family."""
    grid = read_documents(resource_path(Registry().get("grid", "shifts")))[0]
    output = cli("run", write_grid(grid | {"methods": ["source-only", "gaussian", "mlls", "coral"]})).stdout
    board = pd.read_csv("results/lab/leaderboard.csv").query("metric in ('accuracy', 'rmse') and p_value < 0.05")
    helps, hurts = (
        {(row.dataset, row.method) for row in board.itertuples() if sign * row.gain > 0} for sign in (1, -1)
    )
    assert helps >= {("sinc-regression", "gaussian"), ("target-shift", "mlls"), ("conditional-shift", "coral")}
    assert hurts >= {("target-shift", "coral"), ("conditional-shift", "mlls")}
    assert "concept-shift" not in dict(helps)
    assert re.search(r"Overview.*\ntarget-shift +\(linear\) +mlls +coral", output, re.DOTALL)


@pytest.mark.usefixtures("real_data", "in_process")
@pytest.mark.parametrize("name", ["shifts", "tabular", "multitask", "distillation", "continual"])
def test_the_built_in_grids_are_valid(name):
    assert dabench.run(name, dry_run=True).new.sum() > 100
