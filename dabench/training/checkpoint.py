"""Saves a stage as it trains, and restores it so exactly that a resumed run gives the same scores."""

import io
import json
import random
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from dabench import checkpoints
from dabench.context import Context
from dabench.files import write_atomically
from dabench.ranks import from_each_rank, team
from dabench.training.encoding import Encoder, decode
from dabench.training.state import Survey, UnsavableError

# A finished stage is kept if it took this share of the time between checkpoints.
WORTH_KEEPING = 0.1


class Checkpoint:
    """Made as the stage starts. `roots` lead to all that it may change, apart from the attributes `ignored`."""

    def __init__(self, roots: Iterable[Any], ignored: set[str], steps: int, context: Context) -> None:
        self._roots, self._ignored, self._steps, self._context = list(roots), ignored, steps, context
        self._path, self._saved = checkpoints.next_path(), None
        if self._path:
            try:
                self._start = Survey(self._roots, ignored)
                self._saved = _read(self._path, context.device)
            except UnsavableError:
                self._path = None
        self.step: int = self._saved["step"] if self._saved else 0
        """How many steps were taken before."""
        self._earlier_seconds = self._saved["seconds"] if self._saved else 0.0
        context.borrowed_seconds += self._earlier_seconds
        self._started = self._last_saved = time.perf_counter()

    @torch.no_grad()
    def restore(self, optimisers: Sequence[Optimizer] = ()) -> None:
        if not (saved := self._saved):
            return
        self._saved, own = None, saved["ranks"][team.rank]
        for weight, value in zip(self._weights(), saved["weights"], strict=True):
            weight.copy_(value)
        for (place, name), value in own["attributes"].items():
            module = self._start.modules[place]
            if (buffer := module._buffers.get(name)) is not None and buffer.shape == value.shape:
                buffer.copy_(value)
            else:
                setattr(module, name, value)
        for optimiser, states in zip(optimisers, saved["optimisers"], strict=False):
            for weight, state in zip(_optimised(optimiser), states, strict=True):
                # A fused step takes them to be laid out in memory as the weight is.
                optimiser.state[weight] = {
                    name: value if name == "step" else torch.empty_like(weight).copy_(value)
                    for name, value in state.items()
                }
        for (_, set_state), state in zip(self._generators(), own["generators"], strict=True):
            set_state(state)

    def offer(self, step: int, optimisers: Sequence[Optimizer]) -> None:
        """After so many steps. It saves if that is due."""
        now, interval = time.perf_counter(), self._context.checkpoint_seconds
        seconds, is_last = self._earlier_seconds + now - self._started, step == self._steps
        is_due = seconds >= WORTH_KEEPING * interval if is_last else now - self._last_saved >= interval
        if self._path and from_each_rank(is_due)[0]:
            self._save(self._path, step, seconds, () if is_last else optimisers)
            self._last_saved = time.perf_counter()

    def _save(self, path: Path, step: int, seconds: float, optimisers: Sequence[Optimizer]) -> None:
        encode, own = Encoder("common"), None
        states = [[dict(each.state.get(weight, {})) for weight in _optimised(each)] for each in optimisers]
        with suppress(UnsavableError):
            common = {"weights": encode([each.detach() for each in self._weights()]), "optimisers": encode(states)}
            arrays, encode.arrays, encode.prefix = encode.arrays, {}, f"rank {team.rank}"
            own = encode({"attributes": self._attributes(), "generators": [get() for get, _ in self._generators()]})
        ranks = from_each_rank((own, encode.arrays))
        if team.rank or any(tree is None for tree, _ in ranks):
            return
        tree = {"step": step, "seconds": seconds, **common, "ranks": [tree for tree, _ in ranks]}
        arrays |= {name: array for _, theirs in ranks for name, array in theirs.items()}
        np.savez(content := io.BytesIO(), allow_pickle=False, tree=np.array(json.dumps(tree).encode()), **arrays)
        with suppress(OSError):  # a full disk costs the checkpoint, and not the run
            write_atomically(path, content.getvalue())

    def _weights(self) -> list[Tensor]:
        return list(dict.fromkeys(weight for module in self._start.modules for weight in module.parameters(False)))

    def _attributes(self) -> dict[tuple[int, str], Any]:
        buffers = {
            (place, name): buffer
            for place, module in enumerate(self._start.modules)
            for name, buffer in module.named_buffers(recurse=False)
        }
        return buffers | Survey(self._roots, self._ignored).changed_since(self._start)

    def _generators(self) -> list[tuple[Any, Any]]:
        """How to get and set the state of each."""
        found: list[tuple[Any, Any]] = [
            (random.getstate, random.setstate),
            (np.random.get_state, np.random.set_state),
            (torch.get_rng_state, torch.set_rng_state),
        ]
        if (device := torch.device(self._context.device)).type != "cpu":
            backend = torch.get_device_module(device)
            found.append((lambda: backend.get_rng_state(device), lambda state: backend.set_rng_state(state, device)))
        for each in self._start.generators:
            if isinstance(each, torch.Generator):
                found.append((each.get_state, each.set_state))
            else:
                found.append(
                    (partial(getattr, each.bit_generator, "state"), partial(setattr, each.bit_generator, "state"))
                )
        return found


def _optimised(optimiser: Optimizer) -> list[Tensor]:
    return [weight for group in optimiser.param_groups for weight in group["params"]]


def _read(path: Path, device: str) -> dict[str, Any] | None:
    """None if there is none, or it is damaged."""
    try:
        with np.load(path, allow_pickle=False) as arrays:
            tree = json.loads(arrays["tree"].item())
            decoded = {name: decode(tree[name], arrays, device) for name in ("weights", "optimisers")}
            return tree | decoded | {"ranks": [decode(each, arrays, device) for each in tree["ranks"]]}
    except (OSError, ValueError, EOFError, KeyError, BadZipFile):
        return None
