"""Tells installed libraries from the code of dabench, its plugins and their users."""

import site
import sys
from functools import cache
from pathlib import Path


def is_library(module: str, origin: str) -> bool:
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names or (package not in plugin_packages() and origin.startswith(_folders()))


@cache
def plugin_packages() -> set[str]:
    from importlib import metadata  # slow, and every command imports this module

    return {"dabench", *(entry.module.partition(".")[0] for entry in metadata.entry_points(group="dabench"))}


@cache
def _folders() -> tuple[str, ...]:
    named = (folder for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages"))
    return (site.getusersitepackages(), *named)
