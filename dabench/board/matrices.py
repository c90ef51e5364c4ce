"""The board as matrices of methods and tasks, for the heat map and for tables in papers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from statistics import fmean

from dabench.board.build import Board
from dabench.board.lines import BoardLine

Column = dict[str, BoardLine]
"""One task's ranked lines, by method."""


@dataclass(frozen=True)
class Matrix:
    """Tasks with one track, recipe and leading metric, and much the same methods."""

    columns: list[Column]

    @property
    def first(self) -> BoardLine:
        return next(iter(self.columns[0].values()))

    @property
    def tasks(self) -> list[str]:
        return [next(iter(column.values())).task for column in self.columns]

    @property
    def methods(self) -> list[str]:
        """The baseline, the others from the best, and then the references."""
        lines = defaultdict(list)
        for column in self.columns:
            for line in column.values():
                lines[line.role != "baseline", line.role == "reference", line.method].append(line.rank or len(column))
        return [key[2] for key in sorted(lines, key=lambda key: (*key[:2], fmean(lines[key]), key[2]))]

    def is_reference(self, method: str) -> bool:
        return any(column[method].role == "reference" for column in self.columns if method in column)

    def title_of(self, method: str) -> str:
        return method + " (reference)" * self.is_reference(method)

    def split(self, most: int) -> Iterator["Matrix"]:
        """Into parts of about equally many tasks."""
        size = ceil(len(self.columns) / ceil(len(self.columns) / most))
        return (Matrix(self.columns[start : start + size]) for start in range(0, len(self.columns), size))


def matrices(board: Board) -> list[Matrix]:
    """A task joins others if it has at least half of their methods, and none besides."""
    columns = [{line.method: line for line in table.ranked if line.status != "skipped"} for table in board.tables]
    homes: dict[tuple[str, str, str], list[tuple[Column, list[int]]]] = defaultdict(list)
    for place in sorted((place for place, own in enumerate(columns) if own), key=lambda place: -len(columns[place])):
        own = columns[place]
        first = next(iter(own.values()))
        alike = homes[first.track, first.recipe, first.metric]
        fitting = (places for widest, places in alike if own.keys() <= widest.keys() and 2 * len(own) >= len(widest))
        if places := next(fitting, None):
            places.append(place)
        else:
            alike.append((own, [place]))
    found = [Matrix([columns[place] for place in sorted(places)]) for alike in homes.values() for _, places in alike]
    return sorted(found, key=lambda matrix: -sum(map(len, matrix.columns)))
