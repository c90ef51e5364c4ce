"""Resolves a grid's entries one by one: finds each plugin, validates its settings and hashes its source."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dabench import candidates, source
from dabench.data.domain import Domain
from dabench.engines.base import Engine
from dabench.errors import InputError, within
from dabench.grid import Choice, MethodEntry, split_choice
from dabench.hashing import canonical, digest
from dabench.hookspecs import Spec
from dabench.memo import remembered
from dabench.metrics import Combination
from dabench.names import match_keys, match_name
from dabench.params import declarations, titled
from dabench.registry import Registry
from dabench.runs import Part
from dabench.tracks.base import Dataset, Helper, Track
from dabench.training.recipe import Recipe


@dataclass(frozen=True)
class ResolvedMethod:
    spec: Spec
    label: str
    candidates: list[Part]


class TaskEntry(NamedTuple):
    """One of a grid's tasks, checked but not built."""

    spec: Spec
    dataset: Dataset
    track: Track[Any]

    @property
    def name(self) -> str:
        return self.track.task_name(self.dataset.task_name(self.spec.name))


@dataclass(frozen=True)
class ResolvedTask:
    spec: Spec
    part: Part
    track: Part
    """With the track's options for this task."""
    name: str
    fingerprint: str
    domains: dict[str, str]
    traits: frozenset[str]
    withheld: Mapping[str, str]
    data_origin: str
    distances: dict[str, float]
    metrics: dict[str, bool | None]
    combinations: dict[str, Combination]
    columns: dict[str, str]
    recipe_defaults: Mapping[str, Any]
    helpers: dict[str, Part]


@dataclass(frozen=True)
class ResolvedRecipe:
    name: str
    recipe: Recipe
    specs: list[Spec]
    part: Part


class Resolver:
    def __init__(self, track: str, registry: Registry, engine: Engine) -> None:
        self.registry, self.engine = registry, engine
        self.track_spec = registry.get("track", track)
        self.load, self.source_hash = cache(candidates.load_plugin), cache(source.source_hash)
        track_class, code = self.load(self.track_spec.target, Track)
        self.track: Track[Any] = track_class()
        self.track_part = _part(self.track_spec, code)

    def spec(self, kind: str, name: str) -> Spec:
        spec = self.registry.get(kind, name)
        if spec.track not in (None, self.track_spec.name):
            raise InputError(f"the {kind} {spec.name!r} is for the {spec.track} track, not {self.track_spec.name}")
        return spec

    def _in_worker(self, codes: list[str], function: Callable[..., Any], *arguments: Any) -> Any:
        key = [function.__name__, codes, self.source_hash(function.__module__), arguments]
        return remembered(key, lambda: self.engine.call(function, *arguments))

    def method(self, entry: MethodEntry) -> ResolvedMethod:
        spec = self.spec("method", entry.name)
        label = entry.label or spec.name
        with within(f"method {label!r}"):
            if label == self.track.baseline != spec.name:
                raise InputError("this label is the baseline's; choose another")
            for privilege in spec.privileged:
                match_name(privilege, self.track.privileges, "privileged input")
            parts, needs = self._expand("method", spec, entry.params, entry.search)
            for kind in self.track.part_types.keys() & parts[0].params:
                with within(kind):
                    parts, further_needs = self._with_named_plugin(parts, kind)
                needs += further_needs
        named = dict.fromkeys((kind, each.name) for part in parts for kind, each in part.parts.items())
        paper = "; ".join(filter(None, [spec.paper, *(self.spec(*each).paper for each in named)]))
        return ResolvedMethod(replace(spec, needs=tuple(dict.fromkeys(needs)), paper=paper), label, parts)

    def _expand(self, kind: str, spec: Spec, params: Mapping[str, Any], search: bool) -> tuple[list[Part], list[str]]:
        """A plugin's candidates, and all that they need."""
        code = self.source_hash(spec.target)
        arguments = kind, spec.target, self.track_spec.target, params, search
        expanded, needs = self._in_worker([code, self.track_part.code], candidates.expand, *arguments)
        return [_part(spec, code, params) for params in expanded], [*spec.needs, *needs]

    def _with_named_plugin(self, methods: list[Part], kind: str) -> tuple[list[Part], list[str]]:
        """Each candidate with each candidate of the plugin that its param `kind` names."""
        combined, needs = {}, []
        for method in methods:
            choice = split_choice(method.params[kind])
            parts, their_needs = self._expand(kind, self.spec(kind, choice["name"]), choice["options"], search=False)
            needs += their_needs
            for part in parts:
                # As a grid would spell it, where a plain list is searched.
                options = {name: [value] if isinstance(value, list) else value for name, value in part.params.items()}
                params = method.params | {kind: {"name": part.name, **options} if options else part.name}
                changes = {"params": params, "parts": method.parts | {kind: part}}
                combined[canonical(params)] = method.model_copy(update=changes)
            candidates.check_count(len(combined))
        return list(combined.values()), needs

    def selection(self, name: str) -> str:
        own = self.track.selection
        return match_name(name, [own], "criterion") if own else self.spec("criterion", name).name

    def criteria(self) -> dict[Spec, Part]:
        """Every usable criterion of the track. One that fails to import says so on the board."""
        specs = self.registry.usable("criterion") if self.track.criterion_type else []
        ours = [spec for spec in specs if spec.track in (None, self.track_spec.name)]
        return {spec: _part(spec, self.source_hash(spec.target)) for spec in ours}

    def dataset(self, choice: Choice, folder: Path) -> TaskEntry:
        spec = self.spec("dataset", choice.name)
        with within(f"dataset {spec.name!r}"):
            dataset_class, track_class = self.load(spec.target, Dataset)[0], type(self.track)
            own = declarations(dataset_class)
            given = match_keys(choice.options, own | declarations(track_class), "param")
            dataset = dataset_class(**{name: value for name, value in given.items() if name in own})
            track = track_class(**{name: value for name, value in given.items() if name not in own})
            return TaskEntry(spec, dataset.with_paths(lambda path: (folder / path.expanduser()).resolve()), track)

    def task(self, entry: TaskEntry, seeds: Sequence[int], measures_shift: bool) -> ResolvedTask:
        (spec, dataset, track), name = entry, entry.name
        with within(f"task {name!r}"):
            task = dataset.build()
            if not isinstance(task, self.track.task_type):
                raise InputError(f"build() must return {self.track.task_type.__name__}, not {type(task).__name__}")
            track.check(task, seeds)
            key = ["distances", self.track_part.code, task.fingerprint]
            return ResolvedTask(
                spec=spec,
                part=_part(spec, self.load(spec.target, Dataset)[1], dataset.params),
                track=_part(self.track_spec, self.track_part.code, track.params),
                name=name,
                fingerprint=task.fingerprint,
                domains=_fingerprints(task.all_domains()),
                traits=track.traits(task),
                withheld=track.withheld(task),
                data_origin=task.data_origin,
                distances=remembered(key, lambda: dict(track.distances(task))) if measures_shift else {},
                metrics=dict(track.metrics(task)),
                combinations=dict(track.combinations(task)),
                columns=dict(track.columns(task)),
                recipe_defaults=task.recipe_defaults,
                helpers={role: self.helper(role, helper) for role, helper in track.helpers(task).items()},
            )

    def helper(self, role: str, helper: Helper) -> Part:
        with within(role):
            resolved = self.recipe(
                Choice(name=helper.recipe, options=dict(helper.options)), helper.traits, helper.defaults
            )
            if resolved.recipe.ranks > 1:
                raise InputError("it trains on the devices of the grid's own recipe; set `devices` there")
            needs = [*helper.needs, *(need for spec in resolved.specs for need in spec.needs)]
            if unmet := [need for need in needs if need not in helper.traits | resolved.recipe.all_traits]:
                raise InputError(f"the recipe {resolved.name!r} cannot serve, since this needs {unmet[0]}")
        return resolved.part

    def recipe(self, choice: Choice, traits: frozenset[str], defaults: Mapping[str, Any]) -> ResolvedRecipe:
        spec = self.spec("recipe", choice.name)
        with within(f"recipe {spec.name!r}"):
            recipe_class, code = self.load(spec.target, Recipe)
            given = match_keys(choice.options, declarations(recipe_class), "param")
            recipe: Recipe = recipe_class.for_task(traits, defaults, given)
            specs = {kind: self.spec(kind, name) for kind, name in recipe.parts().items()}
            params = recipe.params | {kind: used.name for kind, used in specs.items() if kind in recipe.params}
            parts = {kind: _part(used, self.source_hash(used.target)) for kind, used in specs.items()}
            for used in parts.values():
                self._in_worker([used.code], candidates.check_import, used.target)
            if type(recipe).check is not Recipe.check and traits.issuperset(spec.needs):
                self._in_worker([code], candidates.check_recipe, spec.target, params, sorted(traits))
        name = titled(spec.name, {key: params[key] for key in given})
        part = _part(spec, code, params).model_copy(update={"parts": parts})
        return ResolvedRecipe(name, recipe, [spec, *specs.values()], part)


def _fingerprints(domains: Iterable[Domain]) -> dict[str, str]:
    """A domain's training and test rows have one name."""
    joined: dict[str, str] = {}
    for domain in domains:
        joined[domain.name] = digest(joined.get(domain.name), domain.fingerprint)[:8]
    return joined


def _part(spec: Spec, code: str, params: Mapping[str, Any] | None = None) -> Part:
    return Part(name=spec.name, target=spec.target, code=code, params=dict(params or {}))
