"""The figures of a published page, which holds them itself."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from dabench.board import plots
from dabench.board.across import Block
from dabench.board.build import Table
from dabench.board.drawing import as_svg, colour, marker, new_figure
from dabench.board.lines import BoardLine
from dabench.board.page import Figure
from dabench.board.sheets import as_png
from dabench.board.summary import PERCENTAGES, shown_metric
from dabench.store import Store

MAX_METHODS = 60
MAX_NAME = 36
SECONDS = np.outer(10.0 ** np.arange(-3, 7), (1, 3)).ravel()
SHEETS_WITHHELD = "Its sheets are left out, because they show images from a local copy or the author's own data."


def table_figures(table: Table, store: Store, shows_rows: bool) -> Iterator[Figure]:
    """Unless `shows_rows`, none reproduces an input."""
    ranked = (line for line in table.ranked if line.rank)
    lines = sorted(ranked, key=lambda line: (line.rank, line.method))[:MAX_METHODS]
    if len(lines) > 1:
        yield _against_compute(lines)
    if curves := plots.on_curves(table):
        yield Figure(plots.CAPTION, svg=plots.draw(curves), is_wide=True)
    records = {line.method: record for line in lines if (record := store.record(table.first_runs[line.method]))}
    weights = {name: each.array("weight_curve") for name, each in records.items() if "weight_curve" in each.arrays}
    if len(weights) > 1 and shows_rows:
        yield _weights(weights)
    mapped = [line for line in lines if line.method in records and "feature_map" in records[line.method].arrays]
    before, after = ([line.method for line in mapped if line.role == role][:1] for role in ("baseline", "method"))
    if before and after:
        yield _features({method: records[method].array("feature_map") for method in before + after})
    sheets = table.first_sheets
    if sheets and not shows_rows:
        yield Figure(SHEETS_WITHHELD)
    for sheet in sheets if shows_rows else ():
        if record := store.record(sheet.run_id):
            yield Figure(sheet.caption, _address(as_png(record.array("sheet"))))


def critical_difference(block: Block) -> Figure:
    ranks, cliques = [line.average_rank for line in block.lines], block.cliques()
    with new_figure(5, 0.9 + 0.22 * len(ranks)) as figure:
        axes = figure.subplots()
        axes.hlines(range(len(ranks)), 1, ranks, color="0.85", linewidth=1)
        axes.plot(ranks, range(len(ranks)), "o", markersize=5)
        gap = len(ranks) / 40
        for place, clique in enumerate(cliques):
            axes.vlines(len(ranks) + gap * (place + 1), clique[0] - 0.2, clique[-1] + 0.2, color="black", linewidth=3)
        axes.set_yticks(range(len(ranks)), [_short(line.method) for line in block.lines])
        axes.set_xticks(range(1, len(ranks) + 1, 1 + len(ranks) // 13))
        axes.set(xlabel="average rank", xlim=(1 - gap, len(ranks) + gap * (len(cliques) + 2)), ylim=(len(ranks), -1))
        caption = (
            "Critical differences. A bar joins methods that do not differ significantly, by Friedman's test and then"
            " Wilcoxon's with Holm's correction over all pairs."
        )
        return Figure(caption, svg=as_svg(figure))


def _against_compute(lines: Sequence[BoardLine]) -> Figure:
    """`lines` are in the order of their ranks."""
    unit = 100 if lines[0].metric in PERCENTAGES else 1
    seconds = np.array([max(line.seconds or 0, 0.001) for line in lines])
    means = unit * np.array([line.mean for line in lines])
    is_efficient = seconds < np.minimum.accumulate([np.inf, *seconds[:-1]])
    with new_figure(5, max(2.8, 0.5 + 0.155 * len(lines))) as figure:
        axes = figure.subplots()
        axes.plot(seconds[is_efficient], means[is_efficient], color="0.75", linewidth=1, drawstyle="steps-pre")
        handles = []
        for place, (line, x, y) in enumerate(zip(lines, seconds, means, strict=True)):
            style = "k*" if line.role == "baseline" else colour(place) + marker(place)
            handles += axes.plot(x, y, style, markersize=9 if line.role == "baseline" else 5)
        axes.set(xscale="log", xlabel="seconds a run", ylabel=shown_metric(lines[0].metric))
        ticks = SECONDS[(seconds.min() / 3 < SECONDS) & (seconds.max() * 3 > SECONDS)]
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.minorticks_off()
        names = [f" {_short(line.method)}" for line in lines]
        figure.legend(handles, names, loc="outside right upper", fontsize=8, labelspacing=0.3, handletextpad=0)
        return Figure("Score against compute. Nothing beats a method on the line in less time.", svg=as_svg(figure))


def _weights(curves: Mapping[str, np.ndarray]) -> Figure:
    columns = min(3, len(curves))
    rows = -(-len(curves) // columns)
    with new_figure(5, 0.4 + 1.1 * rows) as figure:
        panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).flatten()
        for axes, (method, (x, weights, truth)) in zip(panels, ((n, c.T) for n, c in curves.items()), strict=False):
            axes.plot(x, truth, color="0.7", linewidth=3)
            axes.plot(x, weights, linewidth=1)
            axes.set_title(_short(method), fontsize=9)
        for axes in panels[len(curves) :]:
            axes.set_axis_off()
        caption = "The weight of a source row against its input, for the first seed. Grey is the truth, if it is known."
        return Figure(caption, svg=as_svg(figure))


def _features(maps: Mapping[str, np.ndarray]) -> Figure:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    with new_figure(5, 5) as figure:
        panels = figure.subplots(2, 2).T
        for (by_domain, by_label), when, (method, rows) in zip(panels, ("Before", "After"), maps.items(), strict=True):
            is_target, labels, places = rows[:, 0], rows[:, 1], _embedded(rows[:, 2:])
            for side, name in enumerate(("source", "target")):
                by_domain.scatter(*places[is_target == side].T, s=7, linewidths=0, label=name)
            are_classes = (labels == labels.round()).all()
            colours = {"c": [colour(int(label)) for label in labels]} if are_classes else {"c": labels}
            by_label.scatter(*places.T, s=7, linewidths=0, **colours)
            by_domain.set_title(f"{when}: {_short(method)}")
            for axes in (by_domain, by_label):
                axes.set(xticks=[], yticks=[])
                axes.spines[:].set(visible=True, color="0.8")
        figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2, markerscale=2)
        figure.set_dpi(120)
        (canvas := FigureCanvasAgg(figure)).draw()
        caption = (
            "The features of the baseline and of the best method that has any, by t-SNE, for the first seed."
            " Colour is the domain above and the label below."
        )
        return Figure(caption, _address(as_png(np.asarray(canvas.buffer_rgba())[..., :3], colours=64)))


def _embedded(features: np.ndarray) -> np.ndarray:
    from sklearn.manifold import TSNE

    if features.shape[1] < 3 or len(features) < 5:
        return np.pad(features, ((0, 0), (0, 1)))[:, :2]
    with threadpool_limits(1):  # or its sums would depend on the machine's cores
        return TSNE(perplexity=min(30, len(features) / 4), init="random", max_iter=500, random_state=0).fit_transform(
            features
        )


def _address(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode()}"


def _short(name: str) -> str:
    return name if len(name) <= MAX_NAME else f"{name[: MAX_NAME // 2]}…{name[1 - MAX_NAME // 2 :]}"
