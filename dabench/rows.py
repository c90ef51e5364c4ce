"""What a grid asks for: one row for each task, recipe and method, and the runs behind it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic import Field

from dabench.errors import InputError
from dabench.metrics import Combination
from dabench.runs import FORMAT, Frozen, Part, RunId

COLUMNS_BEFORE_FORMAT_3 = {"effective_sample_size": "ESS", "weight_error": "w error"}


class RowKey(NamedTuple):
    track: str
    dataset: str
    task: str
    recipe: str
    method: str

    @property
    def table(self) -> tuple[str, ...]:
        """Rows that share this are ranked together."""
        return self.track, self.dataset, self.task, self.recipe

    def __str__(self) -> str:
        return f"{self.method!r} on {self.task!r} under {self.recipe!r}"


class Row(Frozen):
    key: RowKey
    setting: str
    """Rows are compared only if this is the same: the id of their data, precision and shared code."""
    method_id: str
    """Seeds are averaged only if this is the same: the id of the method's code and candidates."""
    data: str
    data_origin: str
    domains: dict[str, str] = Field(default_factory=dict)
    """A short fingerprint of each, by name."""
    precision: str = ""
    distances: dict[str, float] = Field(default_factory=dict)
    metrics: dict[str, bool | None]
    """Whether higher is better, or None if it is not ranked. The first leads."""
    optional_metrics: list[str] = Field(default_factory=list)
    combinations: dict[str, Combination] = Field(default_factory=dict)
    columns: dict[str, str] = Field(default_factory=lambda: dict(COLUMNS_BEFORE_FORMAT_3))
    """The further metrics that the short table shows, and their headers."""
    criterion: str
    """The one whose choice is ranked."""
    criteria: list[Part] = Field(default_factory=list)
    """The plugins that judge its candidates, if it has several."""
    is_baseline: bool
    is_reference: bool
    is_borrowed: bool = False
    """Its records only sum up the runs of a published board."""
    note: str
    paper: str = ""
    skipped: str
    """Why the method does not apply here, if it does not."""
    candidates: list[dict[str, Any]]
    """The params to choose among. The earlier wins a tie."""
    runs: dict[int, list[RunId]]
    """For each seed, the id of each candidate's run."""

    @property
    def run_ids(self) -> list[str]:
        return [run_id for ids in self.runs.values() for run_id in ids]


class Manifest(Frozen):
    """Says which of a folder's records count. The others are superseded."""

    format: int = FORMAT
    grids: list[dict[str, Any]]
    rows: list[Row]


def merge_rows(rows: Iterable[Row]) -> list[Row]:
    """Join the seeds of rows with one key, and refuse to put unlike runs on one table."""
    merged: dict[RowKey, Row] = {}
    first_of_table: dict[tuple[str, ...], Row] = {}
    criterion_of_table: dict[tuple[str, ...], str] = {}
    for row in rows:
        first = first_of_table.setdefault(row.key.table, row)
        if first.setting != row.setting:
            cause = "data" if first.data != row.data else "code or precision"
            raise InputError(
                f"the runs of {first.key} and of {row.key} differ in their {cause}, so they cannot be compared."
                " Run them again with one installation and one copy of the data"
            )
        if len(row.candidates) > 1 and criterion_of_table.setdefault(row.key.table, row.criterion) != row.criterion:
            raise InputError(f"the row {row.key} chooses its params by another criterion than the rows beside it")
        earlier = merged.setdefault(row.key, row)
        if earlier.method_id != row.method_id:
            raise InputError(f"the row {row.key} comes twice with different code or params. Give one its own `label`")
        if earlier is not row:
            merged[row.key] = row.model_copy(update={"runs": dict(sorted((earlier.runs | row.runs).items()))})
    return list(merged.values())
