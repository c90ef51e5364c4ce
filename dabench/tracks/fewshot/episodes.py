"""Draws N-way episodes from labelled rows."""

import numpy as np


class ClassRows:
    """The rows of each class."""

    def __init__(self, labels: np.ndarray) -> None:
        self.classes, members, self.sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self._rows = np.split(np.argsort(members, kind="stable"), self.sizes.cumsum()[:-1])

    def __len__(self) -> int:
        return len(self.classes)

    def draw(self, episodes: int, ways: int, examples: int, rng: np.random.Generator) -> np.ndarray:
        """Row numbers, as episodes x ways x examples. They repeat within an episode only if a class has too few."""
        drawn = np.empty((episodes, ways, examples), np.int64)
        for episode in drawn:
            for way, chosen in zip(episode, rng.choice(len(self), ways, replace=False), strict=True):
                rows = self._rows[chosen]
                way[:] = rng.choice(rows, examples, replace=len(rows) < examples)
        return drawn
