"""The board as people read it: one short table for each task and recipe. The terminal and the page both show it."""

from dataclasses import dataclass

from dabench.board.build import Board
from dabench.board.lines import BoardLine
from dabench.board.selection import FIXED, ORACLE

SIGNIFICANCE = 0.05
PERCENTAGES = ("accuracy", "balanced_accuracy")
LEGEND = (
    f"★ best mean. ▲ helps and ▼ hurts: against the baseline, at p < {SIGNIFICANCE} after Holm's correction."
    " ± is the standard deviation over seeds."
)


@dataclass(frozen=True)
class SummaryRow:
    cells: tuple[str, ...]
    tone: str
    """`best`, `worse`, `failed`, `unranked` or `plain`."""


@dataclass(frozen=True)
class Summary:
    title: str
    headers: tuple[str, ...]
    rows: list[SummaryRow]
    notes: list[str]


def summarise(board: Board) -> list[Summary]:
    return [_summary(lines) for lines in board.leading]


def _summary(lines: list[BoardLine]) -> Summary:
    first = lines[0]
    lines = sorted(lines, key=lambda line: (line.rank is None, line.rank, line.status != "ok"))
    notes = [f"Data: {first.data_origin}"] if first.data_origin else []
    for line in lines:
        remarks = [line.note, line.reason and f"{line.status}, {line.reason}"]
        if line.selection not in (FIXED, ORACLE) and line.n:
            remarks.append(f"{line.selection} chose {line.params}")
        if line.selection != ORACLE:
            notes += [f"{line.method}: {remark}" for remark in remarks if remark]
    metric = first.metric + " %" * (first.metric in PERCENTAGES)
    headers = ("#", "method", metric, "n", "gain", "p", "s/run", "verdict")
    return Summary(f"{first.task}  ({first.recipe})", headers, [_row(line) for line in lines], notes)


def _row(line: BoardLine) -> SummaryRow:
    def number(value: float | None, sign: str = "") -> str:
        if value is None:
            return ""
        return f"{100 * value:{sign}.1f}" if line.metric in PERCENTAGES else f"{value:{sign}#.3g}"

    verdict, tone = _verdict(line)
    cells = (
        str(line.rank or ""),
        line.method,
        number(line.mean) + (f" ± {number(line.std)}" if line.std else ""),
        str(line.n),
        "" if line.role == "baseline" else number(line.gain, "+"),
        "" if line.p_value is None else f"{line.p_value:.3f}",
        "" if line.seconds is None else f"{line.seconds:.1f}",
        verdict,
    )
    return SummaryRow(cells, tone)


def _verdict(line: BoardLine) -> tuple[str, str]:
    if line.status != "ok":
        return line.status, "unranked" if line.status == "skipped" else "failed"
    if line.rank is None:
        return ORACLE if line.selection == ORACLE else "reference", "unranked"
    significant = line.p_value is not None and line.p_value < SIGNIFICANCE
    if line.role == "baseline":
        words, tone = "baseline", "plain"
    elif not line.gain:
        words, tone = "", "plain"
    elif line.gain > 0:
        words, tone = "▲ helps" if significant else "△ may help", "plain"
    else:
        words, tone = "▼ hurts" if significant else "▽ may hurt", "worse"
    return (f"★ {words}".strip(), "best") if line.rank == 1 else (words, tone)
