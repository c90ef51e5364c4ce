import json
from pathlib import Path
from shutil import copytree

import pandas as pd
import pytest
from filelock import FileLock

import dabench
from dabench import InputError
from helpers import lab_grid, record_times, write_grid

pytestmark = pytest.mark.usefixtures("lab")

CONTRACT = (
    "track,dataset,task,recipe,method,selection,metric,mean,std,ci_low,ci_high,n,rank,gain,p_value,seconds,params,"
    "status,data,version,data_origin,steps"
)


def accuracy(board):
    return board[(board.metric == "accuracy") & (board.selection != "oracle")].set_index("method")


def test_the_output_folder_follows_the_contract():
    board = dabench.run(write_grid(lab_grid("source-only", "recentre", "target-only", "pictures-only")))
    out = Path("results/lab")
    assert (out / "leaderboard.csv").read_text().startswith(CONTRACT + ",")
    written = pd.read_csv(out / "leaderboard.csv")
    assert list(written.columns) == list(board.columns)
    pd.testing.assert_frame_equal(
        written[["method", "mean", "rank", "gain"]], board[["method", "mean", "rank", "gain"]]
    )
    assert list(board.method) == sorted(board.method)

    rows = accuracy(board)
    assert rows["rank"].dropna().to_dict() == {"recentre": 1, "source-only": 2}
    assert rows.gain["recentre"] > 0.2
    assert rows.p_value["recentre"] < 0.01
    assert 0.1 < rows.gain_low["recentre"] < rows.gain["recentre"] < rows.gain_high["recentre"] < 0.5
    assert (rows.status["pictures-only"], rows.reason["pictures-only"]) == ("skipped", "pictures-only needs images")

    runs = pd.read_csv(out / "runs.csv")
    assert ",".join(runs.columns).startswith(
        "run_id,dataset,task,recipe,method,params,seed,status,metric,value,seconds"
    )
    means = runs[runs.metric == "accuracy"].groupby("method").value.mean()
    pd.testing.assert_series_equal(means, rows["mean"], check_names=False)

    record = json.loads(next(out.glob("records/*.json")).read_text())
    assert record["format"] == 4
    assert {"packages", "processor", "precision", "threads"} <= set(record["provenance"])
    assert {"source_validation_predictions", "target_validation_predictions"} <= set(record["arrays"])


def test_reordering_computes_nothing_and_adding_computes_only_what_is_new(in_process):
    tasks = ["blobs", {"dataset": "blobs", "shift": 1}]
    dabench.run(lab_grid("source-only", "recentre", tasks=tasks), "out")
    before, board = record_times("out"), Path("out/leaderboard.csv").read_bytes()
    dabench.run(lab_grid("recentre", "source-only", tasks=tasks[::-1], seeds=[2, 1, 0]), "out")
    assert record_times("out") == before
    assert Path("out/leaderboard.csv").read_bytes() == board
    dabench.run(lab_grid("target-only", "source-only", {"name": "recentre", "label": "mine"}, tasks=tasks), "out")
    assert before.items() <= record_times("out").items()
    assert len(record_times("out")) == len(before) + 6


def test_an_edit_reruns_that_plugin_alone_and_nothing_stale_counts(lab):
    original = (lab / "shared.py").read_text()
    first = accuracy(dabench.run(lab_grid(), "out"))
    (lab / "shared.py").write_text(original.replace("return", "return 0 * source[0]  #"))
    preview = dabench.run(lab_grid(), "out", dry_run=True).set_index("method")
    assert preview.new.to_dict() == {"source-only": 0, "recentre": 3}
    dabench.run(lab_grid(), "out")
    edited = accuracy(dabench.leaderboard("out"))
    assert (edited.gain["recentre"], edited.n["recentre"]) == (0, 3)
    assert len(record_times("out")) == 9

    (lab / "shared.py").write_text(original)
    pd.testing.assert_frame_equal(accuracy(dabench.run(lab_grid(), "out")), first)


@pytest.mark.parametrize(
    ("fault", "status", "reason"),
    [
        ("raise", "failed", "FileNotFoundError: [Errno 2] No such file or directory: 'mended'"),
        ("exit", "failed", "SystemExit"),
        ("die", "failed", "killed by SIGKILL"),
        ("shape", "failed", "a probability for each row and class"),
        ("nan", "diverged", "not finite"),
    ],
)
def test_a_failed_seed_is_a_row_and_is_retried(fault, status, reason):
    grid = lab_grid("source-only", {"name": "faulty", "params": {"fault": fault}})
    rows = accuracy(dabench.run(grid, "out"))
    row = rows.loc["faulty"]
    assert (row.status, row.n, rows["rank"]["source-only"]) == (status, 2, 1)
    assert reason in row.reason
    assert row[["rank", "p_value"]].isna().all()
    assert 0.3 < row["mean"] < 0.7

    Path("mended").touch()
    assert dabench.run(grid, "out", dry_run=True).retry.sum() == (status == "failed")
    assert accuracy(dabench.run(grid, "out")).status["faulty"] == ("ok" if status == "failed" else status)


def test_target_labels_is_an_option_of_any_task_and_the_baseline_gets_them(in_process):
    tasks = [{"dataset": "blobs", "shift": 3}, {"dataset": "blobs", "shift": 3, "Target-Labels": 200}]
    board = dabench.run(lab_grid("source-only", "pooled", tasks=tasks), "out").query("metric == 'accuracy'")
    rows = board.set_index(["task", "method"])
    without, with_labels = rows.loc["blobs[shift=3]"], rows.loc["blobs[shift=3][target_labels=200]"]
    assert without.reason["pooled"] == "pooled needs target_labels"
    assert with_labels["mean"]["source-only"] > without["mean"]["source-only"] + 0.02
    assert dabench.run("out/grid.yaml", "out", dry_run=True).new.sum() == 0
    with pytest.raises(InputError, match="target_labels is 300, but the target has only 252"):
        dabench.run(lab_grid(tasks={"dataset": "blobs", "target_labels": 300}), "other")


def test_weights_and_shifts_are_reported_where_they_exist(in_process):
    plan = {"name": "ot", "params": {"plan": "class-regularised"}}
    grid = {"recipe": "linear", "seeds": 2, "tasks": ["sinc-regression", "no-common-support"]}
    board = dabench.run(grid | {"methods": ["source-only", "true-weights", "kmm", "coral", plan]}, "out")
    near, far = (board[board.task == task].set_index(["method", "metric"]) for task in grid["tasks"])
    assert set(near.loc["kmm"].index) == {"rmse", "r2", "weight_error", "effective_sample_size", "renyi_divergence"}
    assert set(near.loc["coral"].index) == {"rmse", "r2"}
    assert near["rank"]["kmm", "weight_error"] == 1
    assert near.loc[("kmm", "effective_sample_size"), ["rank", "gain"]].isna().all()
    assert near.reason["ot", "rmse"] == "ot needs classification"
    assert (near.role["true-weights", "rmse"], far.status["true-weights", "accuracy"]) == ("reference", "skipped")
    assert (near.warning["kmm", "rmse"], far.warning["coral", "accuracy"]) == ("", "")
    assert "barely overlap" in far.warning["kmm", "accuracy"]
    assert 1.4 < near.proxy_a_distance.max() < 1.8 < far.proxy_a_distance.min()
    assert (
        f"Shift: proxy A-distance {near.proxy_a_distance.max():.2f} of 2, MMD 0." in Path("out/index.html").read_text()
    )


def test_a_dry_run_writes_nothing(in_process):
    preview = dabench.run(lab_grid("recentre", "pictures-only"), "out", dry_run=True).set_index("method")
    assert preview[["new", "skipped"]].values.tolist() == [[3, 0], [0, 3]]
    assert not Path("out").exists()


@pytest.mark.parametrize("name", ["records", "manifest"])
def test_a_truncated_file_is_made_again(name, in_process):
    board = dabench.run(lab_grid(), "out")
    path = next(Path("out").glob("records/*" if name == "records" else "*manifest*"))
    path.write_bytes(path.read_bytes()[:100])
    assert list(dabench.run(lab_grid(), "out")["mean"]) == list(board["mean"])


def test_a_newer_format_is_refused_and_kept(in_process):
    dabench.run(lab_grid(), "out")
    path = next(Path("out/records").iterdir())
    path.write_text('{"format": 99}')
    with pytest.raises(InputError, match="Upgrade dabench"):
        dabench.run(lab_grid(), "out")
    assert path.read_text() == '{"format": 99}'


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_results_of_each_format_still_open(version, in_process):
    copytree(Path(__file__).parent / f"fixtures/format_{version}", "old")
    expected = pd.read_csv("old/leaderboard.csv")
    dabench.leaderboard("old")
    exact = expected.columns.difference(["p_value", "gain_low", "gain_high"])  # those follow numpy's generator
    pd.testing.assert_frame_equal(pd.read_csv("old/leaderboard.csv")[exact], expected[exact])


@pytest.mark.parametrize("name", ["leaderboard.csv", "runs.csv", "grid.yaml", "index.html"])
def test_other_peoples_files_are_not_replaced(name, in_process):
    Path(name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}, which dabench did not write"):
        dabench.run(lab_grid(), ".")
    assert Path(name).read_text() == "mine"


def test_an_edited_grid_in_the_output_folder_is_not_replaced(in_process):
    dabench.run(lab_grid(), "out")
    edited = Path("out/grid.yaml").read_text() + "# my notes\n"
    Path("out/grid.yaml").write_text(edited)
    dabench.run("out/grid.yaml", "out")
    assert Path("out/grid.yaml").read_text() == edited


def test_a_folder_has_one_writer(in_process):
    Path("out").mkdir()
    with FileLock("out/.dabench.lock"), pytest.raises(InputError, match="another dabench"):
        dabench.run(lab_grid(), "out")


def test_merged_folders_give_the_board_of_one_grid(in_process):
    whole = dabench.run(lab_grid(), "whole")
    dabench.run(lab_grid(seeds=[0, 1]), "a")
    dabench.run([lab_grid("recentre", seeds=[1, 2]), lab_grid("source-only", seeds=[2])], "b")
    merged = dabench.leaderboard("a", "b")
    pd.testing.assert_frame_equal(merged.drop(columns="seconds"), whole.drop(columns="seconds"))
    assert dabench.run("results/merged/grid.yaml", "results/merged", dry_run=True).new.sum() == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("blobs.py", "default_rng(0)", "default_rng(11)", "differ in their data"),
        ("centroids.py", "/ 10", "/ 100", "differ in their code or precision"),
        ("shared.py", "return", "return 2 *", "different code or params"),
    ],
)
def test_unlike_runs_are_never_merged(lab, file, old, new, message, in_process):
    dabench.run(lab_grid(seeds=[0]), "a")
    (lab / file).write_text((lab / file).read_text().replace(old, new))
    dabench.run(lab_grid(seeds=[1]), "b")
    with pytest.raises(InputError, match=message):
        dabench.leaderboard("a", "b")


def test_a_dataset_that_is_not_repeatable_fails_its_runs(lab):
    (lab / "blobs.py").write_text((lab / "blobs.py").read_text().replace("default_rng(0)", "default_rng()"))
    assert dabench.run(lab_grid(), "out").reason.str.contains("without a fixed seed").all()


def test_another_track_needs_nothing_of_the_core():
    grid = lab_grid("guess", "better-guess", track="guessing", tasks="secret")
    rows = dabench.run(grid, "out").set_index("method")
    assert rows["rank"].to_dict() == {"better-guess": 1, "guess": 2}
    assert rows.gain["better-guess"] == pytest.approx(7)  # exact, because the seeds' noise is paired
