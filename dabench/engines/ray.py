"""Runs a grid on a Ray cluster. Tasks and loose plugins travel to its nodes, and records travel back."""

import logging
import os
import signal
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import Any
from unittest.mock import patch

import ray
from ray._private import ray_constants
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from dabench import __version__, hardware
from dabench.engines.base import OnProgress
from dabench.engines.local import LocalEngine
from dabench.engines.options import RUNS_PER_GPU, EngineOptions
from dabench.engines.queue import RunQueue
from dabench.engines.stations import Stations
from dabench.errors import InputError, explain
from dabench.runner import Assignment
from dabench.runs import Record

# A run that has lost its node so often is taken to be the cause.
MAX_LOSSES = 3


class RayEngine(LocalEngine):
    """Plans and judges on this machine."""

    shares_files = False

    def __init__(self, options: EngineOptions) -> None:
        options.check_devices_are_left_to("Ray")
        super().__init__(options)
        self._is_ours = False

    @cached_property
    def _nodes(self) -> list[dict[str, Any]]:
        """Those that runs may land on, as the grid starts."""
        if not ray.is_initialized():
            self._connect()
        nodes = [node for node in ray.nodes() if node["Alive"]]
        with_gpus = [node for node in nodes if node["Resources"].get("GPU") and self.options.devices != "cpu"]
        return with_gpus or [node for node in nodes if node["Resources"].get("CPU")]

    @property
    def _uses_gpus(self) -> bool:
        has_gpus = any(node["Resources"].get("GPU") for node in self._nodes)
        return self.options.devices == "cuda" or (has_gpus and self.options.devices == "auto")

    def _connect(self) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        on_sigterm, self._is_ours = signal.getsignal(signal.SIGTERM), True
        address = self.options.address
        try:
            if address:
                ray.init(address, logging_level=logging.ERROR)
            else:
                # Only so does it keep to loopback. Given that address, Ray would swap it for the network's.
                with (
                    patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
                    patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
                ):
                    ray.init("local", include_dashboard=False, logging_level=logging.ERROR)
        except (ConnectionError, RayError, RuntimeError, ValueError) as error:
            raise InputError(f"cannot {f'join Ray at {address}' if address else 'start Ray'}: {error}") from None
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_sigterm)

    @cached_property
    def bf16_is_native(self) -> bool:
        resource = "GPU" if self._uses_gpus else "CPU"
        if not any(node["Resources"].get(resource) for node in self._nodes):
            raise InputError(f"the Ray cluster has no node with a {resource}")
        found = [self._ask(node) for node in self._nodes]
        try:
            answers = ray.get(found)
        except RayError as error:
            raise InputError(f"every Ray node needs dabench installed: {str(error).splitlines()[-1]}") from None
        if others := {version for version, _ in answers} - {__version__}:
            raise InputError(f"a Ray node has dabench {others.pop()}, but this machine has {__version__}")
        return all(all(each["gpu_bf16"] or [False]) if self._uses_gpus else each["cpu_bf16"] for _, each in answers)

    def _ask(self, node: dict[str, Any]) -> Any:
        there = NodeAffinitySchedulingStrategy(node["NodeID"], soft=True)
        return (
            ray.remote(_describe_node)
            .options(num_cpus=0, num_gpus=0.01 * self._uses_gpus, scheduling_strategy=there)
            .remote()
        )

    def check_ranks(self, ranks: int) -> None:
        kinds = ["CPU", *["GPU"] * self._uses_gpus]
        if not any(all(node["Resources"].get(kind, 0) >= ranks for kind in kinds) for node in self._nodes):
            raise InputError(f"it asks for {ranks} devices, but no Ray node has as many {kinds[-1]}s")

    def work_off(
        self, queue: RunQueue, ranks: int, alone: bool, assignment: Assignment, on_progress: OnProgress
    ) -> Iterator[Record]:
        self.stop_workers()
        options = replace(self.options, jobs=None, devices="auto" if self._uses_gpus else "cpu", address=None)
        with closing(Stations(self._needs(ranks, alone), self.options.jobs, options, self.surroundings)) as stations:
            losses = Counter[str]()
            while queue or stations.are_busy:
                while stations.idle and queue:
                    stations.start(run := queue.pop(), assignment)
                    on_progress(run, 0.0)
                stations.grow(len(queue))
                for run, outcome in stations.finished():
                    if isinstance(outcome, Record):
                        queue.learn(outcome)
                        yield outcome
                        continue
                    losses[run.id] += 1
                    if losses[run.id] < MAX_LOSSES:
                        queue.put_back(run)
                    else:
                        reason = f"Ray lost it {MAX_LOSSES} times: {explain(outcome)[:300]}"
                        yield Record(id=run.id, run=run, status="failed", reason=reason)

    def _needs(self, ranks: int, alone: bool) -> dict[str, float]:
        if self._uses_gpus:
            share = 1 if alone or ranks > 1 else 1 / (self.options.runs_per_gpu or RUNS_PER_GPU)
            return {"num_cpus": ranks, "num_gpus": ranks * int(share * 10_000) / 10_000}  # Ray's resolution
        smallest = min(int(node["Resources"]["CPU"]) for node in self._nodes)
        return {"num_cpus": max(ranks, smallest * alone)}

    def close(self) -> None:
        super().close()
        if self._is_ours:
            ray.shutdown()
            self._is_ours = False


def _describe_node() -> tuple[str, hardware.Hardware]:
    import dabench

    engine = LocalEngine(EngineOptions())
    try:
        return dabench.__version__, engine.hardware
    finally:
        engine.close()
