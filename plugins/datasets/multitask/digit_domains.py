import numpy as np

from dabench import Dataset, MultitaskTask, Param, Subtask

from ..digit_collections import Name, digit_collection, joined_origins


class DigitDomains(Dataset):
    """Each collection of digits is a subtask, with its own rows."""

    domains: list[Name] = Param(["mnist", "usps", "svhn"])
    rows: int | None = Param(None, ge=100)
    """The most labelled rows that a domain keeps. With few, there is more to gain from the others."""

    def build(self) -> MultitaskTask:
        collections = [digit_collection(name) for name in self.domains]
        subtasks = [
            Subtask(train.take(np.random.default_rng(0).permutation(len(train))[: self.rows]), test)
            for train, test, _ in collections
        ]
        return MultitaskTask(subtasks, data_origin=joined_origins(*(each.origin for each in collections)))
