import linecache
import os
import py_compile
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pandas as pd
import pytest

import dabench
from dabench import InputError
from helpers import lab_grid, record_times

pytestmark = pytest.mark.usefixtures("lab")

CELL = """\
from __future__ import annotations
import os
from pathlib import Path
from typing import Literal
import numpy as np
from dabench import AdaptationTask, Adapter, Dataset, Domain, Param

FACTOR, AXES = 1, {"rows", "columns", "others"}

def gap(problem):
    assert "rows" in AXES
    return FACTOR * (problem.target.x.mean(axis=0) - problem.source.x.mean(axis=0))

class MoveBack(Adapter):
    way: Literal["back", "forth"] = Param("back")

    def fit(self, problem, context):
        Path(f"{os.getpid()}.pid").touch()
        self.model = context.recipe.fit(problem.source, problem.classes, None, context)
        self.gap = gap(problem) * (1 if self.way == "back" else -1)

    def predict(self, x):
        return self.model(x - self.gap)

ROWS = np.random.default_rng(0).normal(size=(2, 300, 2))

class Mine(Dataset):
    shift: float = Param(2.0)

    def build(self):
        y = np.arange(300) % 2
        source, target = ROWS + 3 * y[:, None]
        return AdaptationTask(Domain("here", source, y), Domain("there", target + self.shift, y))
"""


@pytest.fixture
def notebook(monkeypatch):
    """Runs cells as IPython does: in a `__main__` without a file."""
    main = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)

    def run(cell):
        name = f"<cell {len(linecache.cache)}>"
        monkeypatch.setitem(linecache.cache, name, (0, None, cell.splitlines(keepends=True), name))
        exec(compile(cell, name, "exec"), vars(main))
        return main

    return run


def gain(board):
    return board.query("method == 'move-back' and metric == 'accuracy'").gain.item()


def test_a_scripts_classes_run_in_parallel_and_are_reused_until_they_change():
    def run(text, hash_seed):
        call = (
            "import dabench\ndabench.run({'recipe': 'centroids', 'tasks': Mine, 'methods': ['source-only', MoveBack]},"
        )
        Path("script.py").write_text(f"{text}\n{call} 'out', jobs=2)")
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        log = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, env=environment).stderr
        return log.splitlines()[0], gain(pd.read_csv("out/leaderboard.csv"))

    assert run(CELL, "1") == ("6 to run, 0 cached", pytest.approx(0.35, abs=0.15))
    assert len(list(Path().glob("*.pid"))) == 2
    assert run("# A remark.\n" + CELL + "unused = 1\n", "2")[0] == "0 to run, 6 cached"
    assert run(CELL.replace("AXES = 1", "AXES = 0"), "3") == ("3 to run, 3 cached", 0)


def test_a_notebooks_later_cells_change_what_the_class_does(notebook):
    main = notebook(CELL)
    grid = lab_grid("source-only", main.MoveBack, tasks=main.Mine(shift=2.5))
    first = dabench.run(grid, "out")
    assert (set(first.task), gain(first) > 0.2) == ({"mine[shift=2.5]"}, True)
    assert dabench.run(grid, "out", dry_run=True).new.sum() == 0
    notebook("def gap(problem):\n    return 0\n")
    assert gain(dabench.run(grid, "out")) == 0
    assert len(record_times("out")) == 9
    notebook("ROWS[0, 0, 0] += 1")
    assert dabench.run(grid, "out", dry_run=True).new.sum() == 6


def test_an_edit_counts_even_if_the_class_uses_a_module_without_source(notebook, in_process, monkeypatch):
    Path("compiled.py").write_text("ONE = 1")
    py_compile.compile("compiled.py", "compiled.pyc")
    Path("compiled.py").unlink()
    monkeypatch.syspath_prepend(Path.cwd())
    main = notebook(CELL + "import compiled\ndef gap(problem):\n    return compiled.ONE\n")
    dabench.run(lab_grid(main.MoveBack), "out")
    notebook("def gap(problem):\n    return 2 * compiled.ONE\n")
    assert dabench.run(lab_grid(main.MoveBack), "out", dry_run=True).new.sum() == 3


def test_an_instance_gives_params_and_a_failure_shows_the_cells_line(notebook):
    main = notebook(CELL)
    assert gain(dabench.run(lab_grid("source-only"), methods=main.MoveBack(way="forth"))) < 0
    notebook("def gap(problem):\n    return 1 / 0\n")
    (reason,) = set(dabench.run(lab_grid(main.MoveBack)).reason)
    assert "ZeroDivisionError" in reason
    assert reason.endswith(">, line 2: return 1 / 0)")


def test_an_installed_class_is_its_installed_plugin(in_process):
    from lab.recentre import Recentre

    dabench.run(lab_grid("recentre"), "out")
    with_class = dabench.run(lab_grid(Recentre), "out", dry_run=True)
    assert with_class.cached.sum() + with_class.skipped.sum() == 3


def test_what_cannot_travel_or_is_no_plugin_is_refused(notebook):
    main = notebook(CELL + "import threading\nFACTOR = threading.Lock()\n")
    with pytest.raises(InputError, match=r"the class MoveBack: it uses something that cannot be sent .*lock"):
        dabench.run(lab_grid(main.MoveBack))
    with pytest.raises(InputError, match="dict is no subclass of Adapter"):
        dabench.run(lab_grid(dict))
