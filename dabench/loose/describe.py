"""Works out the spec of a class that no hook registers."""

import inspect
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from dabench import source
from dabench.errors import InputError
from dabench.hookspecs import Spec
from dabench.names import hyphenated
from dabench.registry import Registry, collect_specs

# By name, because a backbone's base class is slow to import.
COMMON_BASES = {
    "dabench.tracks.base.Dataset": "dataset",
    "dabench.training.recipe.Recipe": "recipe",
    "dabench.training.layers.Backbone": "backbone",
}


def describe(plugin: type, registry: Registry) -> tuple[str, Spec] | None:
    """Its kind and its spec, if it is a plugin. Class attributes give the spec's fields."""
    if not (role := _role(plugin, registry)):
        return None
    kind, track = role
    # A subclass is another plugin, so it inherits what restricts it but not what names it.
    own = {field: text for field in ("name", "paper") if isinstance(text := vars(plugin).get(field), str)}
    inherited = {field: _joined(plugin, field) for field in ("needs", "privileged", "requires")}
    return kind, Spec(
        own.get("name") or hyphenated(plugin.__name__),
        f"{plugin.__module__}:{plugin.__qualname__}",
        (plugin.__doc__ or "").strip().partition("\n")[0],
        track,
        paper=own.get("paper", ""),
        note=note if isinstance(note := getattr(plugin, "note", ""), str) else "",
        **inherited,
    )


def spec_of_class(plugin: type, registry: Registry) -> tuple[str, Spec]:
    """Its kind and spec, whether it is installed or not."""
    if found := registry.find_class(plugin):
        return found
    if not (found := describe(plugin, registry)):
        raise InputError(f"{plugin.__name__} is no subclass of Adapter, Dataset or another of dabench's base classes")
    kind, spec = found
    return kind, replace(spec, target=f"<{kind}>:{spec.name}")


def specs_of_file(module_name: str) -> list[tuple[str, dict[str, Any]]]:
    """What a loose file's hooks return or, without hooks, its classes. Runs in a worker."""
    source.refresh(module_name)
    module, registry = import_module(module_name), Registry()
    aliases = {Path(module.__file__ or "").stem, "__main__"}
    specs = [
        (kind, replace(spec, target=f"{module_name}:{name}") if where in aliases else spec)
        for kind, spec in collect_specs(module)
        for where, _, name in [spec.target.partition(":")]
    ]
    classes = [value for _, value in inspect.getmembers(module, inspect.isclass) if value.__module__ == module_name]
    bases = {base for each in classes for base in each.__mro__[1:] if inspect.isabstract(base)}
    public = (each for each in dict.fromkeys(classes) if each not in bases and not each.__name__.startswith("_"))
    if not (specs := specs or [found for each in public if (found := describe(each, registry))]):
        raise InputError("it defines no plugin: no subclass of Adapter, Dataset or another of dabench's base classes")
    return [(kind, asdict(spec)) for kind, spec in specs]


def _role(plugin: type, registry: Registry) -> tuple[str, str | None] | None:
    for base in plugin.__mro__:
        if kind := COMMON_BASES.get(f"{base.__module__}.{base.__qualname__}"):
            return kind, None
    for spec in registry.usable("track"):
        track = source.load(spec.target)[0]
        for kind, base in {"method": track.method_type, "criterion": track.criterion_type, **track.part_types}.items():
            if base and issubclass(plugin, base):
                return kind, spec.name
    return None


def _joined(plugin: type, field: str) -> tuple[str, ...]:
    declared = (vars(base).get(field, ()) for base in plugin.__mro__)
    return tuple(dict.fromkeys(name for names in declared for name in ([names] if isinstance(names, str) else names)))
