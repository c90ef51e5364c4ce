"""The board as one HTML page."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from dabench.board.across import MIN_TESTED_TASKS, Block
from dabench.board.build import Board
from dabench.board.lines import BoardLine
from dabench.board.matrices import Matrix, matrices
from dabench.board.statistics import SIGNIFICANCE, is_significant
from dabench.board.summary import LEGEND, shown_metric, shown_number, summarise


class Figure(NamedTuple):
    caption: str
    source: str = ""
    """The address of its image."""
    svg: str = ""
    """Or else its markup."""
    is_wide: bool = False


class Extras(NamedTuple):
    """What differs between an output folder's page and a published one."""

    title: str
    files: Sequence[str]
    table_figures: Sequence[Sequence[Figure]]
    """In the order of the board's tables."""
    block_figures: Mapping[int, Figure] = {}
    facts: Mapping[str, Sequence[str]] = {}
    has_index: bool = False


class Interval(NamedTuple):
    """Positions along a cell, in percent."""

    zero: float
    gain: float
    low: float
    high: float


@cache
def templates() -> Environment:
    loader = PackageLoader("dabench.board", "pages")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render_page(board: Board, blocks: Sequence[Block], extras: Extras) -> str:
    papers = sorted({(line.method, line.paper) for table in board.tables for line in table.ranked if line.paper})
    page = templates().get_template("board.html.jinja")
    return page.render(
        **extras._asdict(),
        tables=zip(summarise(board), extras.table_figures, strict=True),
        blocks=blocks,
        matrices=[matrix for matrix in matrices(board) if _largest_gain(matrix)],
        papers=papers,
        legend=LEGEND,
        block_notes=_block_notes,
        intervals=_intervals,
        largest_gain=_largest_gain,
        is_significant=is_significant,
        shown_metric=shown_metric,
        shown_number=shown_number,
    )


def _block_notes(block: Block) -> Iterator[str]:
    if block.friedman_p is None:
        yield f"Tests across tasks need {MIN_TESTED_TASKS} tasks."
        return
    yield f"Friedman's test that all methods are alike: p = {block.friedman_p:.2g}."
    if (len(block.methods) - 1) * 2 ** (1 - len(block.tables)) >= SIGNIFICANCE:
        yield "The tasks are too few for any of so many methods to differ from the baseline after Holm's correction."
    if block.shares_domains:
        yield "Some of these tasks share domains. They are not independent, so the p-values are too small."


def _largest_gain(matrix: Matrix) -> float:
    lines = (line for column in matrix.columns for line in column.values() if line.role != "reference")
    return max((abs(line.gain or 0) for line in lines), default=0)


def _intervals(lines: Sequence[BoardLine]) -> list[Interval | None]:
    """On one scale for the table."""
    ends = [end for line in lines for end in (line.gain, line.gain_low, line.gain_high) if end is not None]
    left = min([0, *ends])
    unit = (max([0, *ends]) - left) / 100 or 1

    def interval(gain: float, low: float | None, high: float | None) -> Interval:
        values = 0, gain, gain if low is None else low, gain if high is None else high
        return Interval(*(round((value - left) / unit, 1) for value in values))

    return [
        None if line.gain is None or line.role == "baseline" else interval(line.gain, line.gain_low, line.gain_high)
        for line in lines
    ]
