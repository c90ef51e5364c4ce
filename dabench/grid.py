"""The grid file: its shape, and where to find it. Plugins' own settings are checked by the planner."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    field_validator,
    model_validator,
)

from dabench.errors import InputError
from dabench.loose.describe import spec_of_class
from dabench.names import fold, hyphenated, match_keys
from dabench.params import Configurable
from dabench.registry import Registry, resource_path
from dabench.yamlfile import check_size, read_documents

MAX_SEEDS = 100_000

GridSource = str | os.PathLike[str] | Mapping[str, Any]


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


Model = TypeVar("Model", bound=Entry)


class Choice(Entry):
    """A plugin's name with its options beside it: `{dataset: NAME, rows: 500}`, or the name alone."""

    name: str
    options: dict[str, JsonValue]


def split_choice(value: Any, name_key: str = "name") -> dict[str, Any]:
    """The fields of a `Choice`, from what the user wrote."""
    if not isinstance(value, Mapping):
        return {"name": value, "options": {}}
    keys = [key for key in value if fold(key) == name_key]
    if len(keys) != 1:
        raise InputError(f"needs one {name_key!r} key, but has: {', '.join(map(str, value))}")
    return {"name": value[keys[0]], "options": {key: value[key] for key in value if key not in keys}}


def _choice(name_key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: split_choice(value, name_key))


class MethodEntry(Entry):
    name: str
    label: str | None = Field(default=None, min_length=1, max_length=200)
    params: dict[str, JsonValue] = {}
    search: bool = False

    @property
    def row(self) -> str:
        return hyphenated(self.label or self.name)

    @model_validator(mode="before")
    @classmethod
    def _keys(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return {"name": value}
        entry = match_keys(value, cls.model_fields, "method key")
        return {key: item for key, item in entry.items() if item is not None}

    @field_validator("label")
    @classmethod
    def _one_line(cls, label: str) -> str:
        if not label.isprintable():
            raise ValueError("must be one line of printable text")
        return label


class Grid(Entry):
    plugins: Annotated[list[Annotated[Path, AfterValidator(Path.expanduser)]], BeforeValidator(listed)] = []
    track: str = "adaptation"
    recipe: Annotated[list[Annotated[Choice, _choice("name")]], BeforeValidator(listed), Field(min_length=1)] = [
        Choice(name="plain", options={})
    ]
    seeds: list[Annotated[int, Field(strict=True, ge=0, lt=2**32)]] = Field([0, 1, 2], min_length=1)
    selection: str | None = None
    tasks: Annotated[list[Annotated[Choice, _choice("dataset")]], BeforeValidator(listed), Field(min_length=1)]
    methods: Annotated[list[MethodEntry], BeforeValidator(listed), Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _keys(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            raise ValueError("a grid is a mapping with the keys `tasks` and `methods`")
        return match_keys(value, cls.model_fields, "grid key")

    @field_validator("seeds", mode="before")
    @classmethod
    def _count(cls, seeds: Any) -> Any:
        if type(seeds) is int and not 1 <= seeds <= MAX_SEEDS:
            raise ValueError(f"a count must be from 1 to {MAX_SEEDS:,}, not {seeds:,}; for one seed write [{seeds}]")
        return list(range(seeds)) if type(seeds) is int else seeds

    @field_validator("seeds")
    @classmethod
    def _distinct(cls, seeds: list[int]) -> list[int]:
        seed, count = Counter(seeds).most_common(1)[0]
        if count > 1:
            raise ValueError(f"seed {seed} is repeated")
        return sorted(seeds)


class GridFile(Entry):
    """The grids of one file, which is one YAML document each."""

    name: str
    label: str
    """What messages call it."""
    path: Path | None
    grids: list[Grid]
    classes: list[type] = []
    """Those that a Python caller wrote in place of names."""
    is_board: bool = False

    @property
    def folder(self) -> Path:
        """What relative paths in the grid start from."""
        return self.path.parent if self.path else Path.cwd()


def read_grid(source: GridSource, registry: Registry) -> GridFile:
    """Read a built-in grid by name, a YAML file, a published board's folder, or a mapping with a file's content."""
    if isinstance(source, Mapping):
        check_size(source)
        classes: list[type] = []
        grid = _validate(Grid, _plain(source, registry, classes), "the grid")
        return GridFile(name="grid", label="the grid", path=None, grids=[grid], classes=classes)
    path = Path(source).expanduser()
    name = path.stem
    if is_board := (path / "leaderboard.csv").is_file():
        name, path = path.resolve().name, path / "grid.yaml"
    elif not (path.is_file() or path.suffix or path.name != os.fspath(source)):
        spec = registry.get("grid", path.name)
        name, path = spec.name, resource_path(spec)
    grids = [_validate(Grid, document, os.fspath(source)) for document in read_documents(path)]
    if not grids:
        raise InputError(f"{source}: the file is empty; a grid needs `tasks` and `methods`")
    if is_board:  # looking at someone's board must not run their code
        grids = [grid.model_copy(update={"plugins": []}) for grid in grids]
    return GridFile(name=name, label=os.fspath(source), path=path.resolve(), grids=grids, is_board=is_board)


def read_methods(methods: Any, registry: Registry) -> tuple[list[MethodEntry], list[type]]:
    """Entries as a grid has them, and the classes among them."""
    classes: list[type] = []
    return [_validate(MethodEntry, _plain(each, registry, classes), "methods") for each in listed(methods)], classes


def with_methods(file: GridFile, added: Sequence[MethodEntry], registry: Registry, alone: bool = False) -> GridFile:
    """Each of its grids with those methods that are for its track, in place of entries for the same rows."""
    grids = []
    for grid in file.grids:
        new = [
            entry for entry in added if fold(registry.get("method", entry.name).track or grid.track) == fold(grid.track)
        ]
        taken = {entry.row for entry in new}
        kept = [] if alone else [entry for entry in grid.methods if entry.row not in taken]
        if new or not file.is_board:
            grids.append(grid.model_copy(update={"methods": kept + new}))
    if unused := [entry.name for entry in added if not any(entry in grid.methods for grid in grids)]:
        raise InputError(
            f"{file.label} has no tasks of the {registry.get('method', unused[0]).track} track, for {unused[0]}"
        )
    return file.model_copy(update={"grids": grids})


def with_plugin_files(file: GridFile, paths: Sequence[Path]) -> GridFile:
    """So that the resolved grid can be run by itself."""
    named = {(file.folder / path).resolve() for grid in file.grids for path in grid.plugins}
    further = [path.resolve() for path in paths if path.resolve() not in named]
    grids = [grid.model_copy(update={"plugins": grid.plugins + further}) for grid in file.grids]
    return file.model_copy(update={"grids": grids})


def _plain(value: Any, registry: Registry, classes: list[type]) -> Any:
    """Python callers may write tuples, ranges, paths and classes where a file has lists and text."""
    if isinstance(value, type):
        classes.append(value)
        return spec_of_class(value, registry)[1].name
    if isinstance(value, Configurable):
        kind, name = spec_of_class(type(value), registry)[0], _plain(type(value), registry, classes)
        changed = {key: value.params[key] for key in value.overrides}
        if kind != "method":
            return {"dataset" if kind == "dataset" else "name": name, **changed}
        return {"name": name, "params": {key: [item] for key, item in changed.items()}}
    if isinstance(value, Mapping):
        plain = {key: _plain(item, registry, classes) for key, item in value.items()}
        for key in filter(lambda key: fold(key) == "plugins", value):
            plain[key] = [item for item in listed(value[key]) if not isinstance(item, type)]
        return plain
    if isinstance(value, list | tuple | range):
        return [_plain(item, registry, classes) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _validate(model: type[Model], document: Any, where: str) -> Model:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", entry {part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])
        message = first["msg"].removeprefix("Value error, ")
        if first["type"] not in ("value_error", "missing"):
            message += f" (got {first['input']!r:.80})"
        raise InputError(f"{where}{place}: {message}") from None
