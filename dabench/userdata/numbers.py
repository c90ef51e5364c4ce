"""Numbers as people write them: with either decimal mark, thousands, accountants' minus signs or a unit."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dabench.errors import InputError

Mark = Literal["point", "comma"]

PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
SIGNS: dict[Mark, tuple[str, str]] = {"point": (r"\.", ","), "comma": (",", r"\.")}
PATTERNS = {
    mark: rf"^[+-]?((\d+|[1-9]\d{{0,2}}([{other} '\x{{2019}}]\d{{3}})+)({own}\d*)?|{own}\d+)([eE][+-]?\d+)?$"
    for mark, (own, other) in SIGNS.items()
}
WITH_UNIT = r"^(?P<sign>[+-]?)(?P<before>\p{Sc}?) ?(?P<number>[+-]?[\d.,' ]*\d) ?(?P<after>[\p{L}\p{Sc}%°][^ ]{0,5}|)$"
# A column with more distinct numbers than this is not taken for codes.
FEW = 10


@dataclass(frozen=True)
class Written:
    """A column of text in which every cell is a number, under one decimal mark or both."""

    text: Any
    marks: frozenset[Mark]
    unit: str

    @property
    def doubtful(self) -> str | None:
        """A cell whose value depends on a mark that the column itself does not settle."""
        if len(self.marks) == 1:
            return None
        cells = self.text.filter(pc.match_substring_regex(self.text, "[.,]"))
        return cells[0].as_py() if len(cells) else None

    def values(self, mark: Mark) -> np.ndarray:
        """`mark` decides where the column does not."""
        mark = mark if mark in self.marks else next(iter(self.marks))
        text = self.text
        if mark == "comma" or not _all(pc.match_substring_regex(text, PLAIN)):
            text = pc.replace_substring_regex(text, rf"[{SIGNS[mark][1]} '\x{{2019}}]", "")
            text = pc.replace_substring(text, ",", ".")
        values = pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False)
        return values / 100 if self.unit == "%" else values


def as_numbers(cells: Any) -> Written | None:
    """None for a column of words. One that is numbers but for a few cells is refused. Gaps are null."""
    if marks := _marks(cells):
        return Written(cells, marks, "")
    if not pc.any(pc.match_substring_regex(cells, r"\p{Nd}")).as_py():
        return None
    text, unit = _without_unit(_with_plain_signs(cells))
    if marks := _marks(text):
        return Written(text, marks, unit)
    fits = max((pc.match_substring_regex(text, pattern) for pattern in PATTERNS.values()), key=_count)
    numbers, strays = (len(pc.unique(text.filter(mask))) for mask in (fits, pc.invert(fits)))
    is_mixed = _all(pc.or_(*(pc.match_substring_regex(text, pattern) for pattern in PATTERNS.values())))
    if is_mixed or (numbers > min(FEW, len(text) / 2) and strays <= max(3, numbers / 4)):
        row = pc.index(fits, False).as_py()
        raise StrayCellError(row, cells[row].as_py())
    return None


def first_stray(cells: Any) -> "StrayCellError":
    """Of a column that should have been numbers."""
    fits = pc.or_(*(pc.match_substring_regex(cells, pattern) for pattern in PATTERNS.values()))
    row = max(0, pc.index(fits, False).as_py())
    return StrayCellError(row, cells[row].as_py())


class StrayCellError(InputError):
    def __init__(self, row: int, cell: str) -> None:
        super().__init__(
            f"data row {row + 1:,} holds {cell!r:.60}, which is not a number like the others. Correct it, name it under"
            " the option `missing`, or name the column under `categorical` or `ignore`"
        )


def _marks(text: Any) -> frozenset[Mark]:
    # The first cells rule most columns out at once.
    return frozenset(
        mark
        for mark, pattern in PATTERNS.items()
        if all(_all(pc.match_substring_regex(part, pattern)) for part in (text[:100], text))
    )


def _with_plain_signs(cells: Any) -> Any:
    text = cells if _all(pc.string_is_ascii(cells)) else pc.utf8_normalize(cells, "NFKC")
    text = pc.replace_substring_regex(text, r"^[\x{2212}\x{2013}]", "-")
    return pc.replace_substring_regex(text, r"^\((.*\d.*)\)$|^(.*\d)-$", r"-\1\2")


def _without_unit(text: Any) -> tuple[Any, str]:
    """Only a unit that every cell has: beside 15, 12k is not 12."""
    if not _all(pc.match_substring_regex(text, WITH_UNIT)):
        return text, ""
    sign, before, number, after = (pc.struct_field(pc.extract_regex(text, WITH_UNIT), place) for place in range(4))
    units = pc.unique(pc.binary_join_element_wise(before, after, "").drop_null())
    return (pc.binary_join_element_wise(sign, number, ""), units[0].as_py()) if len(units) == 1 else (text, "")


def _all(mask: Any) -> bool:
    return bool(pc.all(mask, min_count=0).as_py())


def _count(mask: Any) -> int:
    return pc.sum(mask, min_count=0).as_py()
