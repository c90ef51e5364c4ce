"""The recipes and methods that a comparison tries. The plugins say which, so the core names none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dabench.errors import InputError
from dabench.grid import Choice, Entry, MethodEntry, split_choice
from dabench.planner import unmet_needs
from dabench.registry import resource_path
from dabench.resolver import Resolver
from dabench.runs import Part
from dabench.yamlfile import read_documents


class Course(Entry):
    recipe: Any
    methods: list[str]
    max_columns: int | None = None


class Menu(Entry):
    input_weights: str
    """The method whose weights stand for the target under covariate shift,"""
    class_weights: str
    """and under label shift."""
    alignment: str
    """The method for a shift that no estimate can show, in how the columns were measured."""
    tables: list[Course]
    images: list[Course]


@dataclass(frozen=True)
class Candidate:
    recipe_name: str
    name: str
    recipe: Part
    method: Part
    precision: str
    is_baseline: bool


def read_menu(resolver: Resolver) -> Menu:
    return Menu.model_validate(read_documents(resource_path(resolver.registry.get("template", "compare")))[0])


def candidates(
    menu: Menu, resolver: Resolver, traits: frozenset[str], columns: int, recipe: Any, added: Sequence[MethodEntry]
) -> list[Candidate]:
    """Each recipe's baseline comes first."""
    courses = menu.images if "images" in traits else menu.tables
    if recipe is not None:
        courses = [Course(recipe=recipe, methods=courses[0].methods)]
    found: dict[tuple[str, str], Candidate] = {}
    refusals = {}
    for course in (course for course in courses if columns <= (course.max_columns or columns)):
        resolved = resolver.recipe(Choice(**split_choice(course.recipe)), traits, {})
        if unmet := unmet_needs(resolved.specs, traits, {}):
            raise InputError(unmet)
        for entry in [*(MethodEntry(name=name) for name in (resolver.track.baseline, *course.methods)), *added]:
            method = resolver.method(entry)
            if method.spec.privileged or method.candidates[1:]:
                raise InputError(f"{method.label} is a reference or a search, which a comparison does not take")
            if unmet := unmet_needs([method.spec], traits | resolved.recipe.all_traits, {}):
                refusals[method.label] = unmet
                continue
            precision = resolved.recipe.choose_precision(
                resolver.engine.bf16_is_native if "images" in traits else False
            )
            is_baseline = method.label == resolver.track.baseline
            found[resolved.name, method.label] = Candidate(
                resolved.name, method.label, resolved.part, method.candidates[0], precision, is_baseline
            )
    for label in (resolver.method(entry).label for entry in added):
        if not any(candidate.name == label for candidate in found.values()):
            raise InputError(f"{refusals[label]}. The option `recipe` chooses another model")
    return list(found.values())
