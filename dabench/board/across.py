"""Compares methods across tasks. Ranks are comparable only where every method has every task, so it works in blocks."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from dabench.board.build import Board, Table
from dabench.board.lines import AcrossLine, BoardLine
from dabench.board.rank_tests import friedman, mean_ranks, wilcoxon
from dabench.board.statistics import SIGNIFICANCE, holm, is_significant
from dabench.hashing import canonical

# With fewer, Wilcoxon's test cannot reach p < 0.05.
MIN_TESTED_TASKS = 6
MAX_BLOCKS_A_RECIPE = 8


@dataclass(frozen=True)
class Block:
    number: int
    methods: list[str]
    tables: list[Table]

    @cached_property
    def cells(self) -> list[list[BoardLine]]:
        """Tasks x methods."""
        return [[entries[method] for method in self.methods] for entries in map(_entries, self.tables)]

    @cached_property
    def ranks(self) -> np.ndarray:
        return np.array([mean_ranks(np.array([line.rank or np.inf for line in row])) for row in self.cells])

    @property
    def is_tested(self) -> bool:
        return len(self.tables) >= MIN_TESTED_TASKS

    @cached_property
    def friedman_p(self) -> float | None:
        return friedman(self.ranks) if self.is_tested else None

    @cached_property
    def shares_domains(self) -> bool:
        marks = [_marks(table.leading[0]) for table in self.tables]
        return len(set().union(*marks)) < sum(map(len, marks))

    @cached_property
    def _scores(self) -> np.ndarray:
        """Higher is better. They are rounded as in the CSV file, so that it leads to the same ties."""
        means = [[float(f"{line.mean:.10g}") if line.rank else np.nan for line in row] for row in self.cells]
        return np.array(means) * [[1 if table.higher_is_better else -1] for table in self.tables]

    def differences(self, ours: int, theirs: int) -> np.ndarray:
        """Relative ones, where the tasks' metrics differ. A failure loses by more than any score."""
        first, second = self._scores[:, ours], self._scores[:, theirs]
        differences = first - second
        if len({row[0].metric for row in self.cells}) > 1:
            differences /= np.maximum(np.abs(first) + np.abs(second), np.finfo(float).tiny)
        by_failure = (np.isnan(second).astype(float) - np.isnan(first)) * np.finfo(float).max
        # Rounded means cannot tell closer differences apart.
        return np.where(np.isnan(differences), by_failure, differences.round(9))

    def p_values(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """Holm-corrected among these pairs of methods."""
        return holm([wilcoxon(self.differences(*pair)) for pair in pairs])

    @cached_property
    def lines(self) -> list[AcrossLine]:
        """The best first."""
        first, names = self.cells[0][0], canonical([row[0].task for row in self.cells])
        lines = [
            AcrossLine(
                track=first.track,
                recipe=first.recipe,
                block=self.number,
                method=method,
                tasks=len(self.tables),
                average_rank=float(rank),
                friedman_p=self.friedman_p,
                shared_domains=self.shares_domains,
                task_names=names,
            )
            for method, rank in zip(self.methods, self.ranks.mean(axis=0), strict=True)
        ]
        for baseline in (place for place, line in enumerate(self.cells[0]) if line.role == "baseline"):
            pairs = [(place, baseline) for place in range(len(lines)) if place != baseline]
            p_values = self.p_values(pairs) if self.is_tested else [None] * len(pairs)
            for (place, _), p_value in zip(pairs, p_values, strict=True):
                lines[place].p_value = p_value
                _count(lines[place], self.differences(place, baseline), [row[place] for row in self.cells])
        return sorted(lines, key=lambda line: (line.average_rank, line.method))

    def cliques(self) -> list[range]:
        """The longest stretches of `lines` in which no two methods differ significantly, Holm-corrected over all pairs.

        None differ unless Friedman's test says that some do.
        """
        order = [self.methods.index(line.method) for line in self.lines]
        pairs = list(combinations(range(len(order)), 2))
        differs = np.zeros((len(order), len(order)), bool)
        if self.friedman_p is not None and self.friedman_p < SIGNIFICANCE:
            p_values = self.p_values([(order[first], order[second]) for first, second in pairs])
            differs[*zip(*pairs, strict=True)] = np.less(p_values, SIGNIFICANCE)
        found, stop = [], 0
        for start in range(len(order)):
            reached = stop = max(stop, start + 1)
            while stop < len(order) and not differs[start:stop, stop].any():
                stop += 1
            if stop > reached:
                found.append(range(start, stop))
        return found


def blocks(board: Board) -> list[Block]:
    """Each set of methods that a task has, with all the tasks of its recipe that have them. The largest come first."""
    by_recipe: dict[tuple[str, str], list[tuple[Table, frozenset[str]]]] = defaultdict(list)
    for table in board.tables:
        if table.higher_is_better is not None:
            by_recipe[table.leading[0].track, table.leading[0].recipe].append((table, frozenset(_entries(table))))
    found = []
    for tables in by_recipe.values():
        wanted = [methods for methods in dict.fromkeys(methods for _, methods in tables) if len(methods) > 1]
        own = [(sorted(methods), [table for table, has in tables if has >= methods]) for methods in wanted]
        found += sorted((each for each in own if len(each[1]) > 1), key=_largest_first)[:MAX_BLOCKS_A_RECIPE]
    return [Block(number, *each) for number, each in enumerate(sorted(found, key=_largest_first), 1)]


def _largest_first(block: tuple[list[str], list[Table]]) -> int:
    return -len(block[0]) * len(block[1])


def _entries(table: Table) -> dict[str, BoardLine]:
    """The methods that compete."""
    return {line.method: line for line in table.ranked if line.role != "reference" and line.status != "skipped"}


def _marks(line: BoardLine) -> set[str | tuple[str, str]]:
    """What a task has in common with any that shares a domain, even in another form."""
    domains = json.loads(line.domains or "{}")
    return {line.data, *domains.values(), *((line.dataset, name) for name in domains or [""])}


def _count(line: AcrossLine, gains: np.ndarray, cells: Sequence[BoardLine]) -> None:
    line.wins, line.ties, line.losses = (int(np.sum(np.sign(gains) == sign)) for sign in (1, 0, -1))
    line.negative_transfer = float(np.mean(gains < 0))
    clear = gains[[is_significant(cell.p_value) for cell in cells]]
    line.helps, line.hurts = int(np.sum(clear > 0)), int(np.sum(clear < 0))
