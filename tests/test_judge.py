"""Choosing params, from a grid to the board."""

from pathlib import Path

import pytest

import dabench
from dabench import InputError
from helpers import lab_grid, record_times, write_grid

pytestmark = pytest.mark.usefixtures("lab")

SEARCH = {"name": "recentre", "search": True}
BUILT_IN = {"source-validation", "importance-weighted", "dev", "information-maximisation"}
HOOK = """from dabench import Spec, hookimpl
@hookimpl
def dabench_criteria():
    return [Spec("mine", "extra.rule:Mine", track="adaptation")]
"""
RULE = """from dabench import Criterion
class Mine(Criterion):
    def score(self, evidence):
        assert evidence.problem.target.y is None
        return {}
"""


def selections(board, method="recentre"):
    return board[(board.method == method) & (board.metric == "accuracy")].set_index("selection")


def test_every_criterion_chooses_from_one_fit_and_shows_its_regret(cli):
    output = cli("run", write_grid(lab_grid("source-only", SEARCH)), "--out", "out").stdout
    assert len(record_times("out")) == 3 * (1 + 3)
    rows = selections(dabench.leaderboard("out"))
    assert set(rows.index) == {*BUILT_IN, "oracle"}
    assert list(rows["rank"].dropna().index) == ["source-validation"]
    assert rows.params["source-validation"] == '{"amount":0.0}'  # moving the source's own rows only hurts
    assert rows.regret["source-validation"] == pytest.approx(rows["mean"]["oracle"] - rows["mean"]["source-validation"])
    assert rows.regret["source-validation"] > 0.2 > 0.05 > rows.regret["information-maximisation"]
    assert "regret against the oracle: source-validation " in output
    assert "source-validation chose [amount=0] x3" in output


def test_another_default_criterion_trains_and_judges_nothing(in_process):
    dabench.run(lab_grid("source-only", SEARCH), "out")
    before = record_times("out")
    rows = selections(dabench.run(lab_grid("source-only", SEARCH, selection="Information_Maximisation"), "out"))
    assert list(rows["rank"].dropna().index) == ["information-maximisation"]
    assert record_times("out") == before
    assert "selection: information-maximisation" in Path("out/grid.yaml").read_text()


@pytest.mark.slow
def test_a_new_or_edited_criterion_needs_no_training_and_a_broken_one_costs_only_itself(install, cli):
    grid = write_grid(lab_grid("source-only", SEARCH))
    dabench.run(grid, "out")
    rule = install("extra", __init__=HOOK, rule=RULE.format("1 / 0")) / "rule.py"
    assert dabench.run(grid, "out", dry_run=True).new.sum() == 0
    assert "the criterion 'mine' failed: ZeroDivisionError" in cli("run", grid, "--out", "out").stdout
    assert set(selections(dabench.leaderboard("out")).status.drop("mine")) == {"ok"}
    cli("run", write_grid(lab_grid(SEARCH, selection="mine"), "ranked.yaml"), status=1)

    rule.write_text(RULE.format("-abs(evidence.target_predictions[:, 0].mean() - 0.5)"))
    assert selections(dabench.run(grid, "out")).params["mine"] == '{"amount":1.0}'
    assert len(record_times("out")) == 12


def test_a_collapsed_candidate_is_passed_over_or_else_flagged(in_process):
    # The candidates tie on the source, and a tie goes to the default, which collapses.
    grid = lab_grid({"name": "one-sided", "params": {"push": [50, 0]}}, tasks={"dataset": "blobs", "shift": 0})
    assert set(selections(dabench.run(grid, "out"), "one-sided").params) == {'{"push":0.0}'}
    grid["methods"][0]["params"]["push"] = [50, 60]
    assert selections(dabench.run(grid, "out"), "one-sided").warning.str.contains("collapsed").all()


def test_a_search_on_a_task_without_validation_rows_is_refused_with_a_way_out():
    task = {"dataset": "blobs", "transductive": True}
    with pytest.raises(
        InputError, match=r"source-validation needs validation.*`selection` to information-maximisation"
    ):
        dabench.run(lab_grid(SEARCH, tasks=task), "out")
    rows = selections(dabench.run(lab_grid(SEARCH, tasks=task, selection="information-maximisation"), "out"))
    assert rows.status.to_dict() == {"information-maximisation": "ok"}


def test_rows_chosen_by_different_criteria_are_not_ranked_together():
    with pytest.raises(InputError, match="another criterion"):
        dabench.run([lab_grid(SEARCH), lab_grid(SEARCH | {"label": "again"}, selection="dev")], "out")
    with pytest.raises(InputError, match="Did you mean 'dev'"):
        dabench.run(lab_grid(selection="devv"), "out")


def test_criteria_judge_images_sparse_rows_other_columns_and_regression(real_data, in_process):
    tasks = [
        "font-digits",
        {"dataset": "amazon-reviews", "source": "books", "target": "dvd"},
        {"dataset": "other-columns", "problem": "regression"},
    ]
    search = {"name": "pooled", "params": {"share": [0.1, 1]}}
    tasks = [(task if isinstance(task, dict) else {"dataset": task}) | {"target_labels": 20} for task in tasks]
    board = dabench.run({"recipe": "linear", "seeds": 1, "tasks": tasks, "methods": search})
    assert set(board.status) == {"ok"}
    assert board.groupby("dataset").selection.nunique().to_dict() == {
        "amazon-reviews": 5,
        "font-digits": 5,
        "other-columns": 4,
    }
    assert set(board.dropna(subset="rank").selection) == {"importance-weighted"}
