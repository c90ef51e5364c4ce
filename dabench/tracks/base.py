"""What every track provides. The planner, engines, records and board know no more than this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from dabench.context import Context
from dabench.params import Configurable, titled


class Task(ABC):
    """The data and splits of one problem. It is the same for every seed; a track draws the splits."""

    data_origin: str = ""
    """Names any local copy that the task was built from."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """A digest of the decoded data and of everything that decides its splits."""

    @property
    @abstractmethod
    def traits(self) -> frozenset[str]:
        """What plugins may need, such as `images` or `classification`."""


class Dataset(Configurable, ABC):
    """Builds a task from the options in a grid, which are its `Param`s."""

    @abstractmethod
    def build(self) -> Task: ...

    def task_name(self, dataset: str) -> str:
        """The task's name on the board. Different options must give different names."""
        return titled(dataset, self.overrides)


@dataclass(frozen=True)
class Outcome:
    """What a track measured in one run."""

    scores: dict[str, float]
    criteria: dict[str, float] = field(default_factory=dict)
    """Values for choosing among params; higher is better. Only `oracle` may read target labels."""
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    """Kept in the record. With `test_labels` and `test_predictions`, the board resamples test rows."""


T = TypeVar("T", bound=Task)


class Track(ABC, Generic[T]):
    """A protocol: what a method may see, what it returns and how that is scored."""

    baseline: ClassVar[str]
    task_type: ClassVar[type[Task]]
    method_type: ClassVar[type[Configurable]]
    privileges: ClassVar[tuple[str, ...]] = ()
    """The privileged inputs that references may ask for."""

    @abstractmethod
    def metrics(self, task: T) -> Mapping[str, bool]:
        """Each metric's name and whether higher is better. The first leads the board."""

    @abstractmethod
    def evaluate(self, task: T, method: Any, privileged: tuple[str, ...], context: Context) -> Outcome: ...
