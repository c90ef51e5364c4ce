"""Which method to use on a user's own source and target, decided without the target's labels."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from dabench.advice.estimates import Estimate
from dabench.advice.menu import candidates, read_menu
from dabench.advice.output import check_folder, write_comparison
from dabench.advice.result import Comparison
from dabench.advice.survey import survey
from dabench.advice.trials import fitted
from dabench.api import RESULTS, Folder
from dabench.data.domain import Domain
from dabench.data.gaps import filled, medians
from dabench.data.tables import row_blocks
from dabench.engines import create_engine
from dabench.engines.options import EngineOptions
from dabench.errors import InputError
from dabench.grid import MethodEntry, listed, read_methods
from dabench.loose.session import Loose, with_plugins
from dabench.metrics import METRICS, decisions
from dabench.names import hyphenated
from dabench.registry import Registry
from dabench.resolver import Resolver
from dabench.tracks.adaptation.method import Adapter, Problem
from dabench.tracks.adaptation.task import metrics_of, traits_of
from dabench.tracks.predictions import checked_predictions
from dabench.userdata.loading import UserData, load
from dabench.userdata.options import FileOptions

MIN_SOURCE_ROWS = 20


def compare(
    source: Any,
    target: Any,
    label: str | None = None,
    out: Folder | None = None,
    *,
    recipe: Any = None,
    methods: Any = (),
    use: str | None = None,
    plugins: Loose | Sequence[Loose] = (),
    seed: int = 0,
    jobs: int | None = None,
    **options: Any,
) -> Comparison:
    """Measure the shift, try suitable methods, recommend one, and write its predictions for the target.

    `source` and `target` are paths or DataFrames, and `options` those of a grid's own files. `recipe` replaces the
    models that are tried, `methods` are tried too, and `use` names a method to predict with in any case.
    """
    settings = FileOptions(label=label, **options)
    folder = Path(out).expanduser() if out is not None else RESULTS / "-to-".join(map(_short_name, (source, target)))
    check_folder(folder)
    added, own = read_methods([*listed(methods), *[use] * bool(use)], Registry())
    engine = create_engine("local", EngineOptions(jobs, "cpu"))
    with closing(engine), with_plugins([*listed(plugins), *own], engine) as registry:
        resolver = Resolver("adaptation", registry, engine)
        for entry in added:
            resolver.spec("method", entry.name)
        data = load(listed(source), target, settings)
        whole, menu = _problem(data), read_menu(resolver)
        metric = metrics_of(whole.classes is None, settings.metric)[0]
        traits = traits_of(whole.target, whole.classes is None)
        tried = candidates(menu, resolver, traits, whole.target.x[0].size, recipe, added)
        found = survey(whole, tried, menu, resolver, METRICS[metric], seed)
        used = _to_use(found.estimates, added[-1] if use else None)
        method = fitted(tried[found.estimates.index(used)], whole, seed)
        output = _predictions(method, whole)

    # Only now are the target's labels looked at.
    for line, trial in zip(found.estimates, found.trials, strict=True):
        line.target_score = _measured(metric, data, found.target_rows, trial.on_target)
    has_own_weights = method.source_row_weights is not None and used.method != resolver.track.baseline
    classes = data.labels.classes
    result = Comparison(
        data=data,
        metric=metric,
        shift=found.shift,
        estimates=sorted(found.estimates, key=lambda line: (line.rank is None, line.rank, not line.recommended)),
        baseline=resolver.track.baseline,
        alignment=menu.alignment,
        used=used,
        predictions=output if classes is None else np.array(classes[: whole.classes])[decisions(output)],
        probabilities=None if classes is None else output.max(axis=1).astype(np.float64).round(4),
        weights=_for_each_row(data, method.source_row_weights if has_own_weights else found.weights),
        target_score=_measured(metric, data, np.arange(len(output)), decisions(output)[None]),
        folder=folder,
    )
    write_comparison(result)
    return result


def _short_name(given: Any) -> str:
    names = ("frame" if hasattr(each, "columns") else Path(str(each)).stem for each in listed(given))
    return re.sub(r"[^\w+-]", "-", "+".join(names))[:80]


def _problem(data: UserData) -> Problem:
    """The labelled source rows, and the target without its labels."""
    labels = data.labels.source
    is_labelled = ~np.isnan(labels)
    if is_labelled.sum() < MIN_SOURCE_ROWS:
        raise InputError(
            f"the source has {is_labelled.sum()} labelled rows; a comparison needs {MIN_SOURCE_ROWS} or more"
        )
    x, y = (data.source, labels) if is_labelled.all() else (data.source[is_labelled], labels[is_labelled])
    classes = None if data.labels.classes is None else int(y.max()) + 1
    source, target = Domain("source", x, y.astype(int) if classes else y), Domain("target", data.target)
    if x.ndim == 2 and np.isnan(data.encoding.x).any():
        values = medians([source])
        source, target = filled(source, values), filled(target, values)
    return Problem((source,), target, classes)


def _predictions(method: Adapter, problem: Problem) -> np.ndarray:
    x = problem.target.x
    blocks = row_blocks(len(x), max(1, x[0].size // 32))
    return np.concatenate([checked_predictions(method.predict, x[rows], problem.classes) for rows in blocks])


def _to_use(lines: list[Estimate], asked: MethodEntry | None) -> Estimate:
    """A method that the user asks for gets the recommended model, if it ran with that."""
    best = next(line for line in lines if line.recommended)
    if asked is None:
        return best
    own = [line for line in lines if hyphenated(line.method) == asked.row]
    line = min(own, key=lambda line: (bool(line.failure), line.recipe != best.recipe))
    if line.failure:
        raise InputError(f"{line.method} failed: {line.failure}")
    return line


def _for_each_row(data: UserData, weights: np.ndarray | None) -> np.ndarray | None:
    if weights is None:
        return None
    spread = np.full(len(data.source), np.nan)
    spread[~np.isnan(data.labels.source)] = weights / weights.mean()
    return spread


def _measured(metric: str, data: UserData, rows: np.ndarray, predicted: np.ndarray) -> float | None:
    """The mean score of several models' decisions for those of these target rows that have a label."""
    truth = data.labels.target[rows]
    if not (known := ~np.isnan(truth)).any() or not len(predicted):
        return None
    truth = truth[known] if data.labels.classes is None else truth[known].astype(int)
    return float(METRICS[metric].formula(truth, predicted[:, known], np.ones((1, len(truth)))).mean())
