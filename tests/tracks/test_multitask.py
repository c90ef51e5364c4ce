from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import dabench
from dabench import Domain, InputError, MultitaskTask, Subtask
from dabench.tracks.multitask.track import MultitaskTrack
from helpers import evaluate_on, methods_of, random_domain

TABLE, IMAGES = (4,), (1, 8, 8)
ARCHITECTURES = [name for name in methods_of("multitask") if name != "single-task"]
WEIGHTINGS = {
    "fixed": {"weights": {"a": 5}},
    "dwa": {"window": 2},
    "uncertainty": {},
    "gradnorm": {},
    "mgda": {},
    "pcgrad": {},
}


def mixed_task(shape=TABLE, shuffled=False):
    """Two subtasks on the same rows, one of them a regression, and a third with its own rows and text labels."""

    def domains(seed):
        a, c = random_domain("a", seed, 90, shape), random_domain("c", seed + 5, 40, shape, classes=2)
        parts = a, Domain("b", a.x, 1000 + 50.0 * a.y), Domain("c", c.x, np.array(["no", "yes"])[c.y])
        return [replace(each, y=np.roll(each.y, seed * shuffled)) for each in parts]

    return MultitaskTask(
        [Subtask(train, test, train.name == "b") for train, test in zip(domains(0), domains(1), strict=True)]
    )


def run(method, params=None, task=None, **settings):
    return evaluate_on(MultitaskTrack(), task or mixed_task(), method, params, **{"steps": 6} | settings)


@given(st.integers(0, 1000), st.integers(20, 60))
def test_no_subtask_trains_on_a_row_that_any_holds_out(seed, overlap):
    x = np.arange(100.0)[:, None]

    def part(name, rows):
        return Domain(name, x[rows], np.arange(100)[rows] % 2)

    first, second = part("a", np.r_[:80, :10]), part("b", np.r_[overlap:100])
    tests = part("a", np.r_[90:100]), part("b", np.r_[:4])
    task = MultitaskTask(
        [Subtask(first, tests[0]), Subtask(second, tests[1]), Subtask(replace(first, name="c"), tests[0])]
    )
    lessons, validation = task.split(seed)
    held = np.concatenate([domain.x for domain in (*validation, *tests)])
    assert not any(np.isin(lesson.data.x, held).any() for lesson in lessons)
    assert [lesson.inputs for lesson in lessons] == [0, 1, 0]
    np.testing.assert_array_equal(lessons[0].data.x, lessons[2].data.x)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "a"}, "different names"),
        ({"x": np.zeros((80, 5))}, "has the shape"),
        ({"x": sparse.eye(80, 3)}, "sparse"),
        ({"y": np.zeros(80)}, "2 or more classes"),
        ({"y": np.arange(80) % 2}, "the class 2 of 'test' has test rows but no training rows"),
        ({"y": np.full(80, np.nan)}, "missing"),
        ({"x": np.zeros((80, 3))}, "fewer than 2 distinct rows"),
    ],
)
def test_a_bad_subtask_is_refused(changes, message):
    test = random_domain("test", 1)
    subtasks = [Subtask(random_domain("a", 0), test), Subtask(replace(random_domain("b", 2), **changes), test)]
    with pytest.raises(InputError, match=message):
        MultitaskTask(subtasks).split(0)


@pytest.mark.parametrize("method", methods_of("multitask"))
def test_every_method_learns_classes_and_values_together(method):
    scores = run(method, steps=60).scores
    assert min(scores["accuracy:a"], scores["accuracy:c"], scores["r2:b"] + 0.1) > 0.85


@pytest.mark.parametrize("method", methods_of("multitask"))
def test_test_labels_change_no_prediction_on_images(method):
    first, second = (run(method, task=mixed_task(IMAGES, shuffled), steps=2).arrays for shuffled in (False, True))
    np.testing.assert_array_equal(first["test_predictions:b"], second["test_predictions:b"])
    assert not np.array_equal(first["test_labels:b"], second["test_labels:b"])


@pytest.mark.parametrize("method", ARCHITECTURES)
def test_every_weighting_changes_every_architecture(method):
    results = [run(method, weighting=each).scores for each in [("equal", {}), *WEIGHTINGS.items()]]
    assert len({scores["rmse:b"] for scores in results}) == len(results)
    assert len({scores["parameters"] for scores in results}) == 1


def test_parameters_are_counted_once():
    backbone, heads = 4 * 64 + 64 * 64 + 4 * 64, 65 * (3 + 1 + 2)
    expected = {
        "single-task": 3 * backbone,
        "hard-sharing": backbone,
        "cross-stitch": 3 * backbone + 2 * 64 * 9,
        "mmoe": 3 * backbone + 3 * 3 * 4,
    }
    assert {name: run(name, steps=1).scores["parameters"] - heads for name in expected} == expected


@pytest.fixture
def x():
    return torch.randn(5, *TABLE, generator=torch.Generator().manual_seed(0))


def test_stitches_mix_the_columns_by_their_shares(x):
    method = run("cross-stitch", {"own_share": 0.8}, lr=1e-12).method.eval()
    shares, columns = torch.full((3, 3), 0.1).fill_diagonal_(0.8), [x] * 3
    for level in range(2):
        outputs = torch.stack(
            [column.blocks()[level](each) for column, each in zip(method.columns, columns, strict=True)]
        )
        columns = torch.einsum("st,trc->src", shares, outputs)
    torch.testing.assert_close(torch.stack(method.features(x, dict.fromkeys(range(3), slice(None)))), columns)


def test_a_mask_lets_a_share_of_the_shared_features_through(x):
    method = run("mtan").method.eval()
    first, second = method.backbone.blocks()
    carried = method.extractors[0](method.masks[1](first(x)) * first(x))
    mask = method.masks[3 + 1](torch.cat([second(first(x)), carried], dim=1))
    assert ((mask > 0) & (mask < 1)).all()
    torch.testing.assert_close(*method.features(x, {1: slice(None)}), mask * method.backbone(x))


def test_one_expert_is_hard_sharing():
    assert run("mmoe", {"experts": 1}).scores["rmse:b"] == pytest.approx(run("hard-sharing").scores["rmse:b"])


def test_sharing_helps_related_subtasks_and_hurts_unrelated_ones():
    def gain(relatedness):
        task = dabench.dataset("related-tasks", relatedness=relatedness).build()
        shared, alone = (
            run(name, task=task, steps=300).criteria["validation"] for name in ("hard-sharing", "single-task")
        )
        return shared - alone

    assert gain(0) < -0.03 < 0.03 < gain(1)


def test_relatedness_is_the_cosine_between_projections():
    first, second, *_ = dabench.dataset("related-tasks", relatedness=0.3).projections()
    np.testing.assert_allclose([first.T @ first, first.T @ second], [np.eye(3), 0.3 * np.eye(3)], atol=1e-12)


def test_overlaid_digits_keep_their_corners_and_labels():
    from dabench_plugins.datasets.multitask.multi_mnist import overlay

    shades = np.arange(1, 21, dtype=np.uint8)
    arrays = overlay(Domain("flat", np.broadcast_to(shades[:, None, None, None], (20, 1, 28, 28)), shades))
    np.testing.assert_array_equal(arrays["x"][:, 0, 0, 0], arrays["left"])
    np.testing.assert_array_equal(arrays["x"][:, 0, 24, 24], arrays["right"])
    np.testing.assert_array_equal(arrays["x"][:, 0, 14, 14], np.maximum(arrays["left"], arrays["right"]))
    assert not arrays["x"][:, 0, 0, -1].any()


@pytest.mark.cuda
@pytest.mark.parametrize("method", ARCHITECTURES)
def test_on_a_gpu(method):
    assert (
        run(method, task=mixed_task(IMAGES), weighting=("mgda", {}), steps=100, device="cuda").scores["accuracy:a"]
        > 0.6
    )
