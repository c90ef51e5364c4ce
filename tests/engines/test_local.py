import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest

import dabench
from dabench import InputError, runner
from dabench.engines.devices import choose_accelerators, teams
from dabench.engines.local import LocalEngine
from dabench.engines.options import EngineOptions
from dabench.engines.worker import Worker
from dabench.store import Store
from helpers import arrays, lab_grid, record_times

NEURAL_GRID = {
    "recipe": [{"name": "plain", "steps": 8}, {"name": "augmented", "steps": 8}],
    "seeds": 2,
    "tasks": ["font-digits", {"dataset": "covariate-shift", "problem": "regression", "rows": 200}],
    "methods": ["source-only", "iwc", "dann"],
}


@pytest.mark.slow
def test_predictions_do_not_depend_on_jobs_order_or_cache(monkeypatch, tmp_path):
    one = dabench.run(NEURAL_GRID, "one", jobs=1, devices="cpu")
    monkeypatch.setenv("DABENCH_CACHE", str(tmp_path / "cold"))
    two = dabench.run(NEURAL_GRID | {"methods": NEURAL_GRID["methods"][::-1]}, "two", jobs=2, devices="cpu")
    assert set(one.status) == {"ok", "skipped"}
    pd.testing.assert_frame_equal(one.drop(columns="seconds"), two.drop(columns="seconds"), check_exact=True)
    assert arrays("one") == arrays("two")


@pytest.mark.cuda
def test_a_grid_runs_on_the_gpu():
    assert set(dabench.run(NEURAL_GRID, "out", devices="cuda").status) == {"ok", "skipped"}
    store = Store(Path("out"))
    assert all(store.record(run_id).provenance["device"] != "cpu" for run_id in arrays("out"))


def test_a_script_needs_no_main_guard(lab):
    Path("script.py").write_text(f"import dabench\nprint(len(dabench.run({lab_grid()}, quiet=True)))")
    result = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.stderr) == ("4\n", "")


def found(gpus, mps=False):
    return {"cpu_bf16": False, "gpu_bf16": [True] * gpus, "mps": mps}


@pytest.mark.parametrize(
    ("request_", "hardware", "chosen"),
    [
        ("auto", found(0, mps=True), []),
        ("auto", found(2), ["cuda:0", "cuda:1"]),
        ("cpu", found(2), []),
        ("cuda", found(1), ["cuda:0"]),
        ("2, cuda:0", found(3), ["cuda:0", "cuda:2"]),
        ("mps", found(0, mps=True), ["mps"]),
    ],
)
def test_devices_are_chosen(request_, hardware, chosen):
    assert choose_accelerators(request_, hardware) == chosen


@pytest.mark.parametrize(
    ("request_", "visible"), [("cuda", 0), ("0", 0), ("2", 2), ("tpu", 1), ("", 1), ("-1", 1), ("mps", 1)]
)
def test_absent_devices_are_refused(request_, visible):
    with pytest.raises(InputError, match="devices"):
        choose_accelerators(request_, found(visible))


@pytest.mark.parametrize(
    ("gpus", "cores", "options", "kind", "expected"),
    [
        ("", 3, {}, {}, [("cpu",)] * 3),
        ("", 5, {}, {"ranks": 2}, [("cpu", "cpu")] * 2),
        ("", 8, {"jobs": 1}, {"ranks": 2}, [("cpu", "cpu")]),
        ("", 8, {}, {"alone": True}, [("cpu",)]),
        ("ab", 16, {}, {}, ["a", "b"] * 4),
        ("abc", 2, {}, {}, "abc"),
        ("ab", 16, {"jobs": 3}, {}, "aba"),
        ("ab", 2, {"runs_per_gpu": 3}, {}, "ababab"),
        ("ab", 16, {}, {"alone": True}, "ab"),
        ("abcde", 16, {}, {"ranks": 2}, ["ab", "cd"]),
    ],
)
def test_workers_fill_the_cores_or_share_the_gpus(gpus, cores, options, kind, expected):
    assert teams(list(gpus), cores, EngineOptions(**options), **kind) == list(map(tuple, expected))


def test_runs_are_spread_over_the_gpus_and_too_many_ranks_are_refused(lab, monkeypatch):
    monkeypatch.setattr(LocalEngine, "hardware", found(3))
    submit = Mock(side_effect=Worker.submit)
    monkeypatch.setattr(Worker, "submit", lambda *given, **options: submit(*given, **options))
    dabench.run(lab_grid("source-only", seeds=2), devices="0,2", runs_per_gpu=1)
    assigned = [call.args[3].devices for call in submit.call_args_list if call.args[1] is runner.execute]
    assert assigned == [("cuda:0",), ("cuda:2",)]
    with pytest.raises(InputError, match=r"plain\[devices=4\]': it asks for 4 devices, but there is only cuda:0, "):
        dabench.run(lab_grid(recipe={"name": "plain", "devices": 4}))


def test_one_seed_of_each_goes_first_and_then_the_longest(lab):
    naps = [{"name": "faulty", "label": str(nap), "params": {"nap": nap}} for nap in (0.0, 0.2, 0.1)]
    dabench.run(lab_grid(*naps, seeds=[2, 3, 4]), "out", jobs=1)
    store, times = Store(Path("out")), record_times("out")
    order = [store.record(name[:-5]).run.method.params["nap"] for name in sorted(times, key=times.get)]
    assert (sorted(order[:3]), order[3:7]) == ([0, 0.1, 0.2], [0.2, 0.2, 0.1, 0.1])


@pytest.mark.parametrize("logger", ["csv", "tensorboard"])
def test_curves_go_to_a_logger_on_request(logger, in_process):
    grid = {"recipe": {"name": "plain", "steps": 60}, "seeds": 1, "tasks": "rotated-moons", "methods": "dann"}
    dabench.run(grid, "out", log=logger)
    (folder,) = Path("out/curves").glob("dann-on-rotated-moons-seed-0-*/version_0")
    if logger == "csv":
        curve = pd.read_csv(folder / "metrics.csv")
        assert (list(curve.step), curve.lr.is_monotonic_decreasing, curve.loss.min() > 0) == ([25, 50, 60], True, True)
    else:
        assert next(folder.glob("events.out.tfevents.*")).read_bytes().count(b"loss") == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timeout": 0}, "timeout must be"),
        ({"runs_per_gpu": 0}, "runs_per_gpu must be"),
        ({"checkpoint_every": -1}, "checkpoint_every must be"),
        ({"log": "tensorbord"}, "Did you mean 'tensorboard'"),
        ({"address": "127.0.0.1:1"}, "is for the engine ray"),
        ({"engine": "slurm", "slurm": {"array": "0-9"}}, "dabench's own to set"),
        ({"engine": "slurm", "slurm": {"comment": "a\nrm b"}}, "not one line"),
        ({"shard": "3/2"}, "a shard is written I/N"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        dabench.run("quick", **options)


def test_a_missing_engine_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "submitit", None)
    monkeypatch.delitem(sys.modules, "dabench.engines.slurm", raising=False)
    with pytest.raises(InputError, match="pip install submitit"):
        dabench.run("quick", engine="slurm")
