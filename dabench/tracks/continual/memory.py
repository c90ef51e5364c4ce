"""How much a method keeps between experiences. It is measured, so that no method need be trusted to say."""

import gc
import sys
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from dabench.context import Context


def kept_bytes(method: Any) -> int:
    """Of all arrays and tensors that it can reach, and the whole of any that one of them is a view of."""
    torch = sys.modules.get("torch")
    sizes, seen, pending = {}, {}, [method]
    while pending:
        value = pending.pop()
        if id(value) in seen or isinstance(value, type | ModuleType | Context):
            continue
        seen[id(value)] = value
        if torch and isinstance(value, torch.Tensor):
            sizes[value.untyped_storage().data_ptr()] = value.untyped_storage().nbytes()
        elif isinstance(value, np.ndarray):
            if isinstance(value.base, np.ndarray):
                pending.append(value.base)
            else:
                sizes[value.ctypes.data] = value.nbytes
        elif isinstance(value, FunctionType):  # its globals are its module's
            pending += [value.__closure__, value.__defaults__]
        else:
            pending += gc.get_referents(value)
    return sum(sizes.values())
