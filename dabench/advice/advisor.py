"""Which method to use on a user's own source and target, decided without the target's labels."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from dabench import runner
from dabench.advice.estimates import Estimate, estimate
from dabench.advice.menu import Candidate, Menu, candidates, read_menu
from dabench.advice.output import check_folder, write_comparison
from dabench.advice.result import Comparison
from dabench.advice.shift import diagnose
from dabench.advice.trials import Trial, cross_validate, fitted, folds_of
from dabench.api import RESULTS, Folder
from dabench.context import generator
from dabench.data.domain import Domain
from dabench.data.gaps import filled, medians
from dabench.data.tables import flat, row_blocks
from dabench.engines import create_engine
from dabench.errors import InputError
from dabench.grid import MethodEntry, listed, read_methods
from dabench.loose.session import Loose, with_plugins
from dabench.metrics import METRICS, decisions
from dabench.names import hyphenated
from dabench.registry import Registry
from dabench.resolver import Resolver
from dabench.tracks.adaptation.method import Problem
from dabench.tracks.adaptation.task import metrics_of, traits_of
from dabench.tracks.predictions import checked_predictions
from dabench.userdata.loading import UserData, load
from dabench.userdata.options import FileOptions

MIN_SOURCE_ROWS = 20
# The candidates are compared on at most so many rows and numbers of each side. The chosen one learns from all.
SAMPLE_ROWS, SAMPLE_CELLS = 60_000, 10_000_000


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
    added, classes = read_methods([*listed(methods), *[use] * bool(use)], Registry())
    engine = create_engine("local", jobs, "cpu")
    with closing(engine), with_plugins([*listed(plugins), *classes], engine) as registry:
        resolver = Resolver("adaptation", registry, engine)
        for entry in added:
            resolver.spec("method", entry.name)
        data = load(listed(source), target, settings)
        whole, menu = _problem(data), read_menu(resolver)
        metric = metrics_of(whole.classes is None, settings.metric)[0]
        traits = traits_of(whole.target, whole.classes is None)
        tried = candidates(menu, resolver, traits, whole.target.x[0].size, recipe, added)

        rng = generator(seed, "sample")
        size = min(SAMPLE_ROWS, max(1000, SAMPLE_CELLS // whole.target.x[0].size))
        ours, theirs = (rng.permutation(len(domain))[:size] for domain in (whole.source, whole.target))
        sample = Problem((whole.source.take(ours),), whole.target.take(theirs), whole.classes)
        folds = folds_of(sample.source, rng)
        trials = cross_validate(tried, sample, folds, seed, engine)
        if all(trial.failure for each, trial in zip(tried, trials, strict=True) if each.is_baseline):
            raise InputError(f"no model could be fitted to the source: {trials[0].failure}")
        input_weights = _input_weights(menu, resolver, whole, seed)
        engine.close()  # their memory is needed for the last fit

        held, truth = np.concatenate(folds), sample.source.labels
        shift = diagnose(sample, input_weights[ours], _class_weights(menu, tried, trials, truth[held]))
        weights = shift.weights(input_weights, whole.source.labels)
        lines = estimate(tried, trials, truth[held], None if weights is None else weights[ours[held]], METRICS[metric])
        used = _to_use(lines, added[-1] if use else None)
        method = fitted(tried[lines.index(used)], whole, seed)
        blocks = row_blocks(len(whole.target), max(1, whole.target.x[0].size // 32))
        output = np.concatenate(
            [checked_predictions(method.predict, whole.target.x[rows], whole.classes) for rows in blocks]
        )

    # Only now are the target's labels looked at.
    for line, trial in zip(lines, trials, strict=True):
        line.target_score = _measured(metric, data, theirs, trial.on_target)
    result = Comparison(
        data=data,
        metric=metric,
        shift=shift,
        estimates=sorted(lines, key=lambda line: (line.rank is None, line.rank, not line.recommended)),
        baseline=resolver.track.baseline,
        used=used,
        predictions=output
        if data.labels.classes is None
        else np.array(data.labels.classes[: whole.classes])[decisions(output)],
        probabilities=output.max(axis=1).astype(np.float64).round(4) if whole.classes else None,
        weights=_for_each_row(
            data, _weights_to_keep(method.source_row_weights, used.method == resolver.track.baseline, weights)
        ),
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


def _input_weights(menu: Menu, resolver: Resolver, whole: Problem, seed: int) -> np.ndarray:
    """From the inputs as they are, so that they favour no model's features."""
    (part,) = resolver.method(MethodEntry(name=menu.input_weights)).candidates
    weighter = runner.class_of(part)(**part.params)
    return weighter.finished_weights(flat(whole.source.x), flat(whole.target.x), None, generator(seed, "yardstick"))


def _class_weights(
    menu: Menu, tried: Sequence[Candidate], trials: Sequence[Trial], truth: np.ndarray
) -> np.ndarray | None:
    """By the model that is best on the source."""
    found = [
        trial
        for each, trial in zip(tried, trials, strict=True)
        if each.name == menu.class_weights and not trial.failure
    ]
    return max(found, key=lambda trial: np.mean(trial.as_source == truth)).class_weights if found else None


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


def _weights_to_keep(own: np.ndarray | None, is_baseline: bool, yardstick: np.ndarray | None) -> np.ndarray | None:
    """The method's own, or else those of the estimates."""
    return yardstick if own is None or is_baseline else own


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
