"""Executes one run in this process. Every engine ends up here."""

import math
import random
import sys
import time
import traceback
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from dabench import source
from dabench.context import Context
from dabench.errors import DivergedError, InputError, explain
from dabench.hardware import provenance
from dabench.runs import Part, Record, Run, encode_array
from dabench.tracks.base import Task

_load = cache(source.load)


def execute(run: Run, device: str, report: Callable[[float], None]) -> Record:
    """Whatever a plugin raises becomes the record's status."""
    started = time.perf_counter()
    try:
        parts = run.setting.parts
        classes = {kind: _class_of(part) for kind, part in parts.items()}
        task = _task(parts["dataset"].model_dump_json(), run.setting.data)
        recipe = classes["recipe"](**parts["recipe"].params)
        recipe.warm_up()
        method_class = _class_of(run.method)
        used = {kind: classes[kind] for kind in recipe.parts()}  # not the dataset, which leads to hidden labels
        context = Context(recipe, run.seed, used, device, run.setting.precision, report)
        _seed_global_generators(context.seed_for("global"))

        started = time.perf_counter()
        outcome = classes["track"]().evaluate(task, method_class(**run.method.params), run.privileged, context)
        seconds = time.perf_counter() - started
        if not all(map(math.isfinite, [*outcome.scores.values(), *outcome.criteria.values()])):
            raise DivergedError("a score is not finite")
        return Record(
            id=run.id,
            run=run,
            status="ok",
            seconds=seconds,
            steps=context.steps,
            scores=outcome.scores,
            criteria=outcome.criteria,
            provenance=provenance(device, run.setting.precision),
            arrays={name: encode_array(array) for name, array in outcome.arrays.items()},
        )
    except (Exception, SystemExit) as error:  # Lightning turns SIGTERM into SystemExit
        return Record(
            id=run.id,
            run=run,
            status="diverged" if isinstance(error, DivergedError) else "failed",
            reason=explain(error),
            traceback=traceback.format_exc(),
            seconds=time.perf_counter() - started,
            provenance=provenance(device, run.setting.precision),
        )


def _seed_global_generators(seed: int) -> None:
    """Otherwise a plugin that draws from them would depend on what its worker ran before."""
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _class_of(part: Part) -> Any:
    plugin, code = _load(part.target)
    if code != part.code and source.is_reusable(part.code):
        raise InputError(f"the source of {part.name!r} changed while the grid was running; run it again")
    return plugin


@lru_cache(maxsize=4)
def _task(dataset_json: str, fingerprint: str) -> Task:
    part = Part.model_validate_json(dataset_json)
    task: Task = _class_of(part)(**part.params).build()
    if task.fingerprint != fingerprint:
        raise InputError(
            f"the dataset {part.name!r} built other data than when the grid was planned;"
            " its files changed, or it draws random numbers without a fixed seed"
        )
    return task
