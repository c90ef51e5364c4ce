"""The grid file: its shape, and where to find it. Plugins' own settings are checked by the planner."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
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
from dabench.names import fold, match_keys
from dabench.registry import Registry, resource_path
from dabench.yamlfile import check_size, read_documents

MAX_SEEDS = 100_000

GridSource = str | os.PathLike[str] | Mapping[str, Any]


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _plain(value: Any) -> Any:
    """Python callers may write tuples, ranges and paths where a file has lists and text."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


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
    label: str | None = Field(None, min_length=1, max_length=200)
    params: dict[str, JsonValue] = {}
    search: bool = False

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
    track: str = "adaptation"
    recipe: Annotated[list[Annotated[Choice, _choice("name")]], BeforeValidator(_listed), Field(min_length=1)] = [
        Choice(name="plain", options={})
    ]
    seeds: list[Annotated[int, Field(strict=True, ge=0, lt=2**32)]] = Field([0, 1, 2], min_length=1)
    selection: str | None = None
    tasks: Annotated[list[Annotated[Choice, _choice("dataset")]], BeforeValidator(_listed), Field(min_length=1)]
    methods: Annotated[list[MethodEntry], BeforeValidator(_listed), Field(min_length=1)]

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

    @property
    def folder(self) -> Path:
        """What relative paths in the grid start from."""
        return self.path.parent if self.path else Path.cwd()


def read_grid(source: GridSource, registry: Registry) -> GridFile:
    """Read a built-in grid by name, a YAML file, or a mapping with a file's content."""
    if isinstance(source, Mapping):
        check_size(source)
        return GridFile(name="grid", label="the grid", path=None, grids=[_validate(_plain(source), "the grid")])
    path = Path(source).expanduser()
    name = path.stem
    if not (path.is_file() or path.suffix or path.name != os.fspath(source)):
        spec = registry.get("grid", path.name)
        name, path = spec.name, resource_path(spec)
    grids = [_validate(document, os.fspath(source)) for document in read_documents(path)]
    if not grids:
        raise InputError(f"{source}: the file is empty; a grid needs `tasks` and `methods`")
    return GridFile(name=name, label=os.fspath(source), path=path.resolve(), grids=grids)


def _validate(document: Any, where: str) -> Grid:
    try:
        return Grid.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", entry {part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])
        message = first["msg"].removeprefix("Value error, ")
        if first["type"] not in ("value_error", "missing"):
            message += f" (got {first['input']!r:.80})"
        raise InputError(f"{where}{place}: {message}") from None
