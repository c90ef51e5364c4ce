"""Checks plugins that are slow to import, and expands a method's params into candidates. Runs in a worker."""

import math
from itertools import product
from typing import Any

from dabench import source
from dabench.errors import InputError, explain
from dabench.hashing import canonical
from dabench.names import match_keys
from dabench.params import declarations
from dabench.training.recipe import ONE_DEVICE

MAX_CANDIDATES = 10_000


def load_plugin(target: str, base: type = object) -> tuple[Any, str]:
    """`source.load`, for which a plugin that cannot be used is bad input."""
    try:
        plugin, code = source.load(target)
    except (Exception, SystemExit) as error:
        raise InputError(f"{target} failed to load: {explain(error)}") from error
    if not (isinstance(plugin, type) and issubclass(plugin, base)):
        raise InputError(f"{target} must be a subclass of {base.__name__}")
    return plugin, code


def check_import(target: str) -> None:
    load_plugin(target)


def check_recipe(target: str, params: dict[str, Any], task_traits: list[str]) -> None:
    load_plugin(target)[0](**params).check(frozenset(task_traits))


def check_count(count: int) -> None:
    if count > MAX_CANDIDATES:
        raise InputError(f"the params give {count:,} combinations, more than the limit of {MAX_CANDIDATES:,}")


def expand(
    kind: str, target: str, track: str, given: dict[str, Any], search: bool
) -> tuple[list[dict[str, Any]], list[str]]:
    """Every combination of the listed values, validated and with defaults filled in, and their `extra_needs`.

    Those nearest the defaults come first, so that ties do not depend on the order in the grid.
    """
    protocol, _ = load_plugin(track)
    plugin, _ = load_plugin(target, protocol.part_types.get(kind, protocol.method_type))
    declared = declarations(plugin)
    axes: dict[str, list[Any]] = {}
    if search:
        axes = {name: list(param.search) for name, param in declared.items() if param.search}
        if not axes:
            raise InputError("`search` is true, but the method declares no values to search")
    for name, value in match_keys(given, declared, "param").items():
        axes[name] = value if isinstance(value, list) else [value]
        if not axes[name]:
            raise InputError(f"the list of values for {name!r} is empty")
    check_count(math.prod(map(len, axes.values())))
    instances = [plugin(**dict(zip(axes, values, strict=True))) for values in product(*axes.values())]
    distinct = {(len(instance.overrides), canonical(instance.params)): instance.params for instance in instances}
    needs = {need for instance in instances for need in getattr(instance, "extra_needs", ())}
    needs |= {ONE_DEVICE for instance in instances if not getattr(instance, "supports_ddp", True)}
    return [distinct[key] for key in sorted(distinct)], sorted(needs)
