"""`dabench.check`: finds the plugin, and has it checked as its kind requires."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dabench.candidates import load_plugin
from dabench.checks.bench import Bench
from dabench.checks.findings import Finding, attempt
from dabench.checks.methods import check_method
from dabench.checks.others import MEND, check_criterion, check_dataset
from dabench.context import own_global_generators
from dabench.engines.foreground import ForegroundEngine
from dabench.errors import InputError, within
from dabench.grid import Choice, MethodEntry, listed
from dabench.hookspecs import Spec
from dabench.loose.describe import describe, spec_of_class
from dabench.loose.session import Loose, with_plugins
from dabench.names import match_name
from dabench.params import declarations
from dabench.registry import Registry
from dabench.resolver import Resolver
from dabench.tracks.base import Dataset

KINDS = ("method", "dataset", "weighting", "criterion", "recipe", "backbone")
DEFAULT_TRACK = "adaptation"


class CheckError(AssertionError):
    """A plugin failed some checks. The message says how to fix each."""


def check(plugin: Loose, params: Mapping[str, Any] | None = None, *, plugins: Loose | Sequence[Loose] = ()) -> None:
    """Check a plugin, given by its name, as a class, or as a `.py` file for all that it holds. Raises `CheckError`.

    `params` replace its defaults, and `plugins` are further files or classes that it needs.
    """
    __tracebackhide__ = True
    if failures := first_failures(findings(plugin, params or {}, listed(plugins))):
        raise CheckError("\n".join(map(str, failures)))


def first_failures(found: Sequence[Finding]) -> list[Finding]:
    """A check that fails on several samples is told once."""
    return list({(each.plugin, each.check): each for each in reversed(found) if each.problem}.values())[::-1]


def findings(plugin: Loose, params: Mapping[str, Any], plugins: Sequence[Loose]) -> list[Finding]:
    is_name = isinstance(plugin, str) and not plugin.lower().endswith(".py")
    loose, engine = [*plugins, *[plugin] * (not is_name)], ForegroundEngine()
    with own_global_generators(), with_plugins(loose, engine) as registry, TemporaryDirectory() as folder:
        found: list[Finding] = []
        for kind, spec in _named(str(plugin), registry) if is_name else _held_by(plugin, registry):
            found.append(attempt(spec.name, "loads", "", lambda spec=spec: load_plugin(spec.target), MEND))  # type: ignore[misc]
            if not found[-1].problem:
                with within(f"{kind} {spec.name!r}"):
                    given = {**_example(load_plugin(spec.target)[0], Path(folder)), **params}
                    found += _check(kind, spec, given, registry, engine)
        return found


def _named(name: str, registry: Registry) -> list[tuple[str, Spec]]:
    kinds = [kind for kind in KINDS if registry.has(kind, name)]
    if not kinds:
        try:
            match_name(name, (claim.spec.name for kind in KINDS for claim in registry.claims(kind)), "plugin")
        except InputError as error:
            advice = "Install its package with `pip install -e FOLDER`, or give its .py file."
            raise InputError("\nNote: ".join([str(error).partition("Choose")[0] + advice, *registry.broken])) from None
    return [(kind, registry.get(kind, name)) for kind in kinds]


def _held_by(plugin: Loose, registry: Registry) -> list[tuple[str, Spec]]:
    if isinstance(plugin, type):
        held = [spec_of_class(plugin, registry)]
    else:
        name = Path(os.fspath(plugin)).name
        held = [(kind, claim.spec) for kind in KINDS for claim in registry.claims(kind) if claim.provider == name]
    return [(kind, registry.get(kind, spec.name)) for kind, spec in held]


def _example(plugin: Any, folder: Path) -> Mapping[str, Any]:
    return plugin.example(folder) if declarations(plugin) else {}


def _check(
    kind: str, spec: Spec, params: dict[str, Any], registry: Registry, engine: ForegroundEngine
) -> Iterator[Finding]:
    if kind == "dataset":
        return check_dataset(spec, load_plugin(spec.target, Dataset)[0](**params), registry)
    described = describe(load_plugin(spec.target)[0], registry)
    resolver = Resolver(spec.track or (described and described[1].track) or DEFAULT_TRACK, registry, engine)
    baseline = MethodEntry(name=resolver.track.baseline)
    if kind == "criterion":
        return check_criterion(spec, Bench(resolver, resolver.method(baseline)))
    if kind in ("recipe", "backbone"):
        recipe = (
            Choice(name=spec.name, options=params)
            if kind == "recipe"
            else Choice(name="plain", options={kind: spec.name})
        )
        return check_method(spec.name, Bench(resolver, resolver.method(baseline), recipe))
    as_values: dict[str, Any] = {name: [value] for name, value in params.items()}
    if kind == "method":
        return check_method(spec.name, Bench(resolver, resolver.method(MethodEntry(name=spec.name, params=as_values))))
    entry = MethodEntry(name=_taker(kind, resolver), params={kind: {"name": spec.name, **as_values}})
    return check_method(spec.name, Bench(resolver, resolver.method(entry)))


def _taker(kind: str, resolver: Resolver) -> str:
    """A built-in method with a param that names a plugin of this kind."""
    specs = (claim.spec for claim in resolver.registry.claims("method") if claim.is_built_in)
    own = (spec for spec in specs if spec.track == resolver.track_spec.name)
    return next(spec.name for spec in own if kind in declarations(load_plugin(spec.target)[0]))
