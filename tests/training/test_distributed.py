"""Two real ranks, against one process on the same global batches."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import dabench
from dabench import DeepAdapter, InputError
from dabench.engines.local import LocalEngine
from dabench.engines.options import EngineOptions
from dabench.store import Store
from ddp_probe import first_gradients
from helpers import arrays, benches, record_times, write_grid
from processes import driver, linux_only, wait_until

CAPABLE = benches(lambda method: getattr(method, "_take_step", None) and method().supports_ddp)


def grid(*methods, devices=2, steps=30):
    recipe = {"name": "plain", "steps": steps, "devices": devices}
    return {"recipe": recipe, "seeds": 1, "tasks": {"dataset": "rotated-moons", "rows": 1111}, "methods": methods}


@pytest.mark.parametrize(
    ("devices", "names"),
    [
        (("cpu", "cpu"), ["source-only", "dann", "dan", "cycada", "mgda"]),
        pytest.param(("cpu", "cpu"), list(CAPABLE), marks=pytest.mark.slow),
        pytest.param(("cuda:0", "cuda:1"), list(CAPABLE), marks=pytest.mark.cuda),
    ],
)
def test_every_update_has_the_gradients_of_one_process(devices, names, tmp_path):
    if "cuda:1" in devices and torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    with closing(LocalEngine(EngineOptions(jobs=2))) as engine:
        ranks = engine.map(first_gradients, [(names, rank, devices, str(tmp_path / "meet")) for rank in (0, 1)])
    alone = first_gradients(names, 0, devices[:1], "")
    assert len(alone["cycada"]["gradients"]) > 8
    for name, expected in alone.items():
        np.testing.assert_equal(ranks[0][name]["gradients"], ranks[1][name]["gradients"], name)
        assert len(ranks[0][name]["gradients"]) == len(expected["gradients"]), name
        for ours, theirs in zip(ranks[0][name]["gradients"], expected["gradients"], strict=True):
            assert np.linalg.norm(ours - theirs) <= 1e-3 * np.linalg.norm(theirs) + 1e-6, name
        for ours, theirs in zip(ranks[1][name]["predictions"], expected["predictions"], strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-3, err_msg=name)
    assert (ranks[0]["dann"]["rows"], alone["dann"]["rows"]) == ({8}, {16})


@linux_only
@pytest.mark.slow
def test_a_grid_trains_with_ddp_resumes_and_keeps_one_record(in_process, monkeypatch):
    monkeypatch.setenv("DABENCH_CACHE", "cache")
    write_grid(grid("source-only", "adda", "shot", steps=100))
    with driver("lab.yaml", "--out", "out", "--checkpoint-every", 0) as process:
        wait_until(lambda: list(Path("cache/checkpoints").glob("*/0.npz")))
        process.kill()
    assert "Skipped: shot needs a single device (it cannot do DDP)" in Path("driver.log").read_text()
    with driver("lab.yaml", "--out", "out", "--log", "csv") as process:
        pass
    assert (process.returncode, len(record_times("out"))) == (0, 2)
    curves = [pd.read_csv(path).step for path in Path("out/curves").rglob("metrics.csv")]
    assert sorted(step for curve in curves for step in curve)[0] > 25

    dabench.run("lab.yaml", "one")  # in this process, with whole batches
    two, one = Store(Path("out")), Store(Path("one"))
    for run_id in arrays("out"):
        ours, theirs = (store.record(run_id).array("target_predictions") for store in (two, one))
        assert ours.shape == theirs.shape
        assert np.abs(ours - theirs).mean() < 0.03


class OneRankFails(DeepAdapter):
    def adaptation_loss(self, source, target):
        return source.features.mean() / (1 - torch.distributed.get_rank()) ** -1


def test_when_one_rank_fails_its_cause_is_the_records():
    board = dabench.run(grid(OneRankFails), "out", timeout=60)
    assert set(board.status) == {"failed"}
    assert board.reason.str.contains("ZeroDivisionError").all()


def test_a_batch_must_divide_among_the_devices():
    with pytest.raises(InputError, match="a batch of 64 rows does not divide among 3 devices"):
        dabench.run(grid("dann", devices=3))
