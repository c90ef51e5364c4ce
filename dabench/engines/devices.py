"""Which devices the user means, and how workers are spread over them."""

from collections.abc import Sequence

from dabench.engines.options import RUNS_PER_GPU, EngineOptions
from dabench.errors import InputError
from dabench.hardware import Hardware


def choose_accelerators(request: str, found: Hardware) -> list[str]:
    """Those that `auto`, `cpu`, `cuda`, `mps` or a list such as `0,2` means. Numbers count the visible GPUs."""
    visible = len(found["gpu_bf16"])
    if request == "cpu":
        return []
    if request == "mps":
        if not found["mps"]:
            raise InputError("devices is 'mps', but torch finds no Apple GPU")
        return ["mps"]
    if request == "auto" or (request == "cuda" and visible):
        return [f"cuda:{number}" for number in range(visible)]
    numbers = [part.strip().removeprefix("cuda:") for part in request.split(",")]
    if request != "cuda" and not all(number.isdecimal() for number in numbers):
        raise InputError(f"devices must be auto, cpu, cuda, mps or GPU numbers such as 0,1, not {request!r}")
    if not visible or max(map(int, numbers)) >= visible:
        raise InputError(f"devices is {request!r}, but torch sees {visible} GPU(s), numbered from 0")
    return [f"cuda:{number}" for number in sorted(set(map(int, numbers)))]


def teams(
    accelerators: Sequence[str], cores: int, options: EngineOptions, ranks: int = 1, alone: bool = False
) -> list[tuple[str, ...]]:
    """For each run that may go on at once, the device of each of its ranks."""
    if not accelerators:
        return [("cpu",) * ranks] * (1 if alone else max(1, (options.jobs or cores) // ranks))
    if alone or ranks > 1:  # NCCL can deadlock on a GPU that another group uses
        starts = range(0, len(accelerators) - ranks + 1, ranks)
        return [tuple(accelerators[start : start + ranks]) for start in starts][: options.jobs]
    gpus = len(accelerators)
    usual = gpus * options.runs_per_gpu if options.runs_per_gpu else max(gpus, min(cores, RUNS_PER_GPU * gpus))
    return [(accelerators[worker % gpus],) for worker in range(options.jobs or usual)]


def cores() -> int:
    from joblib import cpu_count  # it knows containers' and schedulers' limits

    return cpu_count()
