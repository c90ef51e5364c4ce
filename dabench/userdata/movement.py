"""How far one column has moved between the source and the target."""

from dataclasses import dataclass

import numpy as np

from dabench.userdata.features import Feature

ROWS = 50_000
# The chance of calling any column moved when none has.
LEVEL = 0.01


@dataclass(frozen=True)
class Movement:
    column: str
    distance: float
    """The largest difference in the share of rows that one test of the column picks out, from 0 to 1.

    It is the Kolmogorov-Smirnov statistic for numbers, and the total variation for categories.
    """
    is_clear: bool
    """Beyond what sampling explains."""
    change: str


def movement(feature: Feature, source_rows: int, features: int) -> Movement:
    """`features` is how many are looked at, which raises the bar for each."""
    rng = np.random.default_rng(0)
    sides = feature.x[:source_rows], feature.x[source_rows:]
    source, target = (x[rng.choice(len(x), ROWS, replace=False)] if len(x) > ROWS else x for x in sides)
    # The bound of Dvoretzky, Kiefer and Wolfowitz, over all the tests that the distance is the largest of.
    tests = {"number": 0, "category": len(feature.outputs) * np.log(2), "text": np.log(len(feature.outputs))}
    noise = np.sqrt((np.log(2 * features / LEVEL) + tests[feature.kind]) / 2 * (1 / len(source) + 1 / len(target)))
    distance, change = (
        _of_numbers(source[:, 0], target[:, 0]) if feature.kind == "number" else _of_flags(feature, source, target)
    )
    return Movement(feature.name, float(distance), bool(distance > noise), change)


def _of_numbers(source: np.ndarray, target: np.ndarray) -> tuple[float, str]:
    """Gaps count as the largest value, and then as the smallest."""
    ours, theirs = (np.sort(x[~np.isnan(x)]) for x in (source, target))
    points = np.concatenate([ours, theirs])
    below = ours.searchsorted(points, "right") / len(source) - theirs.searchsorted(points, "right") / len(target)
    gaps = 1 - len(ours) / len(source), 1 - len(theirs) / len(target)
    distance = max(np.abs(below).max(initial=0), np.abs(below + gaps[0] - gaps[1]).max(initial=0))
    if abs(gaps[0] - gaps[1]) > distance / 2 or not (len(ours) and len(theirs)):
        return distance, f"missing in {gaps[0]:.0%} of rows, then {gaps[1]:.0%}"
    moments = np.array([(x.mean(dtype=np.float64), x.std(dtype=np.float64)) for x in (ours, theirs)])
    places = max(0, 2 - int(np.floor(np.log10(moments[:, 1].max() or 1))))
    before, after = (f"{mean:z,.{places}f} ± {spread:,.{places}f}" for mean, spread in moments)
    return distance, f"{before}, then {after}"


def _of_flags(feature: Feature, source: np.ndarray, target: np.ndarray) -> tuple[float, str]:
    names, shares = feature.outputs, np.stack([source.mean(axis=0), target.mean(axis=0)])
    if feature.kind == "category":
        names, shares = [*names, "a rare or new value"], np.column_stack([shares, 1 - shares.sum(axis=1)]).clip(0)
    changes = np.abs(shares[0] - shares[1])
    most = int(changes.round(9).argmax())
    distance = changes.sum() / 2 if feature.kind == "category" else changes[most]
    return distance, f"{names[most]} in {shares[0, most]:.0%} of rows, then {shares[1, most]:.0%}"
