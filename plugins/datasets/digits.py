from typing import Literal

from dabench import AdaptationTask, Dataset, Domain, InputError, Param, cached_arrays, fetch

from .digit_files import decode

Name = Literal["mnist", "usps", "svhn"]


class Digits(Dataset):
    """Training files serve for training and adaptation, and the target's test file for scoring."""

    source: Name | list[Name] = Param()
    target: Name = Param()

    @property
    def sources(self) -> list[Name]:
        return [self.source] if isinstance(self.source, str) else sorted(self.source)

    def task_name(self, dataset: str) -> str:
        return f"{'+'.join(self.sources)}->{self.target}"

    def build(self) -> AdaptationTask:
        names = [*self.sources, self.target]
        if len(set(names)) < len(names):
            raise InputError("the sources and the target must be different domains")
        train, origins = [], []
        for name in names:
            raw = fetch(name)
            arrays = cached_arrays(decode, raw)
            train.append(Domain(name, arrays["train_x"], arrays["train_y"]))
            origins.append(raw.origin(rows=len(arrays["train_y"]) + len(arrays["test_y"])))
        test = Domain(self.target, arrays["test_x"], arrays["test_y"])
        return AdaptationTask(train[:-1], train[-1], test, data_origin="; ".join(filter(None, origins)))
