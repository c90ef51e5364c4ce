"""Lightning and timm import torchvision wherever it is installed, and use none of its compiled operators.

Beside a CPU build of torch, PyPI's torchvision cannot load those and fails to import, unless they are declared.
"""

import sys
from importlib import import_module
from importlib.util import find_spec

import torch


def import_torchvision() -> None:
    try:
        if find_spec("torchvision"):
            import_module("torchvision")
    except RuntimeError as error:
        if "torchvision::nms" not in str(error):
            raise
        for name in ("nms", "qnms"):
            torch.library.define(f"torchvision::{name}", "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor")
        for module in [name for name in sys.modules if name.startswith("torchvision.")]:
            del sys.modules[module]
        import_module("torchvision")
