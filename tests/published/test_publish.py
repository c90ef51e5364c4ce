import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import dabench
from dabench import InputError
from helpers import lab_grid, write_grid

TASKS = [{"dataset": "blobs", "shift": shift} for shift in (1, 2)]
HOSTILE = r"=1+1 <b>|*a*_[b](c) \input{x} 100% $y$ & #1 ~^ www.x.org @me :x: `z` --"


@pytest.fixture(autouse=True)
def results(lab, in_process):
    methods = ["source-only", "recentre", "target-only", "pictures-only", {"name": "recentre", "label": HOSTILE}]
    dabench.run(lab_grid(*methods, tasks=TASKS), "results/lab", quiet=True)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_same_records_give_the_same_bytes_anywhere(inline_cli):
    inline_cli("publish", "results/lab")
    shutil.copytree("results/lab", "elsewhere/copy")
    Path("elsewhere/matplotlibrc").write_text("lines.linewidth: 9\n")
    command = [sys.executable, "-m", "dabench", "publish", "copy", "--name", "lab"]
    subprocess.run(command, cwd="elsewhere", env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    published = contents("leaderboards")
    assert published == contents("elsewhere/leaderboards")
    assert published["lab/leaderboard.csv"] == Path("results/lab/leaderboard.csv").read_bytes()
    assert not any(str(Path.cwd()).encode() in content for content in published.values())


def test_the_schema_describes_each_column_and_the_package_the_hardware():
    board = dabench.publish("results/lab")
    package = json.loads((board / "datapackage.json").read_text("utf-8"))
    readers = {"string": str, "number": float, "integer": int, "boolean": ["False", "True"].index}
    assert {each["path"] for each in package["resources"]} == set(contents(board)) - {"datapackage.json"}
    for resource in package["resources"]:
        content = (board / resource["path"]).read_bytes()
        assert resource["hash"] == f"sha256:{hashlib.sha256(content).hexdigest()}"
        if resource["path"].endswith(".csv"):
            columns, rows = resource["schema"]["fields"], list(csv.DictReader(content.decode().splitlines()))
            assert [column["name"] for column in columns if column["description"]] == list(rows[0])
            for column in columns:
                list(map(readers[column["type"]], filter(None, (row[column["name"]] for row in rows))))
            assert len({tuple(map(row.get, resource["schema"]["primaryKey"])) for row in rows}) == len(rows)
    assert re.fullmatch(r".+ a run, .+: 18 runs", *package["dabench"]["hardware"])


def test_the_index_lists_every_board():
    for name in ("first", "a <b> & #c"):
        dabench.publish("results/lab", name=name)
    index = Path("leaderboards/index.html").read_text("utf-8")
    assert re.findall('<h3><a href="(.*?)">(.*?)<', index) == [
        ("a%20%3Cb%3E%20%26%20%23c/index.html", "a &lt;b&gt; &amp; #c"),
        ("first/index.html", "first"),
    ]


def test_a_published_board_can_be_compared_with():
    compared = dabench.run(dabench.publish("results/lab"), methods="one-sided")
    assert {"one-sided", "recentre", HOSTILE} < set(compared.method)
    assert dabench.verify(dabench.publish("results/lab+one-sided"), rerun=99).method.unique().tolist() == ["one-sided"]


def test_markdown_has_the_boards_figures_and_names_stay_text(inline_cli):
    text = inline_cli("publish", "results/lab", "--format", "markdown").stdout
    assert text == inline_cli("leaderboard", "results/lab", "--format", "Markdown").stdout
    assert Path("leaderboards/lab/leaderboard.md").read_text("utf-8").endswith(text)
    inline = [token.children for token in MarkdownIt("js-default").parse(text) if token.type == "inline"]
    cells = ["".join(each.content for each in children) for children in inline[1:]]
    assert cells[::3] == ["Method", "source-only", HOSTILE, "recentre", "target-only (reference)"]
    assert {each.type for children in inline for each in children} == {"text", "strong_open", "strong_close"}
    best = dabench.leaderboard("results/lab").query("metric == 'accuracy' and method == 'recentre'").iloc[0]
    assert f"| recentre | **{100 * best['mean']:.1f}" in text
    assert best.p_value < 0.05
    assert cells[10].endswith("▲")


def test_in_latex_and_spreadsheets_names_stay_text(inline_cli):
    text = inline_cli("publish", "results/lab", "--format", "latex").stdout
    assert text == Path("leaderboards/lab/leaderboard.tex").read_text("utf-8")
    assert (
        r"=1+1 \textless{}b\textgreater{}\textbar{}{*}a{*}\_{[}b{]}(c) \textbackslash{}input\{x\} 100\% \$y\$ \& \#1"
        r" \textasciitilde{}\textasciicircum{} www.x.org @me :x: {`}z{`} -{}-{} & \textbf{"
    ) in text
    for file in Path("leaderboards/lab").glob("*.csv"):
        assert f"'{HOSTILE}" in set(pd.read_csv(file).method)


def test_paths_lead_from_the_board_and_those_outside_the_project_keep_only_their_name(monkeypatch):
    for folder in ("private/alice", "project/data"):
        Path(folder).mkdir(parents=True)
        Path(folder, f"{Path(folder).name}.txt").write_text("1.5")
    monkeypatch.chdir("project")
    tasks = [{"dataset": "saved-blobs", "file": file} for file in ("data/data.txt", "../private/alice/alice.txt")]
    dabench.run(write_grid(lab_grid(tasks=tasks, seeds=1)), "deep/down/below/lab")
    board = dabench.publish("deep/down/below/lab")
    assert re.findall(r"file: ([^}]*)", (board / "grid.yaml").read_text()) == ["../../data/data.txt", "alice.txt"]
    shutil.copy("../private/alice/alice.txt", board)
    assert dabench.verify(board, rerun=4).eval("published == rerun").all()


@pytest.mark.parametrize("file", ["leaderboards/index.html", "leaderboards/lab/leaderboard.md", "leaderboards/lab"])
def test_someone_elses_file_is_not_replaced(file):
    Path(file).parent.mkdir(parents=True)
    Path(file).write_text("mine")
    with pytest.raises(InputError, match=r"did not write|is a file"):
        dabench.publish("results/lab")
    assert list(contents("leaderboards").values()) == [b"mine"]


def test_someone_elses_data_package_is_neither_replaced_nor_listed():
    Path("leaderboards/theirs").mkdir(parents=True)
    Path("leaderboards/theirs/datapackage.json").write_text('{"name": "theirs", "resources": []}')
    with pytest.raises(InputError, match="did not write"):
        dabench.publish("results/lab", name="theirs")
    dabench.publish("results/lab")
    assert "theirs" not in Path("leaderboards/index.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "../up"}, "cannot name a board's folder"),
        ({"name": ""}, "cannot name a board's folder"),
        ({"out": "results"}, "did not write"),
        ({"out": "results/lab"}, "is itself a board"),
        ({"folder": "nowhere"}, "not a folder of dabench results"),
    ],
)
def test_misuse_is_refused(options, message):
    before = contents("results")
    with pytest.raises(InputError, match=message):
        dabench.publish(**{"folder": "results/lab"} | options)
    assert contents("results") == before


def test_an_unfinished_grid_is_refused():
    next(Path("results/lab/records").iterdir()).unlink()
    with pytest.raises(InputError, match=r"is not finished: .* 1 of 3 seeds: not run yet"):
        dabench.publish("results/lab")
    assert not Path("leaderboards").exists()


@pytest.mark.parametrize(
    "results", sorted((Path(__file__).parents[1] / "fixtures").glob("format_*")), ids=lambda path: path.name
)
def test_results_of_earlier_releases_can_be_published(results):
    board = dabench.publish(results)
    dabench.verify(board)
    assert pd.read_csv(board / "leaderboard.csv").n.max() > 0
