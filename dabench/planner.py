"""Turns grids into rows and runs. Whatever can be refused is refused here, before anything trains."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from os.path import relpath
from pathlib import Path
from typing import Any

from dabench.engines.base import Engine
from dabench.errors import InputError, within
from dabench.grid import Grid, GridFile
from dabench.hashing import canonical, digest
from dabench.hookspecs import Spec
from dabench.registry import Registry
from dabench.resolver import ResolvedMethod, ResolvedRecipe, ResolvedTask, Resolver
from dabench.rows import Manifest, Row, RowKey, merge_rows
from dabench.runs import Part, Record, Run, Setting

MAX_RUNS = 1_000_000


@dataclass(frozen=True)
class Plan:
    manifest: Manifest
    runs: list[Run]
    """Seed by seed, so that the early runs are a fair sample of the work and an interrupted board is even."""
    settings: dict[str, Setting]
    borrowed: Sequence[Record] = ()
    """The records of the rows that come from a published board."""


def plan(
    files: Sequence[GridFile],
    out: Path,
    registry: Registry,
    engine: Engine,
    allows_bf16: bool = True,
    is_dry: bool = False,
) -> Plan:
    """If `is_dry`, what only the board shows is left out."""
    grids = []
    rows: list[Row] = []
    runs: dict[str, Run] = {}
    settings: dict[str, Setting] = {}
    for file in files:
        for grid in file.grids:
            with within(file.label):
                expansion = _Expansion(grid, Resolver(grid.track, registry, engine), allows_bf16, is_dry)
                grids.append(expansion.expand(file.folder, out))
            rows += expansion.rows.values()
            runs.update(expansion.runs)
            settings.update(expansion.settings)
    manifest = Manifest(grids=grids, rows=merge_rows(rows))
    return Plan(manifest, sorted(runs.values(), key=lambda run: run.seed), settings)


@dataclass
class _Expansion:
    grid: Grid
    resolver: Resolver
    allows_bf16: bool
    is_dry: bool
    settings: dict[str, Setting] = field(default_factory=dict)
    rows: dict[RowKey, Row] = field(default_factory=dict)
    runs: dict[str, Run] = field(default_factory=dict)

    def expand(self, folder: Path, out: Path) -> dict[str, Any]:
        """Add the rows and runs. Returns the grid with its defaults spelt out and its paths relative to `out`."""
        grid, resolver = self.grid, self.resolver
        # Cheap checks first, so that a slip is not reported only after an import or a download.
        self._check_size(len(grid.methods))
        for entry in grid.methods:
            resolver.spec("method", entry.name)
        recipes = [{"name": resolver.spec("recipe", choice.name).name, **choice.options} for choice in grid.recipe]
        selection = {"selection": resolver.selection(grid.selection)} if grid.selection else {}
        entries = [resolver.dataset(choice, folder) for choice in grid.tasks]
        methods = [resolver.method(entry) for entry in grid.methods]
        self._check_size(sum(len(method.candidates) for method in methods))
        bf16_is_native = resolver.engine.bf16_is_native and self.allows_bf16

        tasks = [resolver.task(entry, grid.seeds, measures_shift=not self.is_dry) for entry in entries]
        for task, choice in product(tasks, grid.recipe):
            recipe = resolver.recipe(choice, task.traits, task.recipe_defaults)
            setting = Setting(
                task=task.name,
                data=task.fingerprint,
                precision=recipe.recipe.choose_precision(bf16_is_native),
                parts={"track": task.track, "dataset": task.part, "recipe": recipe.part},
                helpers=task.helpers,
                ranks=recipe.recipe.ranks,
            )
            with within(f"recipe {recipe.name!r}"):
                resolver.engine.check_ranks(setting.ranks)
            self.settings[setting.id] = setting
            criterion = selection.get("selection") or resolver.track.selection or recipe.recipe.selection
            for method in methods:
                self._add_row(setting, task, recipe, method, criterion)

        def from_out(path: Path) -> Path:
            return Path(relpath(path, out.resolve()))

        plugins = [from_out((folder / path).resolve()).as_posix() for path in grid.plugins]
        return {
            **({"plugins": plugins} if plugins else {}),
            "track": resolver.track_spec.name,
            "recipe": recipes,
            "seeds": grid.seeds,
            **selection,
            "tasks": [
                {"dataset": spec.name, **dataset.with_paths(from_out).params, **track.overrides}
                for spec, dataset, track in entries
            ],
            "methods": [_as_entry(method) for method in methods],
        }

    def _add_row(
        self, setting: Setting, task: ResolvedTask, recipe: ResolvedRecipe, method: ResolvedMethod, criterion: str
    ) -> None:
        key = RowKey(self.resolver.track_spec.name, task.spec.name, task.name, recipe.name, method.label)
        if key in self.rows:
            raise InputError(f"two entries give the row {key}. Remove one, or give a method its own `label`")
        traits = task.traits | recipe.recipe.all_traits
        skipped = unmet_needs([*recipe.specs, method.spec], traits, task.withheld)
        is_searched = len(method.candidates) > 1 and not skipped
        ids: dict[int, list[str]] = {seed: [] for seed in self.grid.seeds}
        for seed, part in product(self.grid.seeds, [] if skipped else method.candidates):
            run = Run(setting=setting, method=part, privileged=method.spec.privileged, seed=seed)
            self.runs[run.id] = run
            ids[seed].append(run.id)
        self.rows[key] = Row(
            key=key,
            setting=setting.id,
            method_id=digest([part.id for part in method.candidates], method.spec.privileged),
            data=task.fingerprint,
            data_origin=task.data_origin,
            domains=task.domains,
            precision=setting.precision,
            distances=task.distances,
            metrics=task.metrics,
            optional_metrics=[name for name in task.metrics if name in self.resolver.track.optional_metrics],
            combinations=task.combinations,
            columns=task.columns,
            criterion=criterion,
            criteria=self._criteria_for(key, criterion, traits) if is_searched else [],
            is_baseline=method.label == self.resolver.track.baseline,
            is_reference=bool(method.spec.privileged),
            note=method.spec.note,
            paper=method.spec.paper,
            skipped=skipped,
            candidates=[part.params for part in method.candidates],
            runs=ids,
        )

    @cached_property
    def _criteria(self) -> dict[Spec, Part]:
        return self.resolver.criteria()

    def _criteria_for(self, key: RowKey, ranked: str, traits: frozenset[str]) -> list[Part]:
        usable = [part for spec, part in self._criteria.items() if traits.issuperset(spec.needs)]
        if self.resolver.track.criterion_type and ranked not in (names := [part.name for part in usable]):
            cause = unmet_needs([self.resolver.spec("criterion", ranked)], traits, {})
            advice = f", or set `selection` to {' or '.join(names)}" if names else ""
            raise InputError(f"the params of {key} cannot be chosen: {cause}. Give one value for each{advice}")
        return usable

    def _check_size(self, candidates: int) -> None:
        size = len(self.grid.tasks) * len(self.grid.recipe) * len(self.grid.seeds) * candidates
        if size > MAX_RUNS:
            raise InputError(f"the grid has {size:,} runs, more than the limit of {MAX_RUNS:,}")


def _as_entry(method: ResolvedMethod) -> dict[str, Any]:
    params = {}
    for name in method.candidates[0].params:
        values = list({canonical(part.params[name]): part.params[name] for part in method.candidates}.values())
        params[name] = values if len(values) > 1 or isinstance(values[0], list) else values[0]
    label = {} if method.label == method.spec.name else {"label": method.label}
    return {"name": method.spec.name, **label, "params": params}


def unmet_needs(specs: list[Spec], traits: frozenset[str], withheld: Mapping[str, str]) -> str:
    reasons = []
    for spec in specs:
        needs = [need for need in spec.needs if need not in traits]
        needs += [withheld[privilege] for privilege in spec.privileged if privilege in withheld]
        reasons += [f"{spec.name} needs {' and '.join(needs)}"] * bool(needs)
    return "; ".join(reasons)
