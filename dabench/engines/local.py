"""Runs a grid on this machine's cores and GPUs."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from multiprocessing.connection import wait
from typing import Any

from dabench import hardware, runner
from dabench.engines.base import Engine, OnProgress, T
from dabench.engines.worker import Message, Worker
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
        self._surroundings: list[tuple[Callable[..., AbstractContextManager[Any]], tuple[Any, ...]]] = []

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

    def enter(self, manager: Callable[..., AbstractContextManager[Any]], *arguments: Any) -> None:
        self._surroundings.append((manager, arguments))
        for worker in self._workers.values():
            worker.enter(manager, arguments)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return self.map(function, [arguments])[0]  # the first worker's imports serve its runs later

    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        results: dict[int, T] = {}
        slots = len(calls) if len(calls) < 2 else self._jobs or _cores()
        for number, (kind, value) in self._dispatch(
            range(len(calls)), slots, lambda slot, number: self._worker(slot).submit(function, *calls[number])
        ):
            if kind == "error":
                raise InputError(value)
            results[number] = value
        return [results[number] for number in range(len(calls))]

    def execute(self, runs: Sequence[Run], on_progress: OnProgress) -> Iterator[Record]:
        devices = worker_devices(self._gpus, self._jobs, _cores())

        def start(slot: int, run: Run) -> None:
            self._worker(slot).submit(runner.execute, run, devices[slot], with_report=True)
            on_progress(run, 0.0)

        for run, (kind, value) in self._dispatch(runs, len(devices), start):
            if kind == "progress":
                on_progress(run, value)
            else:
                yield value if kind == "result" else Record(id=run.id, run=run, status="failed", reason=value)

    def _dispatch(self, items: Iterable[T], slots: int, start: Callable[[int, T], None]) -> Iterator[tuple[T, Message]]:
        """Keeps each slot's worker busy, and yields what they send."""
        waiting = deque(items)
        running: dict[int, T] = {}

        def start_next(slot: int) -> None:
            if waiting:
                running[slot] = waiting.popleft()
                start(slot, running[slot])

        for slot in range(slots):
            start_next(slot)
        while running:
            ready = wait([self._workers[slot].connection for slot in running])
            for slot in [slot for slot in running if self._workers[slot].connection in ready]:
                item, message = running[slot], self._workers[slot].receive()
                if message[0] != "progress":
                    del running[slot]
                    start_next(slot)  # first, so that the worker does not wait for the disk
                yield item, message

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].stop()

    def _worker(self, slot: int) -> Worker:
        if slot not in self._workers or not self._workers[slot].is_alive:
            self._workers[slot] = Worker()
            for manager, arguments in self._surroundings:
                self._workers[slot].enter(manager, arguments)
        return self._workers[slot]


def _cores() -> int:
    from joblib import cpu_count  # it knows containers' and schedulers' limits

    return cpu_count()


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
