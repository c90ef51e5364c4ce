from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from pydantic import JsonValue

from dabench import AdaptationTask, Dataset, InputError, Param, dataset, titled


class Wrapper(Dataset):
    """A task that is made from another dataset's."""

    base: str | dict[str, JsonValue] = Param()
    """A task as a grid would write it."""

    def base_dataset(self) -> tuple[str, Dataset]:
        options = {"dataset": self.base} if isinstance(self.base, str) else dict(self.base)
        if not (keys := [key for key in options if key.lower() == "dataset"]):
            raise InputError("`base` needs a `dataset` key")
        name = str(options.pop(keys[0]))
        return name, dataset(name, **options)

    def base_task(self, **suggested: Any) -> AdaptationTask:
        """With those of the options that the base has and leaves unset."""
        base = self.base_dataset()[1]
        unset = {name: value for name, value in suggested.items() if base.params.get(name, 0) is None}
        if not isinstance(task := type(base)(**base.params | unset).build(), AdaptationTask):
            raise InputError("the base must be a task of the adaptation track")
        return task

    def with_paths(self, move: Callable[[Path], Path]) -> Self:
        name, base = self.base_dataset()
        return type(self)(**self.params | {"base": {"dataset": name, **base.with_paths(move).params}})

    def task_name(self, dataset: str) -> str:
        name, base = self.base_dataset()
        options = {key: value for key, value in self.overrides.items() if key != "base"}
        return titled(f"{dataset}({base.task_name(name)})", options)
