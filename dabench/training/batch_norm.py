"""Which rows BatchNorm takes its statistics from, in training and in prediction."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Literal, TypeVar

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import update_bn

from dabench.training.batches import Batches
from dabench.training.network import PREDICTION_ROWS, Network

Passes = Literal["joint", "separate", "frozen"]
Statistics = Literal["training", "source", "target"]
Layers = TypeVar("Layers", bound=nn.Module)

MAX_STATISTICS_ROWS = 8192


def encode_domains(network: Network, domains: Sequence[Tensor], passes: Passes) -> Sequence[Tensor]:
    """Each domain's features."""
    if passes == "separate":
        return [network.encode(x) for x in domains]
    return network.encode(torch.cat(list(domains))).split([len(x) for x in domains])


def start_training(network: Network, passes: Passes) -> None:
    _use_batch_statistics(network.train(), passes != "frozen")


def with_statistics_of(batches: Batches, network: Network) -> Network:
    """A copy that normalises by one domain's rows, which are augmented as in training."""
    rows = batches.sample(MAX_STATISTICS_ROWS)
    rows = rows.repeat(2) if len(rows) == 1 else rows  # which BatchNorm refuses
    parts = rows.tensor_split(-(-len(rows) // PREDICTION_ROWS))  # even, since their statistics are averaged
    network = deepcopy(network)
    update_bn(map(batches.inputs, parts), network)
    return network


def frozen(layers: Layers, *, batch_statistics: bool = False) -> Layers:
    """A copy that does not learn and has no dropout. Gradients still reach its inputs.

    It keeps its statistics, or with `batch_statistics` normalises each batch by that batch's own.
    """
    copy = deepcopy(layers).eval().requires_grad_(False)
    _use_batch_statistics(copy, batch_statistics)
    return copy


def _use_batch_statistics(layers: nn.Module, use: bool) -> None:
    for layer in layers.modules():
        if isinstance(layer, nn.modules.batchnorm._BatchNorm):
            layer.train(use)
