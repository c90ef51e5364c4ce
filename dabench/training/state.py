"""Finds all that a stage changes, so that a method need not say what a checkpoint must hold."""

from collections import deque
from collections.abc import Iterable
from enum import Enum
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.data.images import ImageFiles
from dabench.training.batches import Batches
from dabench.training.lightning import LightningModule

PLAIN = (type(None), bool, int, float, str)
# Training does not change these.
FIXED = (
    Context,
    Domain,
    ImageFiles,
    Enum,
    type,
    ModuleType,
    BuiltinFunctionType,
    bytes,
    range,
    slice,
    torch.dtype,
    torch.device,
)
# A larger tensor is taken to be unchanged if torch has counted no write to it.
COMPARED_CELLS = 100_000
BOOKKEEPING = {*vars(nn.Module()), "forward"} - {"training", "_modules"}

Attribute = tuple[int, str]
"""A module's place among those that were found, and a name."""


class UnsavableError(Exception):
    """The stage keeps something that a checkpoint could not restore, such as an iterator."""


class Survey:
    """The modules and random generators that can be reached from `roots`, and a mark of each other attribute."""

    def __init__(self, roots: Iterable[Any], ignored: set[str]) -> None:
        self.modules: list[nn.Module] = []
        self.generators: list[Any] = []
        self._seen: dict[int, Any] = {}  # which also keeps their ids from being used again
        self._open: set[int] = set()
        self._roots, self._marks = self._mark(list(roots)), dict[Attribute, Any]()
        for place, module in enumerate(self.modules):  # which grows as they lead to others
            for name, value in vars(module).items():
                if name not in BOOKKEEPING and not (name in ignored and isinstance(module, LightningModule)):
                    self._marks[place, name] = self._mark(value)
            self._marks[place, "_parameters"] = [(id(each), each.requires_grad) for each in module.parameters(False)]

    def changed_since(self, start: "Survey") -> dict[Attribute, Any]:
        if self._roots != start._roots or start._marks.keys() - self._marks.keys():
            raise UnsavableError
        changed = [key for key, mark in self._marks.items() if key not in start._marks or mark != start._marks[key]]
        return {(place, name): getattr(self.modules[place], name) for place, name in changed}

    def _mark(self, value: Any) -> Any:
        if type(value) in PLAIN or isinstance(value, np.generic):
            return repr(value)
        is_new = id(value) not in self._seen
        self._seen[id(value)] = value
        if isinstance(value, nn.Module):
            self.modules += [value] * is_new
        elif isinstance(value, np.random.Generator | torch.Generator):
            self.generators += [value] * is_new
        elif isinstance(value, Batches):
            return id(value), self._mark(value.generator)
        elif not (isinstance(value, (*FIXED, nn.Parameter)) or id(value) in self._open):
            self._open.add(id(value))
            mark = type(value), self._content(value)
            self._open.remove(id(value))
            return mark
        return id(value)

    def _content(self, value: Any) -> Any:
        if isinstance(value, Tensor):
            is_small = value.numel() <= COMPARED_CELLS
            return (value.shape, as_array(value).tobytes()) if is_small else (id(value), value._version)
        if isinstance(value, np.ndarray) and value.dtype != object:
            return value.shape, hash(value.tobytes())
        if isinstance(value, list | tuple | deque | set | frozenset | dict):
            return list(map(self._mark, value.items() if isinstance(value, dict) else value))
        if isinstance(value, MethodType):
            return self._mark(value.__self__), self._mark(value.__func__)
        if isinstance(value, FunctionType):
            return id(value), self._mark([cell.cell_contents for cell in value.__closure__ or ()])
        if isinstance(value, partial):
            return self._mark([value.func, value.args, value.keywords])
        if not hasattr(value, "__dict__"):
            raise UnsavableError
        return self._mark(vars(value))


def as_array(tensor: Tensor) -> np.ndarray:
    tensor = tensor.detach().cpu()
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy()
