"""What every track provides. The planner, engines, records and board know no more than this."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.metrics import Combination
from dabench.params import Configurable, titled


class Task(ABC):
    """The data and splits of one problem. It is the same for every seed; a track draws the splits."""

    data_origin: str = ""
    """Names any local copy that the task was built from."""
    recipe_defaults: Mapping[str, Any] = {}
    """Options that suit this task, for the recipes that have them. A grid's own values win."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """A digest of the decoded data and of everything that decides its splits."""

    @property
    @abstractmethod
    def traits(self) -> frozenset[str]:
        """What plugins may need, such as `images` or `classification`."""

    def all_domains(self) -> Iterable[Domain]:
        """Those that it was built from, so that a difference in data can be traced to one."""
        return ()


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
    """The track's own values for choosing among params; higher is better. Only `oracle` may read target labels."""
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    """Kept in the record. With `test_labels` and `test_predictions`, the board resamples test rows."""
    warning: str = ""
    """Shown on the board."""


class Helper(NamedTuple):
    """A further recipe that a track trains with, such as a teacher's."""

    recipe: str
    options: Mapping[str, Any]
    defaults: Mapping[str, Any]
    """As `Task.recipe_defaults`."""
    traits: frozenset[str]
    """Of the data that it learns from."""
    needs: tuple[str, ...] = ()


VALIDATION = "validation"
T = TypeVar("T", bound=Task)


class Track(Configurable, ABC, Generic[T]):
    """A protocol: what a method may see, what it returns and how that is scored.

    Its `Param`s are options that a grid may give to any of its tasks.
    """

    baseline: ClassVar[str]
    task_type: ClassVar[type[Task]]
    method_type: ClassVar[type[Configurable]]
    criterion_type: ClassVar[type | None] = None
    """The base class of its criterion plugins, if it takes any. They have a method `score(evidence)`."""
    selection: ClassVar[str | None] = None
    """Its own entry of `Outcome.criteria`, if that chooses among params and not the recipe's criterion."""
    part_types: ClassVar[Mapping[str, type]] = {}
    """The kinds of plugin that a method may name in its param of that name, and their base classes."""
    privileges: ClassVar[tuple[str, ...]] = ()
    """The privileged inputs that references may ask for."""
    optional_metrics: ClassVar[tuple[str, ...]] = ()
    """Those that only some methods have."""
    samples: ClassVar[str] = ""
    """`module:function` that gives the small tasks of `dabench check`. By name, so that it is in no run's id."""

    @abstractmethod
    def metrics(self, task: T) -> Mapping[str, bool | None]:
        """Each metric's name and whether higher is better, or None if it is never ranked. The first leads the board."""

    @abstractmethod
    def evaluate(self, task: T, method: Any, privileged: tuple[str, ...], context: Context) -> Outcome: ...

    def combinations(self, task: T) -> Mapping[str, Combination]:
        """Those of its metrics that the board computes from others."""
        return {}

    def columns(self, task: T) -> Mapping[str, str]:
        """The further metrics that the short table shows, and their headers."""
        return {}

    def helpers(self, task: T) -> Mapping[str, Helper]:
        """By role. A run finds their contexts in `context.helpers`."""
        return {}

    def task_name(self, name: str) -> str:
        """The dataset's name for the task, with the track's options."""
        return titled(name, self.overrides)

    def traits(self, task: T) -> frozenset[str]:
        """The task's traits, and those that the track's options add."""
        return task.traits

    def check(self, task: T, seeds: Iterable[int]) -> None:
        """Refuse options that the task cannot meet."""

    def withheld(self, task: T) -> Mapping[str, str]:
        """The privileged inputs that this task cannot supply, each with what it would take."""
        return {}

    def distances(self, task: T) -> Mapping[str, float]:
        """How far apart the task's domains are: `proxy_a_distance` and `mmd`."""
        return {}

    def evidence(
        self, task: T, runs: Iterable[Mapping[str, np.ndarray]], context: Context
    ) -> Iterator[tuple[Any, bool]]:
        """For the arrays of each run of one seed: what criteria may see, and whether the model has collapsed."""
        raise NotImplementedError(f"{type(self).__name__} has a criterion_type, so it must define evidence()")
