"""One of several equal parts of a grid, for a scheduler that dabench does not know."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from dabench.errors import InputError
from dabench.rows import Row


class Shard(NamedTuple):
    number: int
    total: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Schedulers count from 0 or from 1, so 0 is the same as the last."""
        match = re.fullmatch(r"\s*([0-9]{1,7})\s*/\s*([0-9]{1,7})\s*", str(text))
        if not match or not 0 <= int(match[1]) <= int(match[2]) > 0:
            raise InputError(f"a shard is written I/N with I at most N, such as 2/8, not {text!r}")
        return cls(int(match[1]), int(match[2]))

    def run_ids(self, rows: Sequence[Row]) -> set[str]:
        """Dealt out by the rows' names, so that neither the grid's order nor the machine matters."""
        ids = dict.fromkeys(run_id for row in sorted(rows, key=lambda row: row.key) for run_id in row.run_ids)
        return set(list(ids)[(self.number - 1) % self.total :: self.total])

    def __str__(self) -> str:
        return f"shard-{self.number}-of-{self.total}"
