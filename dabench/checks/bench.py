"""Runs a method on samples in this process, as the runner would."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from dabench import runner
from dabench.checks.sample import BRIEF, Sample
from dabench.checks.spy import Spy
from dabench.context import Context
from dabench.errors import InputError
from dabench.grid import Choice
from dabench.planner import unmet_needs
from dabench.resolver import ResolvedMethod, ResolvedRecipe, Resolver
from dabench.tracks.base import Outcome, Task


@dataclass(frozen=True)
class Bench:
    resolver: Resolver
    method: ResolvedMethod
    recipe: Choice | None = None
    """In place of each sample's own."""

    @property
    def method_class(self) -> Any:
        return runner.class_of(self.method.candidates[0])

    def samples(self) -> Iterator[Sample]:
        """Those that the plugin applies to."""
        track = self.resolver.track
        if not track.samples:
            raise InputError(f"the track {self.resolver.track_spec.name!r} has no samples to check plugins on")
        needs = {*self.method.spec.needs, *["network"] * bool(self.recipe)}
        refusals = []
        for sample in (offered := list(resolve_name(track.samples)(frozenset(needs), self.method_class))):
            try:
                recipe = self._recipe(sample, sample.task, {})
                traits = sample.track.traits(sample.task) | recipe.recipe.all_traits
                refusal = unmet_needs([*recipe.specs, self.method.spec], traits, sample.track.withheld(sample.task))
            except InputError as error:
                refusal = str(error)
            if refusal:
                refusals.append(refusal)
            else:
                yield sample
        if len(refusals) == len(offered):
            raise InputError(f"it applies to none of the track's samples: {refusals[0]}")

    def context(self, sample: Sample, task: Task, **options: Any) -> Context:
        recipe = self._recipe(sample, task, options)
        helpers = {role: self.resolver.helper(role, each) for role, each in sample.track.helpers(task).items()}
        precision = recipe.recipe.choose_precision(bf16_is_native=False)
        return runner.make_context(recipe.part, self.method.candidates[0], helpers, 0, precision)

    def run(self, sample: Sample, task: Task, method_class: Any = None, **options: Any) -> tuple[Spy, Outcome]:
        context = self.context(sample, task, **options)
        context.recipe.warm_up()
        context.seed_global_generators("global")
        spy = Spy((method_class or self.method_class)(**self.method.candidates[0].params))
        return spy, sample.track.evaluate(task, spy, self.method.spec.privileged, context)

    def _recipe(self, sample: Sample, task: Task, options: Mapping[str, Any]) -> ResolvedRecipe:
        choice = self.recipe or Choice(name=sample.recipe, options={})
        return self.resolver.recipe(choice, sample.track.traits(task), {**task.recipe_defaults, **BRIEF, **options})
