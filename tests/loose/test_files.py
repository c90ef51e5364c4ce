import json
from pathlib import Path
from shutil import move

import pandas as pd
import pytest

import dabench
from dabench import InputError
from helpers import lab_grid, record_times, write_grid

pytestmark = pytest.mark.usefixtures("lab")

MINE = '''\
from dabench import Adapter, Param


class MoveBack(Adapter):
    """Takes the difference of the means off the target."""

    amount: float = Param(1.0)

    def fit(self, problem, context):
        self.model = context.recipe.fit(problem.source, problem.classes, None, context)
        self.gap = self.amount * (problem.target.x.mean(axis=0) - problem.source.x.mean(axis=0))

    def predict(self, x):
        return self.model(x - self.gap)
'''


def write(path, text=MINE):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    return path


def gain(board):
    return board.query("method == 'move-back' and metric == 'accuracy'").gain.item()


def test_a_grid_names_a_file_beside_it_and_its_resolved_grid_does_too():
    write("study/mine.py")
    grid = write_grid(lab_grid("source-only", "move-back", plugins="mine.py"), "study/grid.yaml")
    assert gain(dabench.run(grid, "out", jobs=2)) > 0.2
    assert dabench.run("out/grid.yaml", "out", dry_run=True).new.sum() == 0
    move("study", "elsewhere")
    assert dabench.run("elsewhere/grid.yaml", "out", dry_run=True).new.sum() == 0


def test_the_command_takes_a_file_and_a_method(cli):
    write("mine.py")
    cli("run", write_grid(lab_grid("source-only")), "--plugin", "mine.py", "--method", "MoveBack")
    assert gain(pd.read_csv("results/lab/leaderboard.csv")) > 0.2
    listed = json.loads(cli("list", "methods", "--plugin", "mine.py", "--json").stdout)
    (entry,) = (entry for entry in listed if entry["provider"] == "mine.py")
    assert (entry["name"], entry["track"]) == ("move-back", "adaptation")
    assert entry["summary"].startswith("Takes the difference")


@pytest.mark.parametrize("edited", ["mine.py", "tools.py"])
def test_editing_the_file_or_its_neighbour_reruns_its_runs_alone(edited):
    write("study/tools.py", "FACTOR = 1\n")
    write("study/mine.py", "from tools import FACTOR\n" + MINE.replace("self.amount *", "1 * FACTOR *"))
    grid = lab_grid("source-only", "move-back", plugins=["study/mine.py"])
    assert gain(dabench.run(grid, "out")) > 0.2
    before, path = record_times("out"), Path("study", edited)
    path.write_text(path.read_text().replace("= 1 *", "= 0 *").replace("FACTOR = 1", "FACTOR = 0"))
    assert gain(dabench.run(grid, "out")) == 0
    assert before.items() <= record_times("out").items()
    assert len(record_times("out")) == len(before) + 3


def test_one_folders_package_does_not_linger_for_the_next(in_process):
    write("first/mine.py", "from tools.numbers import ONE\n" + MINE)
    write("first/tools/__init__.py", "")
    write("first/tools/numbers.py", "ONE = 1\n")
    write("second/mine.py", "from tools import TWO\n" + MINE)
    write("second/tools.py", "TWO = 2\n")
    for folder in ("first", "second"):
        assert gain(dabench.run(lab_grid("source-only", "move-back"), plugins=f"{folder}/mine.py")) > 0.2


def test_a_file_may_be_named_like_a_library():
    assert gain(dabench.run(lab_grid("source-only", "move-back"), plugins=write("study/numpy.py"))) > 0.2


def test_a_file_with_hooks_names_its_own_plugins(in_process):
    hooks = "from dabench import Spec, hookimpl\n@hookimpl\ndef dabench_methods():\n"
    write("mine.py", MINE + hooks + "    return [Spec('back', 'mine:MoveBack', needs=('images',))]\n")
    assert set(dabench.run(lab_grid("back"), plugins="mine.py").reason) == {"back needs images"}


def test_class_attributes_fill_the_spec(in_process):
    write("mine.py", MINE + "\nclass Other(MoveBack):\n    name, needs = 'OT2', 'images'\nclass Third(Other): ...\n")
    board = dabench.run(lab_grid("move-back", "ot2", "third"), plugins="mine.py")
    assert dict(zip(board.method, board.status, strict=True)) == {
        "move-back": "ok",
        "OT2": "skipped",
        "third": "skipped",
    }


def test_a_failure_shows_the_authors_line_and_not_the_librarys():
    write("mine.py", "import numpy\n" + MINE.replace("x - self.gap", "numpy.stack([x, self.gap])"))
    (reason,) = set(dabench.run(lab_grid("move-back"), plugins="mine.py").reason)
    assert reason.endswith("same shape (mine.py, line 15: return self.model(numpy.stack([x, self.gap])))")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\n", "mine.py: it defines no plugin"),
        ("def broken(:\n", r"mine.py: SyntaxError: .*line 1"),
        ("\nimport no_such_module\n", r"No module named 'no_such_module' \(mine.py, line 2: import no_such_module\)"),
        (MINE.replace("MoveBack", "Recentre"), r"claimed by lab \(lab\) and mine.py"),
        (MINE + "import dabench\ndabench.run('quick')\n", "if __name__"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        dabench.run(lab_grid(), "out", plugins=write("mine.py", text))
    assert not Path("out").exists()


def test_missing_files_and_namesakes_are_refused():
    with pytest.raises(InputError, match=r"mine\.py does not exist"):
        dabench.run(lab_grid(), plugins="mine.py")
    with pytest.raises(InputError, match="have the same name"):
        dabench.run(lab_grid(), plugins=[write("a/mine.py"), write("b/mine.py")])
