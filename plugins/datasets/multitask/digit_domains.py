import numpy as np

from dabench import Dataset, MultitaskTask, Param, Subtask

from ..digit_collections import Name, digit_collection
from ..digit_pair import joined_origins


class DigitDomains(Dataset):
    """Each collection of digits is a subtask, with its own rows."""

    domains: list[Name] = Param(["mnist", "usps", "svhn"], min_length=2)
    """All are resized to the first one's size."""
    rows: int | None = Param(None, ge=100)
    """The most labelled rows that a domain keeps. With few, there is more to gain from the others."""

    def build(self) -> MultitaskTask:
        first = digit_collection(self.domains[0])
        collections = [first, *(digit_collection(name, side=first.train.x.shape[-1]) for name in self.domains[1:])]
        subtasks = [
            Subtask(train.take(np.random.default_rng(0).permutation(len(train))[: self.rows]), test)
            for train, test, _ in collections
        ]
        return MultitaskTask(subtasks, data_origin=joined_origins(*(each.origin for each in collections)))
