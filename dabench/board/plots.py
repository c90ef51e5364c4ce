"""Metrics that were measured at several numbers of labels, such as `accuracy:linear@10`, as curves."""

import re
from collections import defaultdict
from collections.abc import Sequence

from dabench.board.build import Table
from dabench.board.drawing import as_svg, colour, marker, new_figure
from dabench.board.lines import BoardLine
from dabench.hashing import digest
from dabench.names import slug

FOLDER = "plots"
CAPTION = "Accuracy against labels a class, with one standard deviation over seeds."
ON_A_CURVE = re.compile(r"accuracy:(?P<panel>.+)@(?P<labels>\d+)")


def on_curves(table: Table) -> list[BoardLine]:
    lines = (line for line in table.others if line.mean is not None and line.selection == table.criteria[line.method])
    return [line for line in lines if ON_A_CURVE.fullmatch(line.metric)]


def plot_path(line: BoardLine) -> str:
    """Within the output folder. The digest keeps it apart from other tables' files, and from the user's own."""
    return f"{FOLDER}/{slug(f'{line.task} {line.recipe}')}-{digest(line.dataset, line.task, line.recipe)[:8]}.svg"


def draw(lines: Sequence[BoardLine]) -> str:
    """One panel for each evaluation, with a band of one standard deviation."""
    panels: dict[str, dict[str, list[tuple[int, float, float]]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        panel, labels = ON_A_CURVE.findall(line.metric)[0]
        panels[panel][line.method].append((int(labels), 100 * (line.mean or 0), 100 * (line.std or 0)))
    baselines, handles = {line.method for line in lines if line.role == "baseline"}, {}
    places = {method: place for place, method in enumerate(sorted({line.method for line in lines} - baselines))}
    with new_figure(3 * len(panels) + 2, 3.6) as figure:
        for axes, panel in zip(figure.subplots(1, len(panels), sharey=True, squeeze=False)[0], panels, strict=True):
            for method, points in panels[panel].items():
                counts, means, spreads = zip(*sorted(points), strict=True)
                place = places.get(method)
                style = "k--" if place is None else f"{colour(place)}{marker(place)}-"
                (handles[method],) = axes.plot(counts, means, style, markersize=4)
                band = ([mean + sign * spread for mean, spread in zip(means, spreads, strict=True)] for sign in (-1, 1))
                axes.fill_between(counts, *band, color=handles[method].get_color(), alpha=0.1, linewidth=0)
            axes.set(title=panel, xscale="log", xlabel="labels a class")
            axes.set_xticks(counts, list(map(str, counts)))
            axes.minorticks_off()
        figure.axes[0].set_ylabel("accuracy %")
        figure.legend(handles.values(), [f" {method}" for method in handles], loc="outside right upper")
        return as_svg(figure)
