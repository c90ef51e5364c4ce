"""Executes one run in this process. Every engine ends up here."""

import math
import re
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from dabench import checkpoints, ranks, source
from dabench.collector import without_collection
from dabench.context import CHECKPOINT_SECONDS, Context
from dabench.errors import DivergedError, InputError, explain
from dabench.hardware import provenance
from dabench.hashing import digest
from dabench.names import slug
from dabench.runs import Part, Record, Run, encode_array
from dabench.tracks.base import Task, Track

OUT_OF_MEMORY = re.compile("out of memory|can't allocate memory|ALLOC_FAILED", re.IGNORECASE)

_shipped: dict[str, bytes] = {}


@dataclass(frozen=True)
class Assignment:
    """Where and how a process does its part of a run."""

    checkpoint_seconds: float = CHECKPOINT_SECONDS
    logger: str | None = None
    curves: Path = Path()
    caches_stages: bool = True
    devices: tuple[str, ...] = ("cpu",)
    """One for each rank."""
    rank: int = 0
    rendezvous: str = ""
    task: bytes = b""
    """From the driver, for a machine that lacks its files. It serves the following runs too."""


def execute(run: Run, assignment: Assignment, report: Callable[[float], None]) -> Record:
    """Whatever a plugin raises becomes the record's status."""
    started, device = time.perf_counter(), assignment.devices[assignment.rank]
    if assignment.task:
        _shipped.clear()
        _shipped[run.setting.data] = assignment.task
    try:
        with ranks.joined(assignment.rank, assignment.devices, assignment.rendezvous):
            key = digest(run.id, device.partition(":")[0], len(assignment.devices))
            with checkpoints.scope(key):
                return attempt(run, assignment, report)
    except (Exception, SystemExit) as error:  # Lightning turns SIGTERM into SystemExit
        return Record(
            id=run.id,
            run=run,
            status="diverged" if isinstance(error, DivergedError) else "failed",
            reason=explain(error),
            traceback=traceback.format_exc(),
            is_out_of_memory=isinstance(error, MemoryError) or bool(OUT_OF_MEMORY.search(str(error))),
            seconds=time.perf_counter() - started,
            provenance=provenance(device, run.setting.precision),
        )


def attempt(run: Run, assignment: Assignment, report: Callable[[float], None]) -> Record:
    """The record of a run that succeeds."""
    track, task, context = set_up(run)
    context.device = assignment.devices[assignment.rank] if context.recipe.uses_gpu else "cpu"
    context.report, context.checkpoint_seconds = report, assignment.checkpoint_seconds
    for each in (context, *context.helpers.values()):
        each.setting *= assignment.caches_stages
    with without_collection():
        context.recipe.warm_up()
        method_class = class_of(run.method)
    with ExitStack() as stack:
        if assignment.logger and not assignment.rank and "network" in context.recipe.traits:
            from dabench.training.curves import logging_to

            context.log = stack.enter_context(
                logging_to(assignment.logger, assignment.curves / f"{slug(str(run))}-{run.id}")
            )
        context.seed_global_generators("global")
        report(0.0)
        started = time.perf_counter()
        outcome = track.evaluate(task, method_class(**run.method.params), run.privileged, context)
        seconds = time.perf_counter() - started + context.borrowed_seconds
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
        warning=outcome.warning,
        provenance=provenance(context.device, run.setting.precision),
        arrays={name: encode_array(array) for name, array in outcome.arrays.items()},
    )


def set_up(run: Run) -> tuple[Track[Any], Task, Context]:
    """All of a run but its method."""
    setting, parts = run.setting, run.setting.parts
    context = make_context(
        parts["recipe"], run.method, setting.helpers, run.seed, setting.precision, parts["track"].code
    )
    return _maker(parts["track"])(), built_task(parts["dataset"].model_dump_json(), setting.data), context


def make_context(
    recipe: Part, method: Part, helpers: Mapping[str, Part], seed: int, precision: str, track_code: str = ""
) -> Context:
    """Without `track_code`, stages are not cached."""

    def of_recipe(part: Part, precision: str) -> Context:
        # Stages are keyed by their own inputs, so tasks with one source share its model.
        shared = track_code and digest(precision, track_code, part.model_dump())
        used = {kind: class_of(each) for kind, each in part.parts.items()}
        return Context(_maker(part)(), seed, used, precision=precision, setting=shared)

    context = of_recipe(recipe, precision)
    context.parts = {**context.parts, **{kind: _maker(part) for kind, part in method.parts.items()}}
    context.method = digest(method.target, method.code, [part.code for part in method.parts.values()])
    context.helpers = {
        role: of_recipe(part, _maker(part)().choose_precision(precision == "bf16")) for role, part in helpers.items()
    }
    return context


def _maker(part: Part) -> Callable[[], Any]:
    return partial(class_of(part), **part.params)


def class_of(part: Part) -> Any:
    return _load(part.name, part.target, part.code)


@cache
def _load(name: str, target: str, planned: str) -> Any:
    plugin, code = source.load(target)
    if code != planned and source.is_reusable(planned):
        raise InputError(f"the source of {name!r} changed while the grid was running, or differs on this node")
    return plugin


@lru_cache(maxsize=4)
def built_task(dataset_json: str, fingerprint: str) -> Task:
    if fingerprint in _shipped:
        import cloudpickle

        return cloudpickle.loads(_shipped[fingerprint])
    part = Part.model_validate_json(dataset_json)
    task: Task = _maker(part)().build()
    if task.fingerprint != fingerprint:
        raise InputError(
            f"the dataset {part.name!r} built other data than when the grid was planned;"
            " its files changed, or it draws random numbers without a fixed seed"
        )
    return task
