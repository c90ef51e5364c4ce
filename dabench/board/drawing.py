"""Figures that look the same whatever the user's matplotlib settings, and have the same bytes each time."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STYLE = {
    "text.parse_math": False,
    "svg.hashsalt": "",
    "svg.fonttype": "none",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
MARKERS = "osD^v"


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    from matplotlib import style  # most output folders have no plot
    from matplotlib.figure import Figure

    # Of long names, and of letters that the browser has though matplotlib's font lacks them.
    with style.context(["default", STYLE]), warnings.catch_warnings(action="ignore", category=UserWarning):
        yield Figure(figsize=(width, height), layout="constrained")


def as_svg(figure: Figure) -> str:
    figure.savefig(text := io.StringIO(), format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]


def colour(place: int) -> str:
    return f"C{place % 10}"


def marker(place: int) -> str:
    """A new one each time that the colours repeat."""
    return MARKERS[place // 10 % len(MARKERS)]
