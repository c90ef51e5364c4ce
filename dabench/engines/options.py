"""How runs are executed. None of it changes a score, so none of it is in a run's id."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from dabench.context import CHECKPOINT_SECONDS
from dabench.errors import InputError
from dabench.names import match_name

LOGGERS = ("csv", "tensorboard")
MAX_JOBS = 10_000
# The networks are small, so one run leaves most of a GPU idle.
RUNS_PER_GPU = 4


@dataclass
class EngineOptions:
    jobs: int | None = None
    devices: str = "auto"
    runs_per_gpu: int | None = None
    timeout: float | None = None
    checkpoint_every: float | None = None
    log: str | None = None
    address: str | None = None
    slurm: Mapping[str, Any] = field(default_factory=dict)
    caches_stages: bool = True

    def __post_init__(self) -> None:
        self.devices = str(self.devices).strip().lower()
        for name in ("jobs", "runs_per_gpu"):
            if (count := getattr(self, name)) is not None and not 1 <= count <= MAX_JOBS:
                raise InputError(f"{name} must be from 1 to {MAX_JOBS:,}, not {count}")
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"timeout must be a number of seconds above 0, not {self.timeout}")
        if not self.checkpoint_seconds >= 0:
            raise InputError(f"checkpoint_every must be a number of seconds, not {self.checkpoint_every}")
        self.log = self.log and match_name(self.log, LOGGERS, "logger")
        if self.log == "tensorboard" and not (find_spec("tensorboardX") or find_spec("tensorboard")):
            raise InputError("the logger tensorboard is not installed. Run: pip install tensorboardX")

    def check_devices_are_left_to(self, scheduler: str) -> None:
        if self.devices not in ("auto", "cpu", "cuda"):
            raise InputError(
                f"{scheduler} chooses the GPUs, so devices must be auto, cpu or cuda, not {self.devices!r}"
            )

    @property
    def checkpoint_seconds(self) -> float:
        return CHECKPOINT_SECONDS if self.checkpoint_every is None else self.checkpoint_every
