"""The board as tables for a paper, in Markdown or LaTeX. Names stay text in both."""

import re
from abc import ABC, abstractmethod

from dabench.board.build import Board
from dabench.board.lines import BoardLine
from dabench.board.matrices import Matrix, matrices
from dabench.board.statistics import SIGNIFICANCE, is_significant
from dabench.board.summary import shown_metric, shown_number, shown_spread

TASKS_A_TABLE = 6
Rows = list[list[str]]


class Format(ABC):
    plus_minus: str
    up: str
    down: str

    @abstractmethod
    def text(self, plain: str) -> str: ...

    @abstractmethod
    def bold(self, marked_up: str) -> str: ...

    @abstractmethod
    def table(self, caption: str, header: list[str], ranked: Rows, references: Rows) -> str: ...

    def number(self, shown: str) -> str:
        return shown

    def tables(self, board: Board) -> str:
        return "\n".join(self._table_of(part) for matrix in matrices(board) for part in matrix.split(TASKS_A_TABLE))

    def _table_of(self, matrix: Matrix) -> str:
        rows: dict[bool, Rows] = {False: [], True: []}
        for method in matrix.methods:
            cells = [self._cell(column.get(method)) for column in matrix.columns]
            rows[matrix.is_reference(method)].append([self.text(matrix.title_of(method)), *cells])
        return self.table(self._caption(matrix), list(map(self.text, ["Method", *matrix.tasks])), *rows.values())

    def _cell(self, line: BoardLine | None) -> str:
        if line is None or line.mean is None:
            return line.status if line else ""
        cell = self.number(shown_number(line.mean, line.metric))
        cell += f" {self.plus_minus} {self.number(shown_spread(line))}" if line.std else ""
        if line.status != "ok":
            return f"{cell} ({line.status}, n = {line.n})"
        mark = f" {self.up if (line.gain or 0) > 0 else self.down}" * is_significant(line.p_value)
        return (self.bold(cell) if line.rank == 1 else cell) + mark

    def _caption(self, matrix: Matrix) -> str:
        first, lines = matrix.first, [line for column in matrix.columns for line in column.values()]
        counts = sorted({line.n for line in lines if line.status == "ok"})
        seeds = f"{' or '.join(map(str, counts))} seed{'s' * (counts != [1])}".strip()
        caption = self.text(f"Test {shown_metric(first.metric)} under {first.recipe}, as the mean over {seeds}.")
        if any(line.std for line in lines):
            caption += f" {self.plus_minus} is the standard deviation."
        caption += " Bold is best."
        if baseline := next((line.method for line in lines if line.role == "baseline"), None):
            caption += f" {self.up} beats and {self.down} trails {self.text(baseline)}"
            caption += f" at the level {SIGNIFICANCE}, after Holm's correction."
        origins = dict.fromkeys(each for line in lines for each in line.data_origin.split("; ") if each)
        return caption + self.text(f" Data: {'; '.join(origins)}.") * bool(origins)


class Markdown(Format):
    plus_minus, up, down = "±", "▲", "▼"

    def text(self, plain: str) -> str:
        """GitHub would also make links of addresses, mentions and emoji of `@` and `:`, and formulas of `$`."""
        return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?! )|(?<=www)\.", r"\\\g<0>", " ".join(plain.split()))

    def bold(self, marked_up: str) -> str:
        return f"**{marked_up}**"

    def table(self, caption: str, header: list[str], ranked: Rows, references: Rows) -> str:
        rows = [header, ["---", *["--:"] * (len(header) - 1)], *ranked, *references]
        return f"{caption}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


class Latex(Format):
    """It needs the packages booktabs and graphicx."""

    plus_minus, up, down = r"$\pm$", r"$\uparrow$", r"$\downarrow$"

    def text(self, plain: str) -> str:
        spelt = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde", "<": "less", ">": "greater", "|": "bar"}
        escapes = {sign: rf"\text{name}{{}}" for sign, name in spelt.items()} | {"->": r"$\rightarrow$"}
        escapes |= {sign: rf"\{sign}" for sign in "&%$#_{}"}
        escapes |= {sign: f"{{{sign}}}" for sign in "[]*`"}  # or the line's end before them would take them in
        escapes["--"] = "-{}-{}"
        return re.sub("|".join(map(re.escape, escapes)), lambda found: escapes[found[0]], " ".join(plain.split()))

    def number(self, shown: str) -> str:
        return shown.replace("-", "$-$")

    def bold(self, marked_up: str) -> str:
        return rf"\textbf{{{marked_up}}}"

    def tables(self, board: Board) -> str:
        return "% Needs \\usepackage{booktabs,graphicx}\n" + super().tables(board)

    def table(self, caption: str, header: list[str], ranked: Rows, references: Rows) -> str:
        parts = (
            "".join(" & ".join(row) + " \\\\\n" for row in rows) for rows in ([header], ranked, references) if rows
        )
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{caption}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(header)}}}",
            r"\toprule",
            "\\midrule\n".join(parts) + r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


FORMATS = {"markdown": Markdown(), "latex": Latex()}
