"""A comparison in words."""

from collections.abc import Iterator, Sequence
from io import StringIO
from textwrap import fill

import numpy as np

from dabench.advice.estimates import Estimate
from dabench.advice.result import Comparison
from dabench.board.summary import shown_metric, shown_number
from dabench.terminal import new_console, new_table
from dabench.userdata.identifiers import SEPARATES

WIDTH = 110
MAX_LISTED = 8
BASES = {
    "none": "They are cross-validated on the source, which looks like the target.",
    "covariate": "They come from held-out source rows, importance-weighted to look like the target.",
    "label": "They come from held-out source rows, weighted to the target's estimated class proportions.",
}
ASSUMPTIONS = {
    "label": "that each class looks the same in both",
    "covariate": "that the same inputs have the same labels in both",
}


def report(result: Comparison) -> str:
    parts = [_task(result), _shift(result), _methods(result), _verdict(result)]
    return "\n\n".join("\n".join(line if "\n" in line else fill(line, WIDTH) for line in part) for part in parts)


def _task(result: Comparison) -> Iterator[str]:
    data, labels = result.data, result.data.labels
    labelled = int((~np.isnan(labels.target)).sum())
    told = "without labels" if not labelled else f"{labelled:,} with a label, used for scoring only"
    yield f"Source: {' + '.join(data.names[:-1])}, {len(data.source):,} rows"
    yield f"Target: {data.names[-1]}, {len(data.target):,} rows, {told}"
    if labels.classes is None:
        yield f"Regression on values from {np.nanmin(labels.source):g} to {np.nanmax(labels.source):g}"
    else:
        known = list(map(str, labels.classes[: int(np.nanmax(labels.source)) + 1]))
        shown = [*known[:MAX_LISTED], "..."][: len(known)]
        yield f"Classification into {len(known)} classes: {', '.join(shown)}"
    yield from (*labels.notes, *labels.target_notes, *data.encoding.notes)


def _shift(result: Comparison) -> Iterator[str]:
    shift, movements = result.shift, result.data.encoding.movements
    yield (
        f"Shift: {shift.size}. A classifier tells the two apart with an AUC of {shift.separation.auc:.2f},"
        " where 0.5 means alike and 1 means no overlap."
    )
    if shift.class_weights is not None and result.data.labels.classes:
        source = result.data.labels.source
        shares = np.bincount(source[~np.isnan(source)].astype(int)) / (~np.isnan(source)).sum()
        after = shares * shift.class_weights / (shares @ shift.class_weights)
        most = np.argsort(-np.abs(after - shares), kind="stable")[:3]
        changes = (f"{result.data.labels.classes[each]} from {shares[each]:.0%} to {after[each]:.0%}" for each in most)
        yield f"A change in the classes' proportions explains it: {', '.join(changes)}."
    elif shift.kind != "none" and shift.separation.beyond >= 0.1:
        yield f"{shift.separation.beyond:.0%} of the target's rows are unlike any in the source."
    if moved := [each for each in movements if each.is_clear]:
        rows = [(each.column, f"{each.distance:.2f}", each.change) for each in moved[:MAX_LISTED]]
        yield f"{len(moved)} of {len(movements)} columns moved (0 is alike, 1 is apart):"
        yield _table(("column", "moved", "source, then target"), {1}, rows)
    elif movements:
        yield "No single column moved by more than chance."
    for each in (each for each in moved if each.distance >= SEPARATES):
        yield (
            f"{each.column} alone tells the domains apart. It is used, as it is related to the label or was asked"
            " for. If it is an identifier, ignore it; if its unit differs, convert it."
        )


def _methods(result: Comparison) -> Iterator[str]:
    name, has_estimates = shown_metric(result.metric), result.shift.kind != "no overlap"
    headers = (
        "#",
        "method",
        "model",
        f"estimated {name}",
        "gain",
        "uncertainty",
        "on the source",
        "measured on the target",
    )
    rows = [_cells(line, result.metric) for line in result.estimates]
    filled = [place for place in range(len(headers)) if any(row[place] for row in rows)]
    numeric = {number for number, place in enumerate(filled) if place not in (1, 2)}
    yield _table([headers[place] for place in filled], numeric, [[row[place] for place in filled] for row in rows])
    yield from (f"{line.method} with {line.recipe} failed: {line.failure}" for line in result.estimates if line.failure)
    if has_estimates:
        assumption = ASSUMPTIONS.get(result.shift.kind, ASSUMPTIONS["covariate"])
        yield f"These are estimates, made without target labels. {BASES[result.shift.kind]} They assume {assumption}."


def _cells(line: Estimate, metric: str) -> tuple[str, ...]:
    is_compared = bool(line.gain or line.uncertainty)
    return (
        str(line.rank or ""),
        line.method,
        line.recipe,
        shown_number(line.estimate, metric),
        shown_number(line.gain, metric, "+") * is_compared,
        f"± {shown_number(line.uncertainty, metric)}" * is_compared,
        shown_number(line.source_score, metric),
        shown_number(line.target_score, metric),
    )


def _verdict(result: Comparison) -> Iterator[str]:
    best, metric = result.best, result.metric
    choice = f"Recommendation: {best.method}, with {best.recipe}."
    if result.shift.kind == "no overlap":
        yield (
            f"{choice} The domains barely overlap, so no score on the target can be estimated and no method can be"
            " shown to help. Treat the predictions with care. Labelling even 50 target rows would tell far more."
        )
    elif best.method == result.baseline:
        yield f"{choice} No adaptation method is likely to help: no estimated gain exceeds its uncertainty."
    else:
        gain, uncertainty = shown_number(best.gain, metric), shown_number(best.uncertainty, metric)
        yield f"{choice} Its estimated gain over {result.baseline}, {gain}, exceeds its uncertainty of {uncertainty}."
    is_aligned = any(line.method == result.alignment for line in result.estimates)
    if is_aligned and result.shift.kind in ("covariate", "no overlap") and result.used is best:
        yield (
            "If the columns moved because they were measured differently, and not because the cases differ, no"
            f" estimate can show that. Then predict with --use {result.alignment}."
        )
    if result.used is not best:
        yield f"As asked, the predictions are those of {result.used.method}, with {result.used.recipe}."
    if result.target_score is not None:
        score = shown_number(result.target_score, metric)
        yield f"Measured on the target's labels, the predictions score {score} ({shown_metric(metric)})."


def _table(headers: Sequence[str], numeric: set[int], rows: Sequence[Sequence[str]]) -> str:
    table, text = new_table(headers, numeric), StringIO()
    for row in rows:
        table.add_row(*row)
    new_console(text).print(table)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
