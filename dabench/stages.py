"""Work that several runs share is done once and cached by content. Its cost still counts in each run."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dabench import checkpoints
from dabench.context import Context
from dabench.data.arrays import argument_key, code_key, open_arrays, stored_arrays
from dabench.hashing import digest
from dabench.ranks import from_each_rank, team

FOLDER = "stages"
COST = "seconds and steps"
Compute = Callable[..., Mapping[str, np.ndarray]]


def shared_stage(compute: Compute, context: Context, *arguments: Any) -> dict[str, np.ndarray]:
    """`compute(context, *arguments)`. Each argument is a `Domain` or a JSON value."""
    arrays = _cached(compute, context, *arguments) if context.setting else dict(compute(context, *arguments))
    context.seed_global_generators(f"after {compute.__name__}")  # the same whether it was computed or read
    return arrays


def _cached(compute: Compute, context: Context, *arguments: Any) -> dict[str, np.ndarray]:
    asked, steps_before, borrowed_before = time.perf_counter(), context.steps, context.borrowed_seconds

    def compute_with_cost() -> dict[str, np.ndarray]:
        started = time.perf_counter()
        with checkpoints.scope(key):
            arrays = dict(compute(context, *arguments))
        seconds = time.perf_counter() - started + context.borrowed_seconds - borrowed_before  # stages may nest
        return arrays | {COST: np.array([seconds, context.steps - steps_before])}

    inputs = list(map(argument_key, arguments))
    devices = context.device.partition(":")[0], team.size
    key = digest(code_key(compute), context.setting, context.seed, devices, inputs)
    if team.size == 1:
        arrays = stored_arrays(FOLDER, key, compute_with_cost)
    elif all(from_each_rank((found := open_arrays(FOLDER, key)) is not None)):
        arrays = found or {}
    else:  # all ranks must compute it, so none may wait for a lock
        arrays = compute_with_cost()
        stored_arrays(FOLDER, key, arrays.copy)
    seconds, steps = arrays.pop(COST)
    context.steps = steps_before + int(steps)
    # Waiting for another worker is no cost.
    context.borrowed_seconds = borrowed_before + float(seconds) - (time.perf_counter() - asked)
    return arrays
