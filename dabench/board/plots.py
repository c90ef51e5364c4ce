"""Metrics that were measured at several numbers of labels, such as `accuracy:linear@10`, as curves."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence

from dabench.board.lines import BoardLine
from dabench.hashing import digest
from dabench.names import slug

FOLDER = "plots"
ON_A_CURVE = re.compile(r"accuracy:(?P<panel>.+)@(?P<labels>\d+)")
MARKERS = "osD^v"


def on_curves(lines: Sequence[BoardLine]) -> list[BoardLine]:
    return [line for line in lines if line.mean is not None and ON_A_CURVE.fullmatch(line.metric)]


def plot_path(line: BoardLine) -> str:
    """Within the output folder. The digest keeps it apart from other tables' files, and from the user's own."""
    return f"{FOLDER}/{slug(f'{line.task} {line.recipe}')}-{digest(line.dataset, line.task, line.recipe)[:8]}.svg"


def draw(lines: Sequence[BoardLine]) -> bytes:
    """One panel for each evaluation, with a band of one standard deviation."""
    from matplotlib import rc_context  # most boards have no plot
    from matplotlib.figure import Figure

    panels: dict[str, dict[str, list[tuple[int, float, float]]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        panel, labels = ON_A_CURVE.findall(line.metric)[0]
        panels[panel][line.method].append((int(labels), 100 * (line.mean or 0), 100 * (line.std or 0)))
    baselines, handles = {line.method for line in lines if line.role == "baseline"}, {}
    places = {method: place for place, method in enumerate(sorted({line.method for line in lines} - baselines))}
    with rc_context({"text.parse_math": False, "svg.hashsalt": "", "font.size": 9}):
        figure = Figure(figsize=(3 * len(panels) + 2, 3.6), layout="constrained")
        for axes, panel in zip(figure.subplots(1, len(panels), sharey=True, squeeze=False)[0], panels, strict=True):
            for method, points in panels[panel].items():
                counts, means, spreads = zip(*sorted(points), strict=True)
                place = places.get(method)
                style = "k--" if place is None else f"C{place % 10}{MARKERS[place // 10 % len(MARKERS)]}-"
                (handles[method],) = axes.plot(counts, means, style, markersize=4)
                band = ([mean + sign * spread for mean, spread in zip(means, spreads, strict=True)] for sign in (-1, 1))
                axes.fill_between(counts, *band, color=handles[method].get_color(), alpha=0.1, linewidth=0)
            axes.set(title=panel, xscale="log", xlabel="labels a class")
            axes.set_xticks(counts, list(map(str, counts)))
            axes.minorticks_off()
        figure.axes[0].set_ylabel("accuracy %")
        figure.legend(handles.values(), [f" {method}" for method in handles], loc="outside right upper", frameon=False)
        figure.savefig(content := io.BytesIO(), format="svg", metadata={"Date": None})
    return content.getvalue()
