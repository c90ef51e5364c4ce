"""Nested values as JSON and arrays, so that reading a checkpoint unpickles nothing."""

from collections import deque
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dabench.training.state import PLAIN, UnsavableError, as_array

CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, dict)}


class Encoder:
    """Refuses two names for one changeable value, because they would be restored as two values."""

    def __init__(self, prefix: str) -> None:
        self.arrays: dict[str, np.ndarray] = {}
        self.prefix, self._met = prefix, dict[Any, Any]()

    def __call__(self, value: Any) -> Any:
        if type(value) in PLAIN:
            return value
        kind = type(value).__name__
        if type(value) not in (tuple, torch.Size) and not isinstance(value, np.generic):
            identity = (value.device, value.data_ptr() or id(value)) if isinstance(value, Tensor) else id(value)
            if identity in self._met:
                raise UnsavableError
            self._met[identity] = value
        if type(value) is Tensor:
            return {kind: self._array(as_array(value)), "dtype": str(value.dtype), "on_cpu": value.is_cpu}
        if isinstance(value, np.ndarray | np.generic) and value.dtype != object:
            return {"array" if isinstance(value, np.ndarray) else "scalar": self._array(np.asarray(value))}
        if type(value) is deque:
            return {kind: list(map(self, value)), "maxlen": value.maxlen}
        if type(value) in CONTAINERS.values():
            return {kind: list(map(self, value.items() if isinstance(value, dict) else value))}
        raise UnsavableError

    def _array(self, array: np.ndarray) -> str:
        self.arrays[name := f"{self.prefix} {len(self.arrays)}"] = array
        return name


def decode(tree: Any, arrays: Any, device: str) -> Any:
    if not isinstance(tree, dict):
        return tree
    kind, content = next(iter(tree.items()))
    if kind == "Tensor":
        dtype = getattr(torch, tree["dtype"].removeprefix("torch."))
        return torch.from_numpy(arrays[content]).to("cpu" if tree["on_cpu"] else device, dtype)
    if kind in ("array", "scalar"):
        return arrays[content] if kind == "array" else arrays[content][()]
    items = [decode(item, arrays, device) for item in content]
    return deque(items, tree["maxlen"]) if kind == "deque" else CONTAINERS[kind](items)
