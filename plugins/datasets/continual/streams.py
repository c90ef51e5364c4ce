import csv
from typing import Literal

import numpy as np

from dabench import Dataset, Domain, Param, StreamTask, fetch

# Not the row's number and the date, which only grow.
MEASUREMENTS = ("day", "period", "nswprice", "nswdemand", "vicprice", "vicdemand", "transfer")


class Electricity(Dataset):
    """Whether the price in New South Wales is above its mean of the last day, every half hour."""

    def build(self) -> StreamTask:
        raw = fetch("electricity")
        with raw["electricity_openml.csv"].open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        x = np.array([[row[name] for name in MEASUREMENTS] for row in rows], float)
        stream = Domain("electricity", x, np.array([row["class"] for row in rows]))
        return StreamTask(stream, data_origin=raw.origin(rows=len(rows)))


class DriftingPlane(Dataset):
    """The label is the side of a plane that turns in the first two columns, evenly or in four jumps."""

    rows: int = Param(10_000, ge=100, le=10_000_000)
    columns: int = Param(5, ge=2, le=1000)
    turns: float = Param(1.0, ge=0)
    drift: Literal["gradual", "abrupt"] = Param("gradual")
    noise: float = Param(0.05, ge=0, le=0.5)
    """The share of labels that are flipped."""

    def build(self) -> StreamTask:
        rng = np.random.default_rng(0)
        x, progress = rng.normal(size=(self.rows, self.columns)), np.arange(self.rows) / self.rows
        angle = 2 * np.pi * self.turns * (progress if self.drift == "gradual" else np.floor(5 * progress) / 5)
        side = x[:, 0] * np.cos(angle) + x[:, 1] * np.sin(angle) > 0
        return StreamTask(Domain("stream", x, (side ^ (rng.random(self.rows) < self.noise)).astype(int)))
