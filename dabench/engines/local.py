"""Runs a grid on this machine's cores and GPUs."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from multiprocessing.connection import wait
from typing import Any

from dabench import hardware, runner
from dabench.engines.base import Engine, OnProgress, T
from dabench.engines.worker import Worker
from dabench.errors import InputError
from dabench.memo import remembered
from dabench.runs import Record, Run

# The networks are small, so one run leaves most of a GPU idle.
WORKERS_PER_GPU = 4


class LocalEngine(Engine):
    def __init__(self, jobs: int | None = None, devices: str = "auto") -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be 1 or more, not {jobs}")
        self._jobs = jobs
        self._requested = devices
        self._workers: dict[int, Worker] = {}

    @cached_property
    def _hardware(self) -> hardware.Hardware:
        return remembered(["hardware", hardware.machine_signature()], lambda: self.call(hardware.probe))

    @cached_property
    def _gpus(self) -> list[int]:
        return choose_gpus(self._requested, len(self._hardware["gpu_bf16"]))

    @property
    def bf16_is_native(self) -> bool:
        if self._gpus:
            return all(self._hardware["gpu_bf16"][gpu] for gpu in self._gpus)
        return self._hardware["cpu_bf16"]

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        worker = self._worker(0)  # its imports serve its runs later
        worker.submit(function, *arguments)
        kind, value = worker.receive()
        if kind == "error":
            raise InputError(value)
        return value

    def execute(self, runs: Sequence[Run], on_progress: OnProgress) -> Iterator[Record]:
        from joblib import cpu_count  # it knows containers' and schedulers' limits

        devices = worker_devices(self._gpus, self._jobs, cpu_count())
        waiting = deque(runs)
        running: dict[int, Run] = {}

        def start_next(slot: int) -> None:
            if waiting:
                running[slot] = run = waiting.popleft()
                self._worker(slot).submit(runner.execute, run, devices[slot], with_report=True)
                on_progress(run, 0.0)

        for slot in range(len(devices)):
            start_next(slot)
        while running:
            ready = wait([self._workers[slot].connection for slot in running])
            for slot in [slot for slot in running if self._workers[slot].connection in ready]:
                kind, value = self._workers[slot].receive()
                if kind == "progress":
                    on_progress(running[slot], value)
                    continue
                run = running.pop(slot)
                start_next(slot)  # first, so that the worker does not wait for the disk
                yield value if kind == "result" else Record(id=run.id, run=run, status="failed", reason=value)

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].stop()

    def _worker(self, slot: int) -> Worker:
        if slot not in self._workers or not self._workers[slot].is_alive:
            self._workers[slot] = Worker()
        return self._workers[slot]


def choose_gpus(request: str, visible: int) -> list[int]:
    """The GPUs that `auto`, `cpu`, `cuda` or a list such as `0,2` means."""
    request = request.strip().lower()
    if request == "cpu":
        return []
    if request == "auto" or (request == "cuda" and visible):
        return list(range(visible))
    numbers = [part.strip().removeprefix("cuda:") for part in request.split(",")]
    if request != "cuda" and not all(number.isdecimal() for number in numbers):
        raise InputError(f"devices must be auto, cpu, cuda or GPU numbers such as 0,1, not {request!r}")
    if not visible or max(map(int, numbers)) >= visible:
        raise InputError(f"devices is {request!r}, but torch sees {visible} GPU(s), numbered from 0")
    return sorted(set(map(int, numbers)))


def worker_devices(gpus: Sequence[int], jobs: int | None, cores: int) -> list[str]:
    """One device for each worker."""
    if not gpus:
        return ["cpu"] * (jobs or cores)
    jobs = jobs or max(len(gpus), min(cores, WORKERS_PER_GPU * len(gpus)))
    return [f"cuda:{gpus[worker % len(gpus)]}" for worker in range(jobs)]
