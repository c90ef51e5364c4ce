"""Runs a grid on this machine's cores and GPUs."""

import math
import tempfile
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from dabench import hardware, runner
from dabench.engines.base import Engine, OnProgress, Surroundings, T
from dabench.engines.devices import choose_accelerators, cores, teams
from dabench.engines.options import EngineOptions
from dabench.engines.queue import RunQueue
from dabench.engines.worker import Message, Worker
from dabench.errors import InputError
from dabench.memo import remembered
from dabench.runner import Assignment
from dabench.runs import Record, Run
from dabench.store import Store

# A run's time counts from when its worker has imported its plugins and built its task, or else from this much later.
SET_UP_SECONDS = 120


@dataclass
class _Attempt:
    run: Run
    workers: list[Worker]
    """One for each rank."""
    rendezvous: Path
    started: float
    has_begun: bool = False
    record: Record | None = None
    """The first rank's, until the others have finished too."""
    finished: int = 0


class LocalEngine(Engine):
    def __init__(self, options: EngineOptions) -> None:
        super().__init__(options)
        self.surroundings: Surroundings = []
        self._workers: dict[int, Worker] = {}

    @cached_property
    def hardware(self) -> hardware.Hardware:
        return remembered(["hardware", hardware.machine_signature()], lambda: self.call(hardware.probe))

    @cached_property
    def accelerators(self) -> list[str]:
        return choose_accelerators(self.options.devices, self.hardware)

    @property
    def bf16_is_native(self) -> bool:
        gpus = {f"cuda:{number}": is_native for number, is_native in enumerate(self.hardware["gpu_bf16"])}
        return all(map(gpus.get, self.accelerators)) if self.accelerators else self.hardware["cpu_bf16"]

    def check_ranks(self, ranks: int) -> None:
        if 0 < len(self.accelerators) < ranks:
            raise InputError(f"it asks for {ranks} devices, but there is only {', '.join(self.accelerators)}")

    def enter(self, manager: Callable[..., AbstractContextManager[Any]], *arguments: Any) -> None:
        self.surroundings.append((manager, arguments))
        for worker in self._workers.values():
            worker.enter(manager, arguments)

    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        results: dict[int, T] = {}
        waiting, running = deque(enumerate(calls)), dict[int, int]()
        slots = len(calls) if len(calls) < 2 else self.options.jobs or cores()  # their imports serve runs later
        while waiting or running:
            for slot in [slot for slot in range(slots) if slot not in running][: len(waiting)]:
                running[slot], arguments = waiting.popleft()
                self._worker(slot).submit(function, *arguments)
            ready = wait([self._workers[slot].connection for slot in running])
            for slot in [slot for slot in running if self._workers[slot].connection in ready]:
                kind, value = self._workers[slot].receive()
                if kind != "result":
                    raise InputError(value)
                results[running.pop(slot)] = value
        return [results[number] for number in range(len(calls))]

    def execute(self, runs: Sequence[Run], store: Store, on_progress: OnProgress) -> Iterator[Record]:
        by_ranks = defaultdict(list)
        for run in runs:
            by_ranks[run.setting.ranks].append(run)
        assignment = self.assignment(store)
        for ranks, alike in sorted(by_ranks.items(), reverse=True):
            crowded = []
            for record in self.work_off(RunQueue(alike), ranks, False, assignment, on_progress):
                if record.is_out_of_memory:
                    crowded.append(record.run)
                else:
                    yield record
            if crowded:
                self.stop_workers()  # idle ones hold memory too
                yield from self.work_off(RunQueue(crowded), ranks, True, assignment, on_progress)

    def assignment(self, store: Store) -> Assignment:
        return Assignment(self.options.checkpoint_seconds, self.options.log, store.curves, self.options.caches_stages)

    def work_off(
        self, queue: RunQueue, ranks: int, alone: bool, assignment: Assignment, on_progress: OnProgress
    ) -> Iterator[Record]:
        """Runs with so many ranks. If `alone`, each has its devices to itself."""
        places = teams(self.accelerators, cores(), self.options, ranks, alone)
        running: dict[int, _Attempt] = {}
        if ranks > 1 and self.accelerators:
            self.stop_workers()  # they may hold other GPUs

        def start_next(place: int) -> None:
            if queue:
                running[place] = self._start(queue.pop(), place, places[place], assignment)
                on_progress(running[place].run, 0.0)

        for place in range(len(places)):
            start_next(place)
        while running:
            patience = min(60, *map(self._seconds_left, running.values()))
            ready = wait([worker.connection for each in running.values() for worker in each.workers], patience)
            for place, attempt in list(running.items()):
                if record := self._outcome(attempt, ready, on_progress):
                    if record.status == "timeout" or record.is_out_of_memory or (ranks > 1 and record.status != "ok"):
                        for worker in attempt.workers:
                            worker.stop()
                    if ranks > 1:
                        attempt.rendezvous.unlink(missing_ok=True)
                    del running[place]
                    queue.learn(record)
                    start_next(place)  # first, so that the worker does not wait for the disk
                    yield record
        if ranks > 1 and self.accelerators:
            self.stop_workers()

    def _start(self, run: Run, place: int, devices: tuple[str, ...], assignment: Assignment) -> _Attempt:
        workers = [self._worker(place * len(devices) + rank) for rank in range(len(devices))]
        rendezvous = Path(tempfile.gettempdir(), f"dabench-{uuid.uuid4().hex}")
        for rank, worker in enumerate(workers):
            own = replace(assignment, rank=rank, devices=devices, rendezvous=str(rendezvous))
            if own.task and worker.task == run.setting.data:
                own = replace(own, task=b"")
            worker.task = run.setting.data
            worker.submit(runner.execute, run, own, with_report=True)
        return _Attempt(run, workers, rendezvous, time.monotonic())

    def _outcome(self, attempt: _Attempt, ready: list[Any], on_progress: OnProgress) -> Record | None:
        """Reads what its workers have sent. The record, once all have finished or one has failed."""
        messages = [(rank, each.receive()) for rank, each in enumerate(attempt.workers) if each.connection in ready]
        run, seconds = attempt.run, time.monotonic() - attempt.started
        for rank, (kind, value) in sorted(messages, key=_causes_first):
            if kind == "progress":
                if not attempt.has_begun:
                    attempt.has_begun, attempt.started = True, time.monotonic()
                on_progress(run, value)
            elif kind != "result":
                oom = kind == "killed"
                return Record(id=run.id, run=run, status="failed", reason=value, seconds=seconds, is_out_of_memory=oom)
            elif value.status != "ok":
                return value
            else:
                attempt.record, attempt.finished = value if rank == 0 else attempt.record, attempt.finished + 1
        if attempt.finished == len(attempt.workers):
            return attempt.record
        if self._seconds_left(attempt) <= 0:
            reason = f"not finished after {self.options.timeout:g} s"
            return Record(id=run.id, run=run, status="timeout", reason=reason, seconds=seconds)
        return None

    def _seconds_left(self, attempt: _Attempt) -> float:
        allowed = (self.options.timeout or math.inf) + SET_UP_SECONDS * (not attempt.has_begun)
        return attempt.started + allowed - time.monotonic()

    def stop_workers(self) -> None:
        while self._workers:
            self._workers.popitem()[1].stop()

    def close(self) -> None:
        self.stop_workers()

    def _worker(self, slot: int) -> Worker:
        if slot not in self._workers or not self._workers[slot].is_alive:
            if slot in self._workers:
                self._workers[slot].stop()
            self._workers[slot] = Worker()
            for manager, arguments in self.surroundings:
                self._workers[slot].enter(manager, arguments)
        return self._workers[slot]


def _causes_first(sent: tuple[int, Message]) -> bool:
    """When one rank dies, the others fail for the lack of it."""
    return sent[1][0] in ("progress", "result")
