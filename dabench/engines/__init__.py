"""Engines decide where runs execute. Each one returns the records that `dabench.runner.execute` makes."""

from pkgutil import resolve_name

from dabench.engines.base import Engine
from dabench.engines.options import EngineOptions
from dabench.errors import InputError
from dabench.names import match_name

# By name, because Ray and submitit are optional and slow to import.
ENGINES = {
    "local": "dabench.engines.local:LocalEngine",
    "ray": "dabench.engines.ray:RayEngine",
    "slurm": "dabench.engines.slurm:SlurmEngine",
}


def create_engine(name: str, options: EngineOptions) -> Engine:
    name = match_name(name, ENGINES, "engine")
    for option, owner in {"address": "ray", "slurm": "slurm"}.items():
        if getattr(options, option) and name != owner:
            raise InputError(f"the option `{option}` is for the engine {owner}, not {name}")
    try:
        return resolve_name(ENGINES[name])(options)
    except ModuleNotFoundError as error:
        raise InputError(f"the engine {name} is not installed. Run: pip install {error.name}") from None
