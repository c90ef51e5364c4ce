import os
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path
from shutil import copytree, ignore_patterns

import pandas as pd
import pytest

import dabench
from dabench import InputError
from dabench.scaffold import write_package
from dabench.yamlfile import read_documents
from helpers import record_times

ROOT = Path(__file__).parents[1]
TRACKS = ["adaptation", "multitask", "distillation", "fewshot", "transfer", "continual", "online"]


def shell(*command, cwd="."):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def project():
    return Path(copytree(ROOT, "project", ignore=ignore_patterns(".*", "results", "build", "*.egg-info", "tests")))


@pytest.fixture
def outside():
    """An environment with this one's libraries, but without its editable dabench, which a `.pth` file provides."""
    venv.create("outside")
    scripts = Path("outside/bin").resolve()
    (next(Path("outside").glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return scripts


def pip(scripts, command, *arguments):
    shell(scripts / "python", "-m", "pip", command, "--no-index", "--no-deps", "--no-build-isolation", *arguments)


def test_from_the_wheel_to_a_plugin_on_a_leaderboard_and_an_edit(project, outside):
    pip(outside, "wheel", project.resolve())
    (wheel,) = Path().glob("dabench-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0] for name in names if "dist-info" not in name} == {"dabench", "dabench_plugins"}
    assert {"dabench/py.typed", "dabench_plugins/py.typed", "dabench_plugins/datasets/datasets.yaml"} <= set(names)
    pip(outside, "install", "--ignore-installed", wheel)
    assert "outside" in shell(outside / "python", "-c", "import dabench; print(dabench.__file__)")

    shell(outside / "dabench", "new", "mean-match")
    pip(outside, "install", "--editable", "./mean-match")
    assert "ok      the target matters" in shell(outside / "dabench", "check", "mean-match")
    grid = Path("mean-match/src/dabench_mean_match/grid.yaml")
    grid.write_text(grid.read_text().replace("steps: 300", "steps: 30"))
    shell(outside / "dabench", "run", "mean-match", "--jobs", "1")
    board = pd.read_csv("results/mean-match/leaderboard.csv").query("metric == 'accuracy'").set_index("method")
    assert board["rank"].notna().to_dict() == dict.fromkeys(["dann", "mean-match", "source-only"], True)

    before, method = record_times("results/mean-match"), grid.with_name("method.py")
    method.write_text(method.read_text().replace("gap.square()", "100 * gap.abs()"))
    shell(outside / "dabench", "run", "mean-match", "--jobs", "1")
    edited = pd.read_csv("results/mean-match/leaderboard.csv").query("metric == 'accuracy'").set_index("method")
    assert list(edited.index[edited["mean"] != board["mean"]]) == ["mean-match"]
    assert before.items() <= record_times("results/mean-match").items()
    assert len(record_times("results/mean-match")) == len(before) + 3


def test_dabench_and_a_plugin_install_from_git_urls(project, outside):
    def install_from_git(folder):
        shell("git", "init", cwd=folder)
        shell("git", "add", ".", cwd=folder)
        shell("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=folder)
        pip(outside, "install", "--ignore-installed", f"git+{Path(folder).resolve().as_uri()}")

    install_from_git(project)
    shell(outside / "dabench", "new", "my-data", "--kind", "dataset")
    install_from_git("my-data")
    assert "▲ helps" in shell(outside / "dabench", "run", "my-data")


@pytest.mark.parametrize("kind", ["method", "dataset"])
@pytest.mark.parametrize("track", TRACKS)
def test_each_template_passes_its_own_test_and_its_grid_runs(track, kind, install, in_process):
    write_package("Fresh_idea", track, kind, Path())
    copytree("Fresh_idea/src/dabench_fresh_idea", install("dabench_fresh_idea"), dirs_exist_ok=True)
    exec(Path("Fresh_idea/tests/test_dabench_fresh_idea.py").read_text() + "test_it_passes_the_checks()", {})
    (grid,) = read_documents(Path("Fresh_idea/src/dabench_fresh_idea/grid.yaml"))
    brief = {} if grid.get("recipe") == "linear" else {"recipe": {"name": "plain", "steps": 5}}
    board = dabench.run(grid | brief | {"seeds": 1})
    assert set(board.status) == {"ok"}
    assert "Fresh_idea" in set(board[kind])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../up", "letters, numerals"),
        ("2fast", "letters, numerals"),
        ("DANN", "a method called"),
        ("taken", "exists already"),
    ],
)
def test_unusable_names_are_refused(name, message):
    Path("taken").mkdir()
    Path("taken/notes.txt").touch()
    with pytest.raises(InputError, match=message):
        write_package(name, "adaptation", "method", Path())
    assert [path.name for path in Path().rglob("*")] == ["taken", "notes.txt"]
