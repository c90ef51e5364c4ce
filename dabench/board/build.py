"""The board: a pure function of a manifest and its records."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from dabench.board.combinations import with_combinations
from dabench.board.comparison import compare
from dabench.board.lines import BoardLine, RunLine
from dabench.board.selection import Selection, select
from dabench.board.sheets import Sheet
from dabench.board.statistics import t_interval
from dabench.hashing import canonical
from dabench.params import titled
from dabench.results import Result
from dabench.rows import Manifest, Row

BORROWED = "from the published board"
FOLDERS = re.compile(
    r"""(?<=['"])(?:[A-Za-z]:)?[/\\][^'"]*[/\\]|(?<![\w:/.])(?:[A-Za-z]:)?(?:[/\\]+[^\s'"/\\]+)+[/\\]+"""
)


@dataclass(frozen=True)
class Table:
    """The lines of one task and recipe."""

    leading: list[BoardLine]
    """Those of the leading metric."""
    others: list[BoardLine]
    criteria: dict[str, str]
    """For each method, the selection that is ranked."""
    choices: dict[str, str]
    """For each method, what that selection chose, in short."""
    sheets: list[Sheet]
    """Of the runs that are ranked, by method and seed."""
    columns: dict[str, str]
    """The further metrics that the short table shows, and their headers."""
    higher_is_better: bool | None
    """Of the leading metric."""
    first_runs: dict[str, str]
    """For each method, the id of its ranked run with the lowest seed."""

    @property
    def ranked(self) -> list[BoardLine]:
        """One leading line for each method."""
        return [line for line in self.leading if line.selection == self.criteria[line.method]]

    @property
    def first_sheets(self) -> list[Sheet]:
        """Those that a page shows."""
        return [sheet for sheet in self.sheets if sheet.run_id == self.first_runs[sheet.row.method]]


@dataclass
class Board:
    lines: list[BoardLine] = field(default_factory=list)
    runs: list[RunLine] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    @property
    def has_failures(self) -> bool:
        states = {run.status for run in self.runs} | {line.status for table in self.tables for line in table.ranked}
        return not states <= {"ok", "skipped"}


def build_board(manifest: Manifest, read: Callable[[Sequence[str]], Iterator[Result | None]]) -> Board:
    tables = defaultdict(list)
    for row in sorted(manifest.rows, key=lambda row: row.key):
        tables[row.key.table].append(row)
    board, results = Board(), read([run_id for rows in tables.values() for row in rows for run_id in row.run_ids])
    for rows in tables.values():  # one table's records at a time, to bound memory
        records = {record.id: record for record in islice(results, sum(len(row.run_ids) for row in rows)) if record}
        records = with_combinations(rows, records)
        by_row = [select(row, records) for row in rows]
        selections = [selection for of_row in by_row for selection in of_row]
        metrics = _shown_metrics(rows, records)
        leading, *others = (_metric_lines(selections, *metric) for metric in metrics.items())
        ranked = {default.row.key.method: default for default, *_ in by_row}
        table = Table(
            leading=leading,
            others=[line for lines in others for line in lines],
            criteria={method: each.name for method, each in ranked.items()},
            choices={method: _choices(each) for method, each in ranked.items()},
            sheets=[sheet for each in ranked.values() for sheet in _sheets(each)],
            columns=rows[0].columns,
            higher_is_better=next(iter(metrics.values())),
            first_runs={method: each.chosen[min(each.chosen)].id for method, each in ranked.items() if each.chosen},
        )
        board.tables.append(table)
        board.lines += table.leading + table.others
        for row, of_row in zip(rows, by_row, strict=True):
            board.runs += _run_lines(row, of_row, records, metrics)
    board.lines.sort(
        key=lambda line: (
            line.track,
            line.dataset,
            line.task,
            line.recipe,
            line.method,
            line.selection,
            line.metric,
        )
    )
    return board


def _shown_metrics(rows: list[Row], records: Mapping[str, Result]) -> dict[str, bool | None]:
    """Not an optional metric that only the baseline has."""
    others = [records[run] for row in rows if not row.is_baseline for run in row.run_ids if run in records]
    hidden = set(rows[0].optional_metrics).difference(*(record.scores for record in others))
    return {name: direction for name, direction in rows[0].metrics.items() if name not in hidden}


def _metric_lines(selections: list[Selection], metric: str, higher_is_better: bool | None) -> list[BoardLine]:
    selections = [each for each in selections if _has(each.row, metric, list(each.chosen.values()))]
    lines = [_summarise(selection, metric) for selection in selections]
    if higher_is_better is not None:
        compare(selections, lines, metric, higher_is_better)
    return lines


def _has(row: Row, metric: str, records: Sequence[Result]) -> bool:
    """Without a finished run, a row shows the metrics that any run would have."""
    if records:
        return all(metric in record.scores for record in records)
    return metric not in row.optional_metrics


def _summarise(selection: Selection, metric: str) -> BoardLine:
    row, records = selection.row, list(selection.chosen.values())
    params = [record.params for record in records] or row.candidates[:1]
    line = BoardLine(
        **row.key._asdict(),
        selection=selection.name,
        metric=metric,
        n=len(records),
        params=canonical(params[0] if params.count(params[0]) == len(params) else params),
        status=selection.status,
        data=row.data,
        version=" ".join(sorted({record.version for record in records})),
        data_origin=row.data_origin,
        role="baseline" if row.is_baseline else "reference" if row.is_reference else "method",
        reason=_without_folders(selection.reason),
        note="; ".join(dict.fromkeys(filter(None, [*row.note.split("; "), BORROWED * row.is_borrowed]))),
        warning=_warning(row, records),
        proxy_a_distance=row.distances.get("proxy_a_distance"),
        mmd=row.distances.get("mmd"),
        precision=row.precision,
        domains=canonical(row.domains) if row.domains else "",
        setting=row.setting,
        paper=row.paper,
    )
    if records:
        scores = np.array([record.scores[metric] for record in records])
        line.mean = float(scores.mean())
        line.std = float((scores - scores[0]).std(ddof=1)) if len(records) > 1 else None
        line.ci_low, line.ci_high = t_interval(scores) or (None, None)
        line.seconds = round(sum(record.seconds for record in records) / len(records), 3)
        line.steps = round(sum(record.steps for record in records) / len(records))
    return line


def _sheets(selection: Selection) -> list[Sheet]:
    chosen = sorted(selection.chosen.items())
    return [Sheet(selection.row.key, seed, record.id) for seed, record in chosen if record.tested.has_sheet]


def _choices(selection: Selection) -> str:
    """The searched params of the chosen runs, each with the number of seeds that chose it."""
    first, *others = selection.row.candidates
    searched = [name for name in first if any(other[name] != first[name] for other in others)]
    chosen = (record.params for record in selection.chosen.values())
    counts = Counter(titled("", {name: params[name] for name in searched}) for params in chosen)
    return ", ".join(f"{params} x{count}" for params, count in counts.most_common())


def _warning(row: Row, records: Sequence[Result]) -> str:
    found = [record.warning for record in records]
    if row.criteria and any(record.judgement.collapsed for record in records):
        found.append("a chosen model has collapsed on the target")
    return _without_folders("; ".join(dict.fromkeys(filter(None, found))))


def _run_lines(
    row: Row, selections: list[Selection], records: Mapping[str, Result], metrics: Iterable[str]
) -> Iterator[RunLine]:
    key, candidates, metrics = row.key._asdict(), list(map(canonical, row.candidates)), sorted(metrics)
    usual = [metric for metric in metrics if _has(row, metric, [])]
    for seed, run_ids in row.runs.items():
        chosen = {each.name: each.chosen[seed].id for each in selections if seed in each.chosen}
        for run_id, params in zip(run_ids or [""] * len(candidates), candidates, strict=True):
            record = records.get(run_id)
            shared: dict[str, Any] = key | {
                "run_id": run_id,
                "params": params,
                "seed": seed,
                "status": record.status if record else "skipped" if row.skipped else "incomplete",
                "seconds": round(record.seconds, 3) if record else None,
                "steps": record.steps if record else None,
                "selected_by": " ".join(name for name in chosen if chosen[name] == run_id),
                "reason": _without_folders(record.reason) if record else row.skipped,
            }
            scores = record.scores if record else {}
            for metric in filter(scores.__contains__, metrics) if shared["status"] == "ok" else usual:
                yield RunLine(**shared, metric=metric, value=scores.get(metric))


def _without_folders(reason: str) -> str:
    """Boards get published, so of a path in an error only the file's name stays."""
    return reason and FOLDERS.sub("", " ".join(reason.split()))[:500]
