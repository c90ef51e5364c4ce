"""Runs a grid as a SLURM job array. Each task is a local engine that saves its records in the output folder."""

import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import submitit

from dabench.engines.base import OnProgress, Surroundings
from dabench.engines.local import LocalEngine
from dabench.engines.options import EngineOptions
from dabench.engines.queue import RunQueue
from dabench.errors import InputError
from dabench.hashing import digest
from dabench.runs import Record, Run
from dabench.store import Store

FOLDER = "slurm"
DEFAULTS = {"time": 240, "cpus-per-task": 4}
MAX_TASKS, RUNS_A_TASK = 32, 16
# So many arrays in a row may end without one finished run.
MAX_FRUITLESS = 3
POLL_SECONDS, QUEUE_SECONDS = 0.5, 10
# The options that the array itself depends on.
RESERVED = {"array", "job-name", "nodes", "ntasks", "ntasks-per-node", "output", "error", "signal", "wrap"}


class SlurmEngine(LocalEngine):
    """Plans and judges on this machine, whose hardware therefore decides the precision `auto`."""

    def __init__(self, options: EngineOptions) -> None:
        options.check_devices_are_left_to("SLURM")
        super().__init__(replace(options, devices="cpu" if options.devices == "cpu" else "auto"))
        self._devices, self._settings = options.devices, _settings(options)
        self._is_local = self._settings.pop("cluster", "slurm") == "local"
        if not (self._is_local or shutil.which("sbatch")):
            raise InputError("there is no sbatch on this machine. Start dabench on a login node of the cluster")
        self._jobs: list[Any] = []
        self._name = ""

    @property
    def bf16_is_native(self) -> bool:
        return super().bf16_is_native and (bool(self.accelerators) or not _asks_for_gpus(self._settings))

    def check_ranks(self, ranks: int) -> None:
        """A task does, since only it sees its GPUs."""

    def execute(self, runs: Sequence[Run], store: Store, on_progress: OnProgress) -> Iterator[Record]:
        self.stop_workers()
        self._name = f"dabench-{digest(str(store.folder.resolve()))[:10]}"
        self._cancel()  # those of a driver that was killed
        missing = {run.id: run for run in runs}
        for run_id in missing.keys() & store.ids():
            if not ((record := store.record(run_id)) and record.is_final):
                store.discard(run_id)
        fruitless = 0
        while missing:
            before = len(missing)
            self._submit(list(missing.values()), store)
            yield from self._collect(missing, store)
            if (fruitless := (fruitless + 1) * (len(missing) == before)) == MAX_FRUITLESS:
                reason = f"{MAX_FRUITLESS} job arrays ended without it; see the logs in the folder {FOLDER}"
                yield from (Record(id=run.id, run=run, status="failed", reason=reason) for run in missing.values())
                return

    def _submit(self, runs: list[Run], store: Store) -> None:
        folder, queue = store.folder.resolve() / FOLDER, RunQueue(runs)
        if self._is_local:
            executor: Any = submitit.LocalExecutor(folder)
            executor.update_parameters(timeout_min=10**6)
        else:
            executor = submitit.SlurmExecutor(folder)
            own = {name.replace("-", "_"): self._settings[name] for name in DEFAULTS}
            further = {name: value for name, value in self._settings.items() if name not in DEFAULTS}
            executor.update_parameters(**own, job_name=self._name, additional_parameters=further)
        count = min(len(runs), self.options.jobs or min(MAX_TASKS, -(-len(runs) // RUNS_A_TASK)))
        ordered = [queue.pop() for _ in runs]
        options = replace(self.options, jobs=None, devices=self._devices, slurm={})
        task = _ArrayTask(options, self.surroundings, store.folder.resolve())
        try:
            self._jobs = executor.map_array(task, [ordered[number::count] for number in range(count)])
        except submitit.core.utils.FailedJobError as error:
            raise InputError(f"SLURM refused the job: {str(error).strip()}") from None

    def _collect(self, missing: dict[str, Run], store: Store) -> Iterator[Record]:
        """Until the array has ended, for whatever reason."""
        asked, is_active = time.monotonic(), True
        while missing and is_active:
            time.sleep(POLL_SECONDS)
            if time.monotonic() - asked >= QUEUE_SECONDS or all(job.paths.result_pickle.exists() for job in self._jobs):
                asked, is_active = time.monotonic(), self._is_active()
            for run_id in missing.keys() & store.ids():
                if record := store.record(run_id):
                    del missing[run_id]
                    yield record

    def _is_active(self) -> bool:
        if self._is_local:
            return not all(job.done(force_check=True) for job in self._jobs)
        # submitit would ask sacct, which needs an accounting database. A controller that does not answer may be busy.
        listed = subprocess.run(["squeue", "--noheader", "--me", f"--name={self._name}"], capture_output=True)
        return bool(listed.returncode or listed.stdout.strip())

    def _cancel(self) -> None:
        if self._is_local:
            for job in self._jobs:
                job.cancel(check=False)
        else:
            subprocess.run(["scancel", "--me", f"--name={self._name}"], capture_output=True)
        self._jobs = []

    def close(self) -> None:
        super().close()
        if self._name:
            self._cancel()


class _ArrayTask:
    def __init__(self, options: EngineOptions, surroundings: Surroundings, folder: Path) -> None:
        self.options, self.surroundings, self.folder = options, surroundings, folder

    def __call__(self, runs: list[Run]) -> None:
        """After a pre-emption it starts again, and passes over what is done."""
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # submitit would wait to be killed
        store, engine = Store(self.folder), LocalEngine(self.options)
        engine.surroundings = self.surroundings
        with closing(engine):
            engine.check_ranks(max(run.setting.ranks for run in runs))
            for record in engine.execute([run for run in runs if not store.record(run.id)], store, lambda *_: None):
                if record.status == "failed":
                    time.sleep(POLL_SECONDS)  # SLURM signals the workers too, and this process may be next
                store.save(record)


def _typed(value: Any) -> Any:
    """submitit takes minutes as a number, and a flag such as `exclusive=` as True."""
    return True if value == "" else int(value) if isinstance(value, str) and value.isdecimal() else value


def _settings(options: EngineOptions) -> dict[str, Any]:
    given = {str(name).lstrip("-").replace("_", "-"): value for name, value in options.slurm.items()}
    for name, value in given.items():
        if name in RESERVED or not name.replace("-", "").isalnum() or not str(value).isprintable():
            raise InputError(f"the SLURM option {name!r} is dabench's own to set, or is not one line of text")
    given = {name: _typed(value) for name, value in given.items()}
    return DEFAULTS | ({"gpus-per-node": 1} if options.devices == "cuda" and not _asks_for_gpus(given) else {}) | given


def _asks_for_gpus(settings: dict[str, Any]) -> bool:
    return any(name.startswith(("gres", "gpus")) for name in settings)
