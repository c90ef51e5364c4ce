from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import dabench
from dabench import InputError
from helpers import context_for, random_domain, write_grid


def build(**options):
    return dabench.dataset("files", **options).build()


def frame(seed, offset=0.0):
    domain = random_domain("", seed, rows=150, offset=offset)
    return pd.DataFrame(domain.x, columns=list("abc")).assign(kind=np.array(["cat", "dog", "eel"])[domain.y])


def test_a_grid_names_files_beside_it_and_follows_their_content(in_process):
    Path("study").mkdir()
    for seed, name in enumerate(["lab", "field"]):
        frame(seed).mask(np.eye(150, 4, dtype=bool)).to_csv(f"study/{name}.csv", index=False)
    task = {"dataset": "files", "source": "lab.csv", "target": "field.csv", "label": "kind"}
    grid = write_grid(
        {"recipe": "linear", "seeds": 2, "tasks": task, "methods": ["source-only", "iwc"]}, "study/a.yaml"
    )
    board = dabench.run(grid, "out").query("metric == 'accuracy'")
    assert set(board.task) == {"lab->field[label=kind]"}
    assert board["mean"].min() > 0.9
    assert str(Path.cwd()) not in Path("out/leaderboard.csv").read_text() + Path("out/grid.yaml").read_text()

    pd.read_csv("study/field.csv").to_csv("study/field.csv", sep=";", decimal=",")
    assert dabench.run("out/grid.yaml", "out", dry_run=True).new.sum() == 0
    frame(2).to_csv("study/field.csv")
    assert dabench.run(grid, "out", dry_run=True).new.sum() == 4


def test_gaps_get_the_median_of_the_seeds_training_rows():
    from dabench.tracks.adaptation.track import AdaptationTrack

    class Keeps(dabench.Adapter):
        def fit(self, problem, context):
            self.problem = problem

        def predict(self, x):
            return np.full((len(x), 3), 1 / 3)

    frame(0).to_csv("lab.csv")
    (target := frame(1, offset=1)).assign(a=target.a.where(target.index < 10)).to_csv("field.csv")
    task = build(source="lab.csv", target="field.csv", label="kind")
    AdaptationTrack().evaluate(task, method := Keeps(), (), context_for(task, recipe="linear"))
    filling = np.median(method.problem.target.x[:, 0])
    assert filling == np.median(method.problem.source.x[:, 0]) != np.median(task.sources[0].x[:, 0])


def test_each_other_value_of_a_domain_column_is_a_source():
    pd.concat(frame(seed).assign(site=seed) for seed in (1, 2, 3)).to_csv("all.csv", index=False)
    task = build(file="all.csv", domain="site", target=2, label="kind")
    assert [domain.name for domain in (*task.sources, task.target)] == ["1", "3", "2"]
    np.testing.assert_allclose(task.target.x, frame(2)[list("abc")], rtol=1e-6)


def test_a_board_needs_the_targets_labels():
    frame(0).to_csv("lab.csv")
    frame(1).drop(columns="kind").to_csv("field.csv")
    with pytest.raises(InputError, match=r"field\.csv has no labels.*dabench compare"):
        build(source="lab.csv", target="field.csv", label="kind")


@pytest.mark.parametrize(
    ("shape", "expected"), [((12,), (12,)), ((8, 9), (1, 8, 9)), ((8, 9, 3), (3, 8, 9)), ((3, 8, 9), (3, 8, 9))]
)
def test_npz_holds_tables_or_images(shape, expected):
    x = np.random.default_rng(0).random((2, 40, *shape), np.float32)
    for name, each in zip("ab", x, strict=True):
        np.savez(name, x=each, y=np.array(["no", "yes"] * 20))
    task = build(source="a.npz", target="b.npz")
    assert task.target.x.shape == (40, *expected)
    moved = np.moveaxis(x[1], -1, 1) if shape[-1] == 3 else x[1]
    np.testing.assert_array_equal(task.target.x.ravel(), moved.ravel())


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"x": np.ones((40, 3)), "y": np.array([{}] * 40)}, "allow_pickle=False"),
        ({"data": np.ones((40, 3))}, "it needs an array x"),
        ({"x": np.ones((40, 3)), "y": np.ones(39)}, "one label for each of the 40 rows"),
        ({"x": np.ones((40, 4))}, "equally many columns"),
        ({"x": np.ones((40, 5, 5))}, "all must be images"),
    ],
)
def test_a_bad_npz_is_named(arrays, message):
    np.savez("a", x=np.random.default_rng(0).random((40, 3)), y=np.arange(40) % 2)
    np.savez("b", **arrays)
    with pytest.raises(InputError, match=message):
        build(source="a.npz", target="b.npz")


def test_image_folders_of_any_sizes_and_modes():
    for folder in ("studio", "street"):
        for number in range(24):
            name, level = ("dark", number) if number % 2 else ("light", 255 - number)
            Path(folder, name).mkdir(parents=True, exist_ok=True)
            image = Image.new("RGB", (40 + number, 50), (level, level, 128))
            image.convert(["RGB", "RGBA", "L"][number % 3]).save(f"{folder}/{name}/{number}.PNG", "png")
        Path(folder, "dark", "._1.png").write_text("a resource fork")
    task = build(source="studio", target="street", size=16)
    assert task.target.x.shape == (24, 3, 16, 16)
    np.testing.assert_array_equal(task.target.x[:, 0].mean(axis=(1, 2)) > 128, task.target.y == "light")
    assert (task.target.y[1:] != task.target.y[:-1]).sum() > 1  # the order gives no label away
    Path("street/dark/1.PNG").write_text("not an image")
    with pytest.raises(InputError, match=r"street: dark/1\.PNG"):
        build(source="studio", target="street")
