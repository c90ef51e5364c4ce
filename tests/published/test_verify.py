import csv
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

import dabench
from dabench import InputError, VerifyError
from dabench.published.package import boards_in, checksum
from helpers import lab_grid, write_grid

COMMITTED = Path(__file__).parents[2] / "leaderboards"
SEARCHED = {"name": "recentre", "label": "searched", "search": True}
TASKS = [
    {"dataset": "saved-blobs", "file": "shift.txt"},
    *({"dataset": "blobs", "shift": 1 + each / 4} for each in range(5)),
]


@pytest.fixture
def board(lab, in_process, monkeypatch):
    monkeypatch.setattr("dabench.published.publishing.MAX_TABLES_WITH_FIGURES", 0)
    Path("shift.txt").write_text("1.5")
    grid = lab_grid("source-only", SEARCHED, "target-only", "pictures-only", "faulty", tasks=TASKS, seeds=2)
    dabench.run(write_grid(grid), quiet=True)
    return dabench.publish("results/lab")


def edit(path, change, forges_checksum=True):
    """`change` gets the rows. The checksum alone would catch any edit."""
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines()))
    change(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([rows[0], *(row.values() for row in rows)])
    package = json.loads((path.parent / "datapackage.json").read_text("utf-8"))
    for resource in package["resources"] if forges_checksum else ():
        resource["hash"] = checksum((path.parent / resource["path"]).read_bytes())
    (path.parent / "datapackage.json").write_text(json.dumps(package))


def raised(column):
    def change(rows):
        row = next(row for row in rows if row["method"] == "searched" and row[column] and row.get("selected_by", 1))
        row[column] = int(row[column]) + 1 if row[column].isdigit() else float(row[column]) + 0.002

    return change


@pytest.mark.parametrize("folder", boards_in(COMMITTED), ids=lambda path: path.name)
def test_every_committed_board_follows_from_its_runs(folder, inline_cli):
    assert "follow from its runs" in inline_cli("verify", folder).stdout
    lines = pd.read_csv(folder / "leaderboard.csv").query("status != 'skipped'")
    assert set(lines.status) == {"ok"}
    assert lines.n.min() >= 3


def test_a_board_with_searches_failures_and_skips_passes_without_its_plugins(board, lab, inline_cli):
    (lab / "__init__.py").write_text("")
    del sys.modules["lab"]
    (board / "runs.csv").write_bytes((board / "runs.csv").read_bytes().replace(b"\n", b"\r\n"))
    assert "follow from its runs" in inline_cli("verify", "leaderboards").stdout


def test_any_edited_number_is_caught(board):
    before = {path: path.read_bytes() for path in board.iterdir()}
    edits = [("leaderboard.csv", each) for each in ("mean", "std", "ci_low", "n", "rank", "gain", "regret", "seconds")]
    edits += [("across-tasks.csv", each) for each in ("average_rank", "wins", "helps", "p_value", "friedman_p")]
    for file, column in [*edits, ("runs.csv", "value")]:
        edit(board / file, raised(column))
        with pytest.raises(
            VerifyError, match=f"'searched'.*: {column.replace('value', '(mean|value)')} is .*, but runs"
        ):
            dabench.verify(board)
        for path, content in before.items():
            path.write_bytes(content)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("leaderboard.csv", lambda rows: rows.append(rows[0]), "or it is there twice"),
        ("leaderboard.csv", lambda rows: rows.pop(0), "leaderboard.csv lacks accuracy of 'faulty'"),
        ("leaderboard.csv", lambda rows: rows[0].update(status="ok"), "status is ok, but runs.csv gives failed"),
        ("leaderboard.csv", lambda rows: rows[0].update(mean="high"), "'mean' holds 'high'"),
        ("runs.csv", lambda rows: rows[0].update(params="{"), "runs.csv"),
    ],
)
def test_other_damage_is_named(board, file, change, message):
    edit(board / file, change)
    with pytest.raises(VerifyError, match=message):
        dabench.verify(board)


def test_what_the_rows_cannot_tell_is_caught_by_its_checksum(board, inline_cli):
    edit(board / "leaderboard.csv", raised("gain_low"), forges_checksum=False)
    (board / "index.html").write_text("100%")
    (board / "grid.yaml").unlink()
    output = inline_cli("verify", board, status=1).stdout
    for fault in ("leaderboard.csv was changed", "index.html was changed", "grid.yaml is missing"):
        assert fault in output


def test_a_rerun_gives_the_published_scores(board, inline_cli):
    lines = dabench.verify(board, rerun=5)
    assert len(lines.query("metric == 'accuracy'")) == 5
    assert (lines.published == lines.rerun).all()
    assert "within the tolerance of 0.01" in inline_cli("verify", board, "--rerun", 1).stdout


def test_only_a_rerun_catches_a_forged_record(lab, in_process):
    dabench.run(lab_grid("source-only", seeds=2), "lab")
    path = next(Path("lab/records").iterdir())
    record = json.loads(path.read_text())
    record["scores"]["accuracy"] += 0.02
    path.write_text(json.dumps(record))
    dabench.verify(board := dabench.publish("lab"), rerun=2, tolerance=0.03)
    with pytest.raises(VerifyError, match=rf"seed {record['run']['seed']}: accuracy is .*, and the rerun gives"):
        dabench.verify(board, rerun=2)


def test_a_rerun_reads_no_cached_stage(in_process, monkeypatch):
    task = {"dataset": "privileged-gaussians", "teacher": {"steps": 3}}
    grid = {"track": "distillation", "recipe": {"name": "plain", "steps": 3}, "seeds": 1, "tasks": task}
    dabench.run(grid | {"methods": ["student-only", "hinton"]}, "out")
    monkeypatch.setattr("dabench.stages._cached", None)
    lines = dabench.verify(dabench.publish("out"), rerun=2, tolerance=0)
    assert set(lines.metric) == {"accuracy", "agreement"}


def test_other_data_are_no_verdict_on_the_board(board):
    Path("shift.txt").write_text("1.6")
    with pytest.raises(InputError, match="your data of the domain 'target' differ"):
        dabench.verify(board, rerun=1000)


def test_a_boards_plugins_are_loaded_only_when_given(in_process):
    Path("mine.py").write_text(
        "from dabench import AlignmentAdapter\nclass Mine(AlignmentAdapter):\n"
        "    def align(self, source, target):\n        return abs, abs\n"
    )
    dabench.run(
        {"plugins": "mine.py", "recipe": "linear", "seeds": 1, "tasks": "target-shift", "methods": "mine"}, "out"
    )
    with pytest.raises(InputError, match="unknown method 'mine'"):
        dabench.verify(dabench.publish("out"), rerun=1)
    assert set(dabench.verify("leaderboards/out", rerun=1, plugins="mine.py").method) == {"mine"}


def test_an_output_folder_is_not_a_published_board(board):
    with pytest.raises(InputError, match="`dabench publish` writes one"):
        dabench.verify("results/lab")
