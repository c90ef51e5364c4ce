import os
import pty
import subprocess
import sys
from pathlib import Path
from shutil import rmtree

import pandas as pd
import pytest

import dabench
from dabench import BoardDiffersError, InputError
from helpers import lab_grid, write_grid

SEARCHED = {"name": "recentre", "label": "searched", "search": True}
THEIRS = ["source-only", SEARCHED, "target-only", "pictures-only", "faulty"]
TASKS = ["blobs", {"dataset": "saved-blobs", "file": "shift.txt"}]


@pytest.fixture(autouse=True)
def board(lab, in_process):
    Path("shift.txt").write_text("1.5")
    dabench.run(write_grid(lab_grid(*THEIRS, tasks=TASKS)), "board")


def as_published():
    rmtree("board/records")
    Path("board/dabench-manifest.json").unlink()


def test_only_the_new_method_runs_and_the_board_is_that_of_the_whole_grid(capsys):
    whole = dabench.run(lab_grid(*THEIRS, "recentre", tasks=TASKS), "whole", quiet=True)
    compared = dabench.run("board", methods="recentre")
    assert "6 to run, 0 cached" in capsys.readouterr().err
    alike = whole.columns.drop(["seconds", "note"])
    pd.testing.assert_frame_equal(compared[alike], whole[alike])
    assert set(compared.method[compared.note != "from the published board"]) == {"recentre"}
    pd.testing.assert_frame_equal(dabench.leaderboard("results/board+recentre"), compared)


def test_three_files_are_enough_and_the_boards_methods_need_not_be_installed(lab):
    whole = dabench.run(lab_grid(*THEIRS, "one-sided", tasks=TASKS), "whole")
    as_published()
    (lab / "__init__.py").write_text((lab / "__init__.py").read_text().replace('"faulty"', '"other"'))
    del sys.modules["lab"]
    compared = dabench.run("board", "out", methods="one-sided")
    exact = ["task", "method", "selection", "metric", "mean", "std", "n", "rank", "gain", "params", "status"]
    pd.testing.assert_frame_equal(compared[exact], whole[exact])


def test_other_data_are_named_by_domain_and_only_their_task_is_rerun():
    as_published()
    Path("shift.txt").write_text("1.6")
    with pytest.raises(
        BoardDiffersError, match=r"saved-blobs\S*: your data of the domain 'target' differ(?s:.*)--rerun"
    ):
        dabench.run("board", "out", methods="recentre")
    assert not Path("out").exists()
    preview = dabench.run("board", "out", methods="recentre", rerun=True, dry_run=True)
    new = preview.groupby(preview.task == "blobs").new.sum()
    assert (new[True], new[False]) == (3, 3 * 7)
    rerun = dabench.run("board", "out", methods="recentre", rerun=True)
    whole = dabench.run(lab_grid(*THEIRS, "recentre", tasks=TASKS), "whole")
    pd.testing.assert_frame_equal(rerun[["data", "mean", "rank"]], whole[["data", "mean", "rank"]])


def test_on_a_terminal_the_command_offers_to_rerun():
    Path("shift.txt").write_text("1.6")
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    command = [sys.executable, "-m", "dabench", "run", "board", "--method", "recentre", "--dry-run"]
    result = subprocess.run(command, stdin=theirs, capture_output=True, text=True, timeout=60, check=True)
    for each in (ours, theirs):
        os.close(each)
    assert "Run its other methods here too?" in result.stderr
    assert "24 new" in result.stdout


def test_another_recipe_is_not_compared(lab):
    (lab / "centroids.py").write_text((lab / "centroids.py").read_text().replace("/ 10", "/ 100"))
    with pytest.raises(BoardDiffersError, match="the code of its track, dataset or recipe"):
        dabench.run("board", methods="recentre")


def test_a_borrowed_summary_never_stands_in_for_a_run():
    dabench.run("board", "out", methods="recentre")
    preview = dabench.run("out/grid.yaml", "out", dry_run=True)
    assert preview.query("method == 'source-only'").new.sum() == 6


def test_a_boards_plugins_are_not_loaded():
    Path("board/trap.py").write_text("open('sprung', 'w')")
    Path("board/grid.yaml").write_text("plugins: trap.py\n" + Path("board/grid.yaml").read_text())
    dabench.run("board", methods="recentre")
    assert not Path("sprung").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name a method to compare with it"),
        ({"methods": "recentre", "out": "board"}, "is the published board itself"),
        ({"methods": "guess"}, "has no tasks of the guessing track"),
    ],
)
def test_misuse_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        dabench.run("board", **options)


def test_a_damaged_board_is_refused():
    runs = pd.read_csv("board/runs.csv")
    runs.query("method != 'searched'").to_csv("board/runs.csv", index=False)
    with pytest.raises(InputError, match=r"only one of leaderboard\.csv and runs\.csv has the row .*searched"):
        dabench.run("board", methods="recentre")
    runs.drop(columns="seed").to_csv("board/runs.csv", index=False)
    with pytest.raises(InputError, match="the column 'seed' is missing"):
        dabench.run("board", methods="recentre")
