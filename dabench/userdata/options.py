"""What a user may say about their files. The dataset and the comparison share it."""

from pathlib import Path
from typing import Any, Literal

from dabench.errors import InputError
from dabench.params import Configurable, Param

# YAML reads a column called 2024, or a gap written -999, as a number.
Name = str | int | float


class FileOptions(Configurable):
    label: str | None = Param(None, coerce_numbers_to_str=True)
    """The label's column. Arrays and folders have their own."""
    file: Path | None = Param(None)
    domain: str | None = Param(None, coerce_numbers_to_str=True)
    """One file holds all domains, and this column says which."""
    regression: bool | None = Param(None)
    """By default the source's labels tell."""
    metric: Literal["accuracy", "balanced_accuracy", "rmse", "r2"] | None = Param(None)
    ignore: Name | list[Name] = Param([])
    keep: Name | list[Name] = Param([])
    """Columns that are used even if they look like identifiers."""
    categorical: Name | list[Name] = Param([])
    """Columns whose values are categories as they are spelt, even if they are numbers."""
    missing: Name | list[Name] | None = Param(None)
    """The cells that mean a gap, beside empty ones, in place of the usual spellings."""
    decimal: Literal["point", "comma"] | None = Param(None)
    size: int | None = Param(None, ge=4, le=512)
    """The side that a folder's images are resized to."""

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        if (self.file is None) != (self.domain is None):
            raise InputError(
                "the options `file` and `domain` go together: one file, and its column that says the domain"
            )

    @staticmethod
    def listed(names: Any) -> list[str]:
        return list(map(str, names if isinstance(names, list) else [names]))
