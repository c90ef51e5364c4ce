"""The board as people read it: one short table for each task and recipe. The terminal and the page both show it."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass

from dabench.board.build import Board, Table
from dabench.board.lines import BoardLine
from dabench.board.selection import FIXED, ORACLE
from dabench.board.statistics import SIGNIFICANCE, is_significant
from dabench.metrics import family

PERCENTAGES = ("accuracy", "balanced_accuracy", "agreement", "relative_gain", "forgetting", "backward_transfer")
COUNTS = ("parameters",)
OVERVIEW_FROM = 4
LEGEND = (
    f"★ best mean. ▲ helps and ▼ hurts: against the baseline, at p < {SIGNIFICANCE} after Holm's correction."
    " ± is the standard deviation over seeds."
)


@dataclass(frozen=True)
class SummaryRow:
    cells: tuple[str, ...]
    tone: str
    """`best`, `worse`, `failed`, `unranked` or `plain`."""
    line: BoardLine | None = None


@dataclass(frozen=True)
class Summary:
    title: str
    headers: tuple[str, ...]
    numeric: Container[int]
    """The positions of the columns of numbers."""
    rows: list[SummaryRow]
    notes: list[str]


def summarise(board: Board) -> list[Summary]:
    return [_summary(table) for table in board.tables]


def overview(board: Board) -> list[Summary]:
    """Where there are many tables: the methods that significantly help and hurt in each, the strongest first."""
    rows = []
    for table in board.tables:
        clear = [line for line in table.ranked if is_significant(line.p_value)]
        clear.sort(key=lambda line: -abs(line.gain or 0))
        sides = ([line.method for line in clear if sign * (line.gain or 0) > 0] for sign in (1, -1))
        rows.append(SummaryRow((_title(table), *(", ".join(names) for names in sides)), "plain"))
    return [Summary("Overview", ("task", "▲ helps", "▼ hurts"), (), rows, [])] if len(rows) >= OVERVIEW_FROM else []


def _title(table: Table) -> str:
    return f"{table.leading[0].task}  ({table.leading[0].recipe})"


def _summary(table: Table) -> Summary:
    lines = table.ranked + [line for line in table.leading if line.selection == ORACLE]
    lines.sort(key=lambda line: (line.rank is None, line.rank, line.status != "ok", line.method))
    means = {(line.method, line.selection, line.metric): line.mean for line in table.others}
    measured = {line.metric for line in table.others if line.role == "method"}
    side = [name for name in table.columns if name in measured]
    rows = [
        _row(line, [_side_cell(means.get((line.method, line.selection, name)), name) for name in side])
        for line in lines
    ]
    metric = shown_metric(lines[0].metric)
    headers = ("#", "method", metric, "n", "gain", "p", *(table.columns[name] for name in side), "s/run", "verdict")
    return Summary(_title(table), headers, {0, *range(2, len(headers) - 1)}, rows, list(_notes(table)))


def _notes(table: Table) -> Iterator[str]:
    first = table.leading[0]
    if first.data_origin:
        yield f"Data: {first.data_origin}"
    if first.proxy_a_distance is not None and first.mmd is not None:
        yield f"Shift: proxy A-distance {first.proxy_a_distance:.2f} of 2, MMD {first.mmd:.3f}"
    methods_of = defaultdict(list)
    for line in table.ranked:
        rivals = [other for other in table.leading if other.method == line.method and other.selection != ORACLE]
        regrets = [
            f"{each.selection} {shown_number(each.regret, each.metric)}" for each in rivals if each.regret is not None
        ]
        remarks = [
            line.note * (line.status != "skipped"),
            line.warning,
            *(f"{each.status}, {each.reason}" for each in rivals if each.reason),
            f"{line.selection} chose {table.choices[line.method]}" if line.selection != FIXED and line.n else "",
            f"regret against the oracle: {', '.join(regrets)}" if regrets else "",
        ]
        for remark in dict.fromkeys(filter(None, remarks)):
            methods_of[remark].append(line.method)
    yield from (f"{', '.join(methods)}: {remark}" for remark, methods in methods_of.items())


def shown_metric(metric: str) -> str:
    return metric + " %" * (metric in PERCENTAGES)


def shown_number(value: float | None, metric: str, sign: str = "") -> str:
    if value is None:
        return ""
    return f"{100 * value:{sign or 'z'}.1f}" if metric in PERCENTAGES else f"{value:{sign}#.3g}"


def shown_spread(line: BoardLine) -> str:
    """The standard deviation, with the mean's decimals."""
    decimals = shown_number(line.mean, line.metric).partition(".")[2]
    if line.metric in PERCENTAGES or not decimals.isdigit():
        return shown_number(line.std, line.metric)
    return f"{line.std:.{len(decimals)}f}"


def _side_cell(value: float | None, metric: str) -> str:
    if value is None:
        return ""
    if family(metric) in PERCENTAGES:
        return f"{100 * value:z.1f}"
    return f"{value:z.{0 if value >= 10 or metric in COUNTS else 2}f}"


def _row(line: BoardLine, side: list[str]) -> SummaryRow:
    verdict, tone = _verdict(line)
    cells = (
        str(line.rank or ""),
        line.method,
        shown_number(line.mean, line.metric) + (f" ± {shown_spread(line)}" if line.std else ""),
        str(line.n),
        "" if line.role == "baseline" else shown_number(line.gain, line.metric, "+"),
        "" if line.p_value is None else f"{line.p_value:.3f}",
        *side,
        "" if line.seconds is None else f"{line.seconds:.1f}",
        verdict,
    )
    return SummaryRow(cells, tone, line)


def _verdict(line: BoardLine) -> tuple[str, str]:
    if line.status != "ok":
        return line.status, "unranked" if line.status == "skipped" else "failed"
    if line.rank is None:
        return ORACLE if line.selection == ORACLE else "reference", "unranked"
    significant = is_significant(line.p_value)
    if line.role == "baseline":
        words, tone = "baseline", "plain"
    elif not line.gain:
        words, tone = "", "plain"
    elif line.gain > 0:
        words, tone = "▲ helps" if significant else "△ may help", "plain"
    else:
        words, tone = "▼ hurts" if significant else "▽ may hurt", "worse"
    return (f"★ {words}".strip(), "best") if line.rank == 1 else (words, tone)
