"""Whole runs of the deep methods."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

import dabench
from dabench import AdaptationTask, Domain, InputError
from dabench.grid import read_grid
from dabench.registry import Registry
from dabench.tracks.adaptation.track import AdaptationTrack
from dabench_plugins.generative.translator import Translator, figure_sign
from dabench_plugins.specs.deep_methods import DEEP_METHODS
from helpers import context_for, evaluate, plugin, predictions, random_domain, small_task

TABLE, IMAGES = (3,), (1, 8, 8)
NEEDS = {spec.name: spec.needs for spec in DEEP_METHODS}
# For each of a method's terms, the params that switch it off.
TERMS = {
    **{name: [{"weight": 0}] for name in ("dann", "mdd", "deep-coral", "dan", "mcc")},
    "cdan": [{"weight": 0}, {"match_shares": False}],
    "deepjdot": [{"weight": 0}, {"alpha": 0}],
    "mcd": [{"weight": 0}, {"head_weight": 0}],
    "adda": [{"lr": 0}],
    "iwan": [{"weight": 0}, {"gamma": 0}],
    "shot": [{"lr": 0}, {"beta": 0}],
    "adabn": [{"test_statistics": "training"}],
    "fixbi": [{"weight": 0}, {"lr": 0}, {"ratio": 1}],
    "sagnet": [{"adversarial": 0}, {"consistency": 0}],
    "sentry": [{"weight": 0}, {"diversity": 0}, {"strokes": False}],
    "self-ensembling": [{"weight": 0}, {"balance": 0}, {"strokes": False}],
    "cycada": [{"cycle": 0}, {"semantic": 0}, {"pixel_level": False}, {"feature_level": False}],
    "dtn": [{"alpha": 0}, {"beta": 0}],
    "cogan": [{"weight": 0}, {"coupling": 0}],
}


def task_for(method):
    return small_task(IMAGES if "images" in NEEDS[method] else TABLE)


def fitted(method, task, params=None, **settings):
    instance = plugin("method", method)(**params or {})
    return instance, AdaptationTrack().evaluate(task, instance, (), context_for(task, **settings))


@pytest.mark.parametrize("method", NEEDS)
def test_each_term_is_active(method):
    """Weight decay is off, or it alone would make a stage matter."""

    def outputs(params):
        params = params | ({"gate": 0} if method == "cycada" else {})
        return predictions(task_for(method), method, params, steps=30, weight_decay=0, batch_size=16)

    default = outputs({})
    for params in TERMS[method]:
        assert np.abs(outputs(params) - default).max() > 1e-5, params


def test_a_closed_gate_leaves_cycadas_task_model_as_it_is():
    closed, without = (
        predictions(task_for("cycada"), "cycada", each) for each in ({"gate": 1}, {"feature_level": False})
    )
    np.testing.assert_array_equal(closed, without)


@pytest.mark.parametrize("method", NEEDS)
def test_bf16_odd_sizes_and_colour_work(method):
    task = small_task((3, 9, 7), rows=21)
    output = predictions(task, method, steps=4, batch_size=3, precision="bf16", recipe="augmented")
    np.testing.assert_allclose(output.sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("method", [name for name, needs in NEEDS.items() if "classification" not in needs])
def test_regression_is_learnt(method):
    def line(seed):
        x = np.random.default_rng(seed).normal(size=(400, 2))
        return Domain("line", x, 100 + 3 * x[:, 0])

    assert evaluate(AdaptationTask(line(0), line(1), regression=True), method, steps=150).scores["r2"] > 0.8


def test_adabn_undoes_a_shift_and_scaling_exactly():
    """The first layer is linear, so its BatchNorm takes both out."""
    task = small_task(target=(rows := random_domain("target", 1)), test=(test := random_domain("target", 2)))
    moved = small_task(target=Domain("target", 3 * rows.x + 7, rows.y), test=Domain("target", 3 * test.x + 7, test.y))
    np.testing.assert_allclose(predictions(moved, "adabn"), predictions(task, "adabn"), atol=1e-3)


def test_adabn_says_when_it_can_do_nothing():
    assert "no BatchNorm" in evaluate(small_task((1, 16, 16)), "adabn", steps=1, backbone="lenet").warning


def test_sagnet_names_a_backbone_that_has_no_style():
    with pytest.raises(InputError, match="a convolution and then a ReLU"):
        evaluate(small_task(IMAGES), "sagnet", backbone="mlp")
    assert predictions(small_task((1, 16, 16)), "sagnet", steps=2, backbone="lenet").shape == (80, 3)


def test_iwan_takes_the_weight_from_classes_that_the_target_lacks():
    source = random_domain("source", 0, 600)
    task = small_task(source=source, target=random_domain("target", 1, 600, classes=2))
    iwan, _ = fitted("iwan", task, steps=300)
    weights = 1 - iwan.weigher(iwan.source_model.encode(torch.tensor(source.x))).sigmoid().flatten().detach().numpy()
    assert weights[source.y == 2].mean() < 0.1
    assert weights[source.y < 2].mean() == pytest.approx(0.5 / (0.5 + 1 / 3), abs=0.1)


def test_a_new_translator_keeps_the_figure_and_makes_it_light():
    digits = torch.tensor(dabench.dataset("font-digits").build().sources[0].x[::97]).float()
    standardised = torch.nn.functional.layer_norm(digits, digits.shape[1:])
    assert figure_sign(standardised).eq(1).all()
    for images in (digits, 255 - digits):
        torch.testing.assert_close(Translator(digits.shape[1:])(images), standardised.tanh(), atol=1e-4, rtol=0)


@pytest.mark.slow
def test_cycada_learns_a_known_translation():
    """The target is the source moved by two pixels, so each translation has a right answer."""
    fonts = dabench.dataset("font-digits").build().sources[0]
    here, there = (np.pad(fonts.x, [(0, 0), (0, 0), (2, 2), sides]) for sides in ((2, 2), (4, 0)))
    task = AdaptationTask(Domain("here", here[::2], fonts.y[::2]), Domain("there", there[1::2], fonts.y[1::2]))
    cycada, _ = fitted("cycada", task, {"feature_level": False, "pixel_steps": 2}, steps=150, batch_size=32)
    translated = (cycada.translated(torch.tensor(here[1::20])).numpy() + 1) * 127.5
    assert np.abs(translated - there[1::20]).mean() < 0.5 * np.abs(here[1::20] - there[1::20].astype(int)).mean()


def test_a_grid_saves_sheets_and_skips_tables_with_the_reason(in_process):
    grid = {
        "recipe": {"name": "plain", "steps": 5},
        "seeds": 1,
        "tasks": [{"dataset": "font-digits", "target": "handwritten-colour"}, "rotated-moons"],
        "methods": [{"name": "cycada", "label": '../<b>"mine"'}],
    }
    board = dabench.run(grid, out="out", jobs=1, quiet=True)
    assert set(board[board.dataset == "rotated-moons"].reason) == {"cycada needs images"}
    (path,) = Path("out/sheets").iterdir()
    picture = np.asarray(Image.open(path))
    assert picture.shape == (6 * 18, 16 * 18, 3)
    assert np.ptp(picture[:18], axis=2).max() == 0 < np.ptp(picture[54:72], axis=2).max()  # grey source, colour target
    page = Path("out/index.html").read_text("utf-8")
    assert f'src="sheets/{path.name}"' in page
    assert "<b>" not in page
    dabench.leaderboard("out", out="merged")
    assert Path("merged/sheets", path.name).read_bytes() == path.read_bytes()


def test_the_digits_grid_has_every_deep_method_and_a_baseline_as_long_as_the_longest():
    grids = read_grid("digits", Registry()).grids
    assert {entry.name for grid in grids for entry in grid.methods} >= set(NEEDS)
    recipes = [recipe for grid in grids for recipe in grid.recipe if [m.name for m in grid.methods] == ["source-only"]]
    longest = 0
    for method in NEEDS:
        task, context = task_for(method), context_for(task_for(method), steps=20, batch_size=4)
        AdaptationTrack().evaluate(task, plugin("method", method)(), (), context)
        longest = max(longest, context.steps / 20)
    assert [recipe.options["steps"] for recipe in recipes] == [longest * context_for(small_task(IMAGES)).recipe.steps]
