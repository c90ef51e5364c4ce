"""Whatever happens, no finished run is lost, none is counted twice, and no process is left behind."""

import random
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest

import dabench
from dabench.files import write_atomically
from helpers import arrays, assert_same_as_local, lab_grid, record_times, write_grid
from processes import driver, linux_only, namespace, wait_until

pytestmark = [linux_only, pytest.mark.usefixtures("lab")]


def faulty_grid(fault):
    return write_grid(lab_grid("source-only", {"name": "faulty", "params": {"fault": fault}}))


def statuses(out="out"):
    runs = pd.read_csv(Path(out, "runs.csv")).query("metric == 'accuracy'")
    assert runs.run_id.is_unique
    return runs.status.value_counts().to_dict()


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_grid_keeps_its_runs_and_resumes(inline_cli, stop):
    with driver(faulty_grid("hang"), "--out", "out", "--jobs", 2) as process:
        wait_until(lambda: Path("hanging").exists() and len(record_times("out")) == 5)
        process.send_signal(getattr(signal, stop))
    assert process.returncode == (-9 if stop == "SIGKILL" else 130)
    dabench.leaderboard("out")
    assert statuses() == {"ok": 5, "incomplete": 1}

    finished = record_times("out")
    Path("mended").touch()
    assert "1 to run, 5 cached" in inline_cli("run", "lab.yaml", "--out", "out").stderr
    assert finished.items() <= record_times("out").items()
    assert statuses() == {"ok": 6}


def test_a_grid_killed_twenty_times_at_random_gives_the_undisturbed_scores(in_process):
    slow = {"name": "faulty", "params": {"fault": "", "nap": 0.01}}
    grid = write_grid(lab_grid("source-only", "recentre", slow, seeds=100))
    rng, finished = random.Random(0), {}
    for kill in range(20):
        with driver(grid, "--out", "out", "--jobs", 1) as process:
            if kill % 4:  # in mid-grid, or else as it starts
                wait_until(lambda before=finished: len(record_times("out")) > len(before))
            time.sleep(rng.uniform(0, 0.03 if kill % 4 else 0.8))
            process.kill()
        assert process.returncode == -9
        earlier, finished = finished, record_times("out")
        assert earlier.items() <= finished.items()
    assert 15 <= len(finished) < 300
    dabench.run(grid, "out", quiet=True)
    assert_same_as_local(grid)
    assert not list(Path("out").rglob("*.partial"))


@pytest.mark.parametrize(
    ("fault", "status", "reason"),
    [
        ("segfault", "failed", "killed by SIGSEGV"),
        ("vanish", "failed", "exited with status 0"),
        ("hang", "timeout", "not finished after 0.5 s"),
    ],
)
def test_a_worker_that_crashes_exits_or_hangs_costs_one_run(fault, status, reason, in_process):
    with driver(faulty_grid(fault), "--out", "out", "--jobs", 1, "--timeout", 0.5) as process:
        pass
    assert (process.returncode, statuses()) == (1, {"ok": 5, status: 1})
    assert reason in Path("out/leaderboard.csv").read_text()
    assert "\x1b" not in Path("driver.log").read_text()
    Path("mended").touch()
    assert dabench.run("lab.yaml", "out", dry_run=True).retry.sum() == 1
    dabench.run("lab.yaml", "out")
    assert statuses() == {"ok": 6}


def test_a_run_that_is_out_of_memory_is_retried_alone():
    with driver(faulty_grid("crowded"), "--out", "out", "--jobs", 2) as process:
        pass
    assert (process.returncode, statuses()) == (0, {"ok": 6})
    assert "[6/6] faulty on blobs, seed 1" in Path("driver.log").read_text()


def test_a_nan_loss_is_a_diverged_row(in_process):
    class Explodes(dabench.DeepAdapter):
        def adaptation_loss(self, source, target):
            return source.features.sum() * (float("nan") if self.progress > 0.5 else 0)

    dabench.run(lab_grid("source-only", Explodes, recipe={"name": "plain", "steps": 40}, seeds=1), "out")
    assert statuses() == {"ok": 1, "diverged": 1}


def test_a_full_disk_stops_the_grid_and_keeps_what_it_has():
    Path("disk").mkdir()
    grid = write_grid(lab_grid(seeds=40))
    with namespace("--mount") as inside:

        def shell(command):
            return subprocess.run([*inside, "sh", "-c", command], check=True, capture_output=True, text=True).stdout

        inside = [*inside[:-1], "env", f"--chdir={Path.cwd()}"]
        shell("mount -t tmpfs -o size=200k tmpfs disk")
        with driver(grid, "--out", "disk/out", prefix=inside, DABENCH_CACHE="disk/cache") as process:
            pass
        assert process.returncode == 2
        assert "Finished runs are kept" in Path("driver.log").read_text()
        assert "No space left on device: 'disk/out/records/" in Path("driver.log").read_text()
        kept = len(shell("ls -A disk/out/records").split())
        shell("mount -o remount,size=20m disk")
        with driver(grid, "--out", "disk/out", prefix=inside, DABENCH_CACHE="disk/cache") as process:
            pass
        assert f"{80 - kept} to run, {kept} cached" in Path("driver.log").read_text()
        shell("cp -r disk/out out")
    assert (process.returncode, statuses(), 5 < kept < 80) == (0, {"ok": 80}, True)


@pytest.mark.parametrize("damage", ["cut short", "unwritable"])
def test_damaged_caches_are_made_again(damage, in_process, monkeypatch):
    monkeypatch.setenv("DABENCH_CACHE", "cache")
    grid = {"recipe": {"name": "plain", "steps": 5}, "seeds": 1, "tasks": "font-digits", "methods": "adabn"}
    dabench.run(grid, "first")
    files = [path for path in Path("cache").rglob("*") if path.is_file()]
    assert {path.parts[1] for path in files} >= {"arrays", "stages", "answers"}
    for path in files:
        write_atomically(path, path.read_bytes()[: path.stat().st_size // 2])  # this process has mapped the old one
    if damage == "unwritable":
        monkeypatch.setenv("DABENCH_CACHE", str(files[0]))
    dabench.run(grid, "second")
    assert arrays("first") == arrays("second")


def test_a_second_driver_is_refused_and_disturbs_nothing(inline_cli):
    with driver(faulty_grid("hang"), "--out", "out", "--jobs", 2) as process:
        wait_until(lambda: len(record_times("out")) == 5)
        before = Path("out/dabench-manifest.json").read_bytes(), record_times("out")
        with pytest.raises(dabench.InputError, match="another dabench is writing to out"):
            dabench.run(lab_grid("recentre"), "out")
        assert (Path("out/dabench-manifest.json").read_bytes(), record_times("out")) == before
        process.terminate()
    assert statuses() == {"ok": 5, "incomplete": 1}
