"""On a real one-node SLURM in a network namespace, where one can start, and on submitit's local executor."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from helpers import assert_same_as_local, lab_grid, record_times, write_grid
from processes import driver, kill, linux_only, namespace, wait_until

pytestmark = [linux_only, pytest.mark.usefixtures("lab", "in_process")]
pytest.importorskip("submitit")

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny
SchedulerParameters=batch_sched_delay=0,sched_interval=1
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
KillWait=2
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=usual Nodes=ALL Default=YES PriorityTier=1
PartitionName=urgent Nodes=ALL PriorityTier=2
"""


@pytest.fixture
def slurm(monkeypatch):
    """Runs a command on the cluster, and has the `prefix` for others."""
    if os.geteuid() or not all(map(shutil.which, ["slurmctld", "slurmd", "munged"])):
        pytest.skip("a real SLURM needs root, and the packages slurmctld, slurmd and munge")
    with tempfile.TemporaryDirectory() as folder, namespace("--net") as inside:
        Path(folder).chmod(0o755)
        Path(folder, "slurm.conf").write_text(CONFIGURATION.format(host=socket.gethostname(), folder=folder))
        Path(folder, "key").write_bytes(os.urandom(128))
        monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        daemons = os.environ | {"DAEMON": (mark := uuid.uuid4().hex)}

        def call(*command, env=None):
            return subprocess.run([*inside, *command], env=env, capture_output=True, text=True, check=True).stdout

        call.prefix = inside
        files = [f"--{name}-file={folder}/{name}" for name in ("key", "log", "pid", "seed")]
        try:
            # SLURM resolves no address, not even loopback's, on a machine that has no other.
            call("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
            call("munged", "--force", f"--socket={folder}/munge.socket", *files, env=daemons)
            for daemon in ("slurmctld", "slurmd"):
                call(daemon, "-L", f"{Path.cwd()}/{daemon}.log", env=daemons)
            wait_until(lambda: call("sinfo", "--noheader", "--format=%T").strip() == "idle")
            yield call
        finally:
            kill(mark)


def test_an_array_survives_pre_emption_and_a_killed_driver(slurm):
    grid = write_grid(lab_grid("source-only", {"name": "faulty", "params": {"fault": "hang"}}, seeds=4))
    options = [grid, "--out", "out", "--engine", "slurm", "--jobs", 2, "--slurm", "cpus-per-task=1"]

    def jobs():
        return slurm("squeue", "--noheader", "--array", "--partition=usual", "--states=RUNNING", "--format=%i").split()

    with driver(*options, prefix=slurm.prefix) as first:
        wait_until(lambda: Path("hanging").exists() and len(jobs()) == 1 and len(record_times("out")) >= 4)
        (pre_empted,), finished = jobs(), record_times("out")
        Path("hanging").unlink()
        slurm("sbatch", "--partition=urgent", "--cpus-per-task=2", "--wrap=true")
        wait_until(Path("hanging").exists)
        (orphan,) = jobs()
        assert ("_" in pre_empted, orphan != pre_empted) == (True, True)

        first.kill()
        Path("mended").touch()
        with driver(*options, prefix=slurm.prefix) as second:
            pass
    assert (second.returncode, jobs(), len(record_times("out"))) == (0, [], 8)
    assert finished.keys() <= record_times("out").keys()
    assert_same_as_local(grid)

    with driver(grid, "--engine", "slurm", "--slurm", "partition=nowhere", prefix=slurm.prefix) as refused:
        pass
    assert refused.returncode == 2
    assert "invalid partition" in Path("driver.log").read_text().lower()


@(pytest.mark.slow if shutil.which("slurmctld") else lambda test: test)
def test_the_local_executor_runs_many_to_a_task_and_retries_a_failure():
    grid = write_grid(lab_grid("source-only", {"name": "recentre", "search": True}, "faulty"))
    options = [grid, "--out", "out", "--engine", "slurm", "--jobs", 2, "--slurm", "cluster=local"]
    with driver(*options) as process:
        pass
    assert (process.returncode, len(list(Path("out/slurm").glob("*_submitted.pkl")))) == (1, 2)
    Path("mended").touch()
    with driver(*options) as process:
        pass
    assert "1 to run, 14 cached" in Path("driver.log").read_text()
    assert_same_as_local(grid)
