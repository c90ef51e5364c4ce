"""Records one training step as a CUDA graph and replays it.

A small network's step is hundreds of tiny kernels, and launching them from Python takes far longer than they run.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from dabench.training.batches import Batches

# These run as usual first, so that cuDNN has chosen its algorithms and the optimiser has its state.
EAGER_STEPS = 3


def all_replayable(*classes: type) -> bool:
    """Python state and branches would be frozen without an error, so each class must say so itself, not inherit it."""
    return all(vars(each).get("replayable", False) for each in classes)


class Replay:
    """Calls like `take_step`. All that changes from step to step must reach it through tensors that stay in place."""

    def __init__(self, take_step: Callable[[int], Tensor], batches: Sequence[Batches], device: torch.device) -> None:
        self._take_step, self._batches = take_step, batches
        self._stream, self._graph = torch.cuda.Stream(device), torch.cuda.CUDAGraph()
        self._taken = 0
        for each in batches:
            self._graph.register_generator_state(each.generator)

    def __call__(self, step: int) -> Tensor:
        for each in self._batches:
            each.hold(step)
        self._taken += 1
        if self._taken <= EAGER_STEPS:
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                loss = self._take_step(step)
            torch.cuda.current_stream().wait_stream(self._stream)
            return loss
        if self._taken == EAGER_STEPS + 1:
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._loss = self._take_step(step)
        self._graph.replay()
        return self._loss
