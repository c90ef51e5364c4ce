"""The processes that share one run. Each runs all of it, and within a stage takes its own share of every batch."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Team:
    rank: int = 0
    devices: tuple[str, ...] = ("cpu",)
    """One for each rank."""
    is_sharding: bool = False

    @property
    def size(self) -> int:
        return len(self.devices)


team = Team()


@contextmanager
def joined(rank: int, devices: tuple[str, ...], rendezvous: str) -> Iterator[None]:
    """After an exception the group stays open, so that this rank reports the cause before the others notice."""
    if len(devices) == 1:
        yield
        return
    import os
    import socket

    import torch
    from torch import distributed

    for backend in ("GLOO", "NCCL"):  # all ranks are on this machine, so nothing need listen to the network
        os.environ[f"{backend}_SOCKET_IFNAME"] = next(name for _, name in socket.if_nameindex() if name[:2] == "lo")
    if on_gpus := devices[rank].startswith("cuda"):
        torch.cuda.set_device(devices[rank])
    distributed.init_process_group(
        "nccl" if on_gpus else "gloo", f"file://{rendezvous}", rank=rank, world_size=len(devices)
    )
    team.rank, team.devices = rank, devices
    yield
    distributed.barrier()
    distributed.destroy_process_group()
    vars(team).update(vars(Team()))


def from_each_rank(value: T) -> list[T]:
    """Every rank must ask."""
    values = [value] * team.size
    if team.size > 1:
        from torch import distributed

        distributed.all_gather_object(values, value)
    return values
