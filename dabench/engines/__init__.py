"""Engines decide where runs execute. Each one returns the records that `dabench.runner.execute` makes."""

from dabench.engines.base import Engine
from dabench.engines.local import LocalEngine
from dabench.names import match_name

ENGINES = {"local": LocalEngine}


def create_engine(name: str, jobs: int | None, devices: str) -> Engine:
    return ENGINES[match_name(name, ENGINES, "engine")](jobs, devices)
