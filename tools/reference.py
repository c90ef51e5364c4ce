"""Writes the pages of docs/ that list what the code declares: methods, datasets and the CSV files' columns."""

import ast
import inspect
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from textwrap import dedent
from typing import Any, Literal, get_args, get_origin

from dabench import Spec
from dabench.params import Declaration, declarations
from dabench.published.package import TABLES, columns
from dabench.registry import Registry

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- `make reference` writes this page from the code. -->"
# Their params are explained once, on other pages.
DESCRIBED_BASES = ("StagedAdapter", "DensityRatio", "FileOptions")
TRACK_PAGES = {
    "adaptation": "[tables](tabular.md), [weights](weights.md), [networks](deep.md) and [data](adaptation-data.md)",
    "multitask": "[multitask learning](multitask.md)",
    "distillation": "[distillation](distillation.md)",
    "fewshot": "[few-shot learning](fewshot.md)",
    "transfer": "[transfer](transfer.md)",
    "continual": "[learning by experiences](continual.md#by-experiences)",
    "online": "[learning row by row](continual.md#row-by-row)",
}


def pages() -> dict[str, str]:
    registry = Registry()
    found = {"methods.md": methods(registry), "datasets.md": datasets(registry), "csv.md": csv_format()}
    return {name: "\n\n".join([MARK, *parts]) + "\n" for name, parts in found.items()}


def methods(registry: Registry) -> Iterator[str]:
    yield "# Methods"
    yield (
        "Each param has its default, and in brackets what `search: true` tries. A class's docstring has its objective"
        " and says where it departs from its paper. A method is skipped where a need is not met. Adaptation methods"
        " also share the params of [networks](deep.md#batchnorm) or of [weights](weights.md#methods)."
    )
    for track, specs in by_track(registry, "method").items():
        yield f"## {track.capitalize()}\n\nMore on {TRACK_PAGES[track]}."
        yield method_table(specs)
    yield "## Task weightings"
    yield method_table(by_track(registry, "weighting")["multitask"])


def method_table(specs: Sequence[Spec]) -> str:
    def remarks(spec: Spec) -> str:
        paper = f" ({spec.paper})" * bool(spec.paper)
        needs = f" Needs {', '.join(spec.needs)}." * bool(spec.needs)
        return f"{spec.summary.removesuffix('.')}{paper}.{needs}"

    return table(
        ("Name", "What it does", "Params"), [(f"`{each.name}`", remarks(each), params(each)) for each in specs]
    )


def datasets(registry: Registry) -> Iterator[str]:
    yield "# Datasets"
    yield "Each option has its default, unless it is required. [Data](data.md) says how files are downloaded."
    yield "`files` has [further options](files.md)."
    for track, specs in by_track(registry, "dataset").items():
        shared = params(registry.get("track", track))
        yield (
            f"## {track.capitalize()}\n\nMore on {TRACK_PAGES[track]}."
            + f" Any task takes these options:\n\n{shared}" * bool(shared)
        )
        yield table(("Name", "Data", "Options"), [(f"`{spec.name}`", spec.summary, params(spec)) for spec in specs])


def csv_format() -> Iterator[str]:
    yield "# The CSV files"
    yield (
        "They are UTF-8, and an empty cell is a missing value. Text that starts with `=`, `+`, `-` or `@` gets a"
        " leading `'`, so that a spreadsheet does not run it, unless it is a number or a lone sign. Later releases may"
        " add columns at the end. A [published board](publishing.md) has these descriptions as Frictionless table"
        " schemas, and only it has `across-tasks.csv`. [The protocol](protocol.md#statistics) has the statistics."
    )
    for name, kind in TABLES.items():
        yield f"## {name}\n\n{inspect.getdoc(kind)}"
        rows = [(f"`{each['name']}`", each["type"], each["description"]) for each in columns(kind)]
        yield table(("Column", "Type", "Meaning"), rows)


def by_track(registry: Registry, kind: str) -> dict[str, list[Spec]]:
    found = defaultdict(list)
    for claim in registry.claims(kind):
        if claim.is_built_in:
            found[claim.spec.track].append(claim.spec)
    return {track: found[track] for track in TRACK_PAGES if track in found}


def params(spec: Spec) -> str:
    plugin = resolve_name(spec.target)
    shared = {name for base in plugin.__mro__ if base.__name__ in DESCRIBED_BASES for name in declarations(base)}
    own = [name for name in declarations(plugin) if name not in shared]
    return "<br>".join(param(name, declarations(plugin)[name], meaning(plugin, name)) for name in own)


def param(name: str, declared: Declaration, meaning: str) -> str:
    text = f"`{name}`" + ("" if declared.default in (..., None) else f" {shown(declared.default)}")
    others = [each for each in choices(declared.annotation) if each != declared.default]
    if others:
        text += (", of " if declared.default in (..., None) else ", or ") + ", ".join(map(shown, dict.fromkeys(others)))
    text += f" ({', '.join(map(shown, declared.search))})" * bool(declared.search)
    return text + f". {meaning}" * bool(meaning)


def choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for argument in get_args(annotation) for choice in choices(argument)]


def meaning(plugin: type, name: str) -> str:
    owners = (base for base in plugin.__mro__ if name in vars(base))
    return next((text for base in owners if (text := attribute_docstrings(base).get(name))), "")


@cache
def attribute_docstrings(owner: type) -> dict[str, str]:
    body = ast.parse(dedent(inspect.getsource(owner))).body[0].body  # type: ignore[attr-defined]
    return {
        ast.unparse(declared.target): " ".join(ast.literal_eval(below.value).split())
        for declared, below in pairwise(body)
        if isinstance(declared, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def shown(value: Any) -> str:
    return f"`{value}`" if isinstance(value, str) else f"{value:g}" if isinstance(value, float) else json.dumps(value)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (header, *rows))
    return "\n".join([next(lines), "|---" * len(header) + "|", *lines])


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, "utf-8")
