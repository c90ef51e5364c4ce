"""`datapackage.json`: a Frictionless description of a published board, with what checking it needs beside the rows."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from dabench.board.lines import AcrossLine, BoardLine, RunLine
from dabench.errors import InputError
from dabench.metrics import Combination
from dabench.rows import Row, RowKey
from dabench.runs import Frozen

FILE = "datapackage.json"
FORMAT = 1
TABLES: dict[str, type] = {"leaderboard.csv": BoardLine, "runs.csv": RunLine, "across-tasks.csv": AcrossLine}
PRIMARY_KEYS = {
    "leaderboard.csv": [*RowKey._fields, "selection", "metric"],
    "runs.csv": [*RowKey._fields, "params", "seed", "metric"],
    "across-tasks.csv": ["block", "method"],
}


class Rules(Frozen):
    """How some of the board's tables are made from their runs. The fields are a `Row`'s."""

    metrics: dict[str, bool | None] = Field(min_length=1)
    optional_metrics: list[str]
    combinations: dict[str, Combination]
    criterion: str
    tables: list[tuple[str, str, str, str]] = Field(default_factory=list)
    """Each one's track, dataset, task and recipe."""

    @property
    def of_a_row(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "tables"}


class Details(Frozen):
    format: int = FORMAT
    hardware: list[str]
    software: list[str]
    data: list[str]
    rules: list[Rules]


class Resource(Frozen):
    name: str
    path: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]  # it may come from someone else's folder
    hash: str
    format: str
    encoding: str = "utf-8"
    table_schema: dict[str, Any] | None = Field(None, serialization_alias="schema")


class Package(Frozen):
    name: str
    title: str
    description: str
    resources: list[Resource]
    dabench: Details

    @property
    def text(self) -> str:
        return self.model_dump_json(indent=1, by_alias=True, exclude_none=True) + "\n"


def describe(title: str, description: str, files: Mapping[str, str], details: Details) -> Package:
    resources = [
        Resource(
            name=name.removesuffix(".csv"),
            path=name,
            format=name.rpartition(".")[2].replace("yaml", "txt"),  # or Frictionless takes it for metadata of its own
            hash=checksum(text.encode()),
            table_schema={"fields": columns(TABLES[name]), "primaryKey": PRIMARY_KEYS[name]}
            if name in TABLES
            else None,
        )
        for name, text in files.items()
    ]
    name = re.sub(r"[^a-z0-9._-]", "-", title.lower())
    return Package(name=name, title=title, description=description, resources=resources, dabench=details)


def columns(kind: type) -> list[dict[str, str]]:
    return [
        {"name": name, "type": column.get("anyOf", [column])[0]["type"], "description": column["description"]}
        for name, column in TypeAdapter(kind).json_schema()["properties"].items()
    ]


def rules_of(rows: list[Row]) -> list[Rules]:
    """Each once. Only a searched row says which criterion its table ranks."""
    deciding = {row.key.table: row for row in sorted(rows, key=lambda row: (len(row.candidates), row.key))}
    found: dict[str, Rules] = {}
    for table, row in sorted(deciding.items()):
        rules = Rules.model_validate(row, from_attributes=True)
        found.setdefault(rules.model_dump_json(), rules).tables.append(table)  # type: ignore[arg-type]
    return list(found.values())


def checksum(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def read_package(folder: Path) -> Package:
    path = folder / FILE
    if not path.is_file():
        raise InputError(f"{folder} is not a published board: it has no {FILE}. `dabench publish` writes one")
    try:
        package = Package.model_validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise InputError(f"{path} is not as `dabench publish` writes it ({cause})") from None
    if package.dabench.format > FORMAT:
        raise InputError(f"{path} has format {package.dabench.format}, and this is up to {FORMAT}. Upgrade dabench")
    return package


def boards_in(folder: Path) -> list[Path]:
    """Other programs write data packages too."""
    return sorted(path.parent for path in folder.glob(f"*/{FILE}") if b'"dabench":' in path.read_bytes())
