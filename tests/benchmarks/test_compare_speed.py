"""`compare` against the least that a user would do by hand: read both files, fit one model, and write predictions."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

BY_HAND = """
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
source, target = (pd.read_csv(name, dtype={"region": "category"}) for name in ("source.csv", "target.csv"))
labels = source.pop("outcome")
model = HistGradientBoostingClassifier().fit(source, labels)
pd.Series(model.predict(target[source.columns])).to_csv("by-hand.csv")
"""
COMMANDS = {
    "command": ["-m", "dabench", "compare", "source.csv", "target.csv", "--label", "outcome"],
    "python": ["-c", "import dabench; dabench.compare('source.csv', 'target.csv', 'outcome')"],
}


def table(rows, columns, classes, shift):
    rng = np.random.default_rng(round(10 * shift))
    x = rng.normal(size=(rows, columns - 2)) + shift * (np.arange(columns - 2) < 2)
    value = x[:, 2] + x[:, 0] ** 2 - 1 - x[:, 1] * x[:, 2] + rng.logistic(size=rows) / 2
    return pd.DataFrame(x.round(4)).assign(
        region=rng.choice(["north", "south", "east", "west"], rows),
        age=np.where(rng.random(rows) < 0.1, np.nan, rng.integers(18, 90, rows)),
        outcome=np.searchsorted(np.linspace(-3, 3, classes + 1)[1:-1], value),
    )


def resident_bytes(pid):
    """With its children's."""
    with suppress(OSError):
        children = (
            child for each in Path(f"/proc/{pid}/task").glob("*/children") for child in each.read_text().split()
        )
        return 4096 * int(Path(f"/proc/{pid}/statm").read_text().split()[1]) + sum(map(resident_bytes, children))
    return 0


def measure(arguments):
    started, peak = time.perf_counter(), 0
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - started, peak / 1e9


@pytest.mark.benchmark(group="compare")
@pytest.mark.parametrize(
    ("interface", "rows", "columns", "classes"),
    [
        ("command", 10_000, 20, 2),
        ("python", 10_000, 20, 2),
        ("command", 10_000, 100, 2),
        ("command", 10_000, 20, 10),
        ("command", 1_000_000, 20, 2),
        ("command", 1_000_000, 20, 10),
    ],
)
def test_compare(benchmark, report, interface, rows, columns, classes):
    for name, shift in [("source", 0), ("target", 0.7)]:
        table(rows, columns, classes, shift).to_csv(f"{name}.csv", index=False)
    seconds, gigabytes = benchmark.pedantic(measure, (COMMANDS[interface],))
    by_hand = measure(["-c", BY_HAND])[0]
    report(
        f"compare ({interface}), {rows} x {columns}, {classes} classes: {seconds:.1f} s and {gigabytes:.1f} GB,"
        f" {seconds / by_hand:.1f} times one model by hand"
    )
