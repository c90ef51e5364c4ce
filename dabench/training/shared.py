"""Weights that several runs need are trained by one of them and read by the others."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from dabench.context import Context
from dabench.stages import shared_stage


def train_once(layers: nn.Module, train: Callable[[], None], context: Context, *inputs: Any) -> None:
    """Gives `layers` the state that `train()` leaves. Beside the recipe and the seed, only `inputs` may affect it."""

    def trained_state(*_: Any) -> dict[str, np.ndarray]:
        train()
        return {name: tensor.cpu().numpy() for name, tensor in layers.state_dict().items()}

    state = shared_stage(trained_state, context, *inputs)
    # As training leaves them, so that later sums agree.
    layers.to(context.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    layers.load_state_dict({name: torch.tensor(array) for name, array in state.items()})
