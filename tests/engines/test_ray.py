"""Real Ray, in a network namespace that reaches nothing else."""

import os
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

from helpers import assert_same_as_local, record_times, write_grid
from processes import driver, kill, linux_only, namespace, wait_until

pytestmark = linux_only
pytest.importorskip("ray")

ADDRESS = "127.0.0.1:6379"
METHOD = """\
import os, time
from pathlib import Path
from dabench import RecipeAdapter
from tools.flags import flag

class Waits(RecipeAdapter):
    def training_data(self, problem, context):
        assert not Path("{folder}/study/source.npz").exists() or "NODE" not in os.environ
        flag("{folder}", f"{{os.environ.get('NODE')}}-{{context.seed}}")
        while os.environ.get("NODE") == "doomed" or not Path("{folder}/go").exists():
            time.sleep(0.05)
        return problem.source, context.rng("weights").random(len(problem.source))
"""


@pytest.fixture
def study(monkeypatch):
    """A grid with its own files and plugins."""
    Path("study/tools").mkdir(parents=True)
    for seed, name in enumerate(["source", "target"]):
        x = np.random.default_rng(seed).normal(size=(200, 3))
        np.savez(f"study/{name}", x=x, y=x.sum(axis=1) > x[:, 0] ** 2)
    Path("study/mine.py").write_text(METHOD.format(folder=Path.cwd()))
    Path("study/tools/__init__.py").touch()
    Path("study/tools/flags.py").write_text("def flag(folder, name):\n    open(f'{folder}/{name}.flag', 'w').close()")
    task = {"dataset": "files", "source": "source.npz", "target": "target.npz"}
    grid = {"plugins": "mine.py", "recipe": "linear", "seeds": 4, "tasks": task, "methods": ["source-only", "waits"]}
    with tempfile.TemporaryDirectory() as short:  # a socket's path has at most 107 bytes
        monkeypatch.setenv("RAY_TMPDIR", short)
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        monkeypatch.setenv("RAY_AUTH_TOKEN", uuid.uuid4().hex)
        monkeypatch.setenv("HOME", short)
        monkeypatch.setenv("RAY_worker_niceness", "0")  # or other tests would starve its workers
        yield write_grid(grid, "study/grid.yaml")


@contextmanager
def node(inside, name, *options):
    """It sees neither the study's folder nor the driver's cache."""
    hidden = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs tmpfs study && exec "$@"', "sh"]
    start = [Path(sys.executable).with_name("ray"), "start", "--node-ip-address=127.0.0.1", *options]
    small = ["--object-store-memory=80000000", "--disable-usage-stats"]
    environment = os.environ | {"NODE": name, "NODE_MARK": (mark := uuid.uuid4().hex), "DABENCH_CACHE": f"{name}-cache"}
    try:
        with Path(f"{name}.log").open("w") as log:
            subprocess.run([*inside, *hidden, *start, *small], env=environment, stdout=log, stderr=log, check=True)
        yield mark
    finally:
        kill(mark)


def test_two_nodes_without_the_files_of_which_one_stops_give_the_local_scores(study, in_process):
    with namespace("--net") as inside, ExitStack() as cluster:
        head = ["--head", "--port=6379", "--include-dashboard=false"]
        cluster.enter_context(node(inside, "head", *head, "--num-cpus=2", "--num-gpus=1"))
        doomed = cluster.enter_context(node(inside, "doomed", f"--address={ADDRESS}", "--num-cpus=1", "--num-gpus=1"))
        options = ["--engine", "ray", "--address", ADDRESS, "--runs-per-gpu", 2]
        with driver(study, "--out", "out", *options, prefix=inside) as process:
            # Two runs share the head's one GPU, which exists only in Ray's books.
            wait_until(lambda: sorted(path.name[:4] for path in Path().glob("*.flag")) == ["doom", "head", "head"], 120)
            kill(doomed)
            Path("go").touch()
    assert (process.returncode, len(record_times("out"))) == (0, 8)
    assert len(list(Path().glob("head-*.flag"))) == 4
    assert Path("driver.log").read_text().count("] waits on") == 4
    assert_same_as_local(study)


@pytest.mark.slow
def test_an_embedded_ray_listens_to_loopback_and_ends_with_its_driver(study, in_process):
    with namespace("--net") as inside:
        for change in ("address add 192.0.2.1/32 dev lo", "route add default dev lo src 192.0.2.1"):  # a mock network
            subprocess.run([*inside, "ip", *change.split()], check=True)
        with driver(study, "--out", "out", "--engine", "ray", "--jobs", 1, prefix=inside) as process:
            wait_until(lambda: list(Path().glob("*.flag")), 120)
            sockets = subprocess.run([*inside, "ss", "-Hltnp"], capture_output=True, text=True, check=True).stdout
            process.terminate()
    assert process.returncode == 130
    assert "gcs_server" in sockets
    assert [line for line in sockets.splitlines() if "127.0.0.1" not in line.split()[3]] == []
