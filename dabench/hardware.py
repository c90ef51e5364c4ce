"""What this machine can do, and what a record says about it."""

import os
import platform
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypedDict

PACKAGES = ("numpy", "scipy", "scikit-learn", "torch", "pytorch-lightning")


class Hardware(TypedDict):
    cpu_bf16: bool
    gpu_bf16: list[bool]
    """One entry for each visible GPU."""
    mps: bool


def probe() -> Hardware:
    """Slow, because it imports torch. bf16 counts only where it is native: emulated, it is slower than fp32."""
    import torch

    cpu = torch.cpu.get_capabilities()
    gpus = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    return Hardware(
        cpu_bf16=bool(cpu.get("avx512_bf16") or cpu.get("amx_bf16")),
        gpu_bf16=[torch.cuda.get_device_capability(gpu) >= (8, 0) for gpu in gpus],
        mps=torch.backends.mps.is_available(),
    )


def machine_signature() -> list[Any]:
    """Cheap facts that change when `probe` would."""
    gpus = sorted(path.name for path in Path("/dev").glob("nvidia[0-9]*"))
    return [
        platform.node(),
        _processor(),
        gpus,
        os.environ.get("CUDA_VISIBLE_DEVICES"),
        metadata.version("torch"),
    ]


def provenance(device: str, precision: str) -> dict[str, Any]:
    torch = sys.modules.get("torch")
    return {
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
        "packages": _versions(),
        "processor": _processor(),
        "device": torch.cuda.get_device_name(device) if torch and device.startswith("cuda") else device,
        "precision": precision,
        "threads": torch.get_num_threads() if torch else 1,
    }


@cache
def _versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in PACKAGES}


@cache
def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, "") or platform.processor()
