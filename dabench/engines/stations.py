"""The Ray actors that runs are given to."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle
import ray
from ray.exceptions import RayError

from dabench import runner
from dabench.engines.base import Surroundings
from dabench.engines.local import LocalEngine
from dabench.engines.options import EngineOptions
from dabench.engines.queue import RunQueue
from dabench.errors import InputError, explain
from dabench.files import write_atomically
from dabench.runner import Assignment
from dabench.runs import Record, Run

MAX_FAILED_STARTS = 3
POLL_SECONDS = 1
RESOURCES = {"num_cpus": "CPU", "num_gpus": "GPU"}


class Station:
    """An actor that supervises one run at a time, with the workers and the rules of the local engine."""

    def __init__(self, options: EngineOptions, surroundings: Surroundings) -> None:
        self._engine = LocalEngine(options)
        self._engine.surroundings = surroundings

    def is_ready(self) -> None: ...

    def execute(self, run: Run, assignment: Assignment, task: bytes) -> tuple[Record, dict[str, bytes]]:
        """Its record, and the files of its curves."""
        with TemporaryDirectory() as name:
            own = replace(assignment, curves=Path(name), task=task)
            (record,) = self._engine.work_off(RunQueue([run]), run.setting.ranks, True, own, lambda *_: None)
            files = (path for path in Path(name).rglob("*") if path.is_file())
            return record, {path.relative_to(name).as_posix(): path.read_bytes() for path in files}


class Stations:
    """Only one that has its resources gets a run, so that no run waits for a node that is gone."""

    def __init__(
        self, needs: dict[str, float], most: int | None, options: EngineOptions, surroundings: Surroundings
    ) -> None:
        self._needs, self._most, self._arguments = needs, most, (options, surroundings)
        self._actor: Any = ray.remote(Station).options(**needs)
        self.idle: list[Any] = []
        self._starting: dict[Any, Any] = {}
        self._running: dict[Any, tuple[Any, Run, Path]] = {}
        self._failed_starts = 0
        self._shipped = lru_cache(maxsize=16)(lambda *task: ray.put(cloudpickle.dumps(runner.built_task(*task))))

    @property
    def are_busy(self) -> bool:
        return bool(self._running)

    def start(self, run: Run, assignment: Assignment) -> None:
        station = self.idle.pop()
        task = self._shipped(run.setting.parts["dataset"].model_dump_json(), run.setting.data)
        self._running[station.execute.remote(run, assignment, task)] = station, run, assignment.curves

    def grow(self, waiting: int) -> None:
        room = self._capacity() - len(self.idle) - len(self._running)
        for _ in range(min(room, waiting) - len(self._starting)):
            station = self._actor.remote(*self._arguments)
            self._starting[station.is_ready.remote()] = station

    def finished(self) -> Iterator[tuple[Run, Record | RayError]]:
        """Waits a moment. A run comes with its record, or with how its station was lost."""
        for future in ray.wait([*self._starting, *self._running], timeout=POLL_SECONDS)[0]:
            if future in self._starting:
                self._admit(self._starting.pop(future), future)
                continue
            station, run, curves = self._running.pop(future)
            try:
                record, files = ray.get(future)
            except RayError as error:
                for each in (station, *self.idle):  # idle ones may be on the same node, and would lose the run again
                    ray.kill(each)
                self.idle.clear()
                yield run, error
                continue
            self.idle.append(station)
            for name, content in files.items():
                write_atomically(curves / name, content)
            yield run, record

    def close(self) -> None:
        if ray.is_initialized():
            for station in [*self.idle, *self._starting.values(), *(each[0] for each in self._running.values())]:
                ray.kill(station)

    def _admit(self, station: Any, readiness: Any) -> None:
        try:
            ray.get(readiness)
        except RayError as error:
            self._failed_starts += 1
            if self._failed_starts > MAX_FAILED_STARTS * self._capacity():
                raise InputError(f"Ray cannot start a worker: {explain(error)}") from None
        else:
            self._failed_starts = 0
            self.idle.append(station)

    def _capacity(self) -> int:
        """As the cluster is now. The user may ask for more, which has an autoscaler add nodes."""
        total = ray.cluster_resources()
        fitting = min(total.get(RESOURCES[name], 0) / amount for name, amount in self._needs.items())
        return self._most or max(1, int(fitting + 1e-3))
