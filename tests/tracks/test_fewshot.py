from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import dabench
from dabench import Domain, FewShotLearner, FewShotTask, InputError
from dabench.tracks.fewshot.track import FewShotTrack
from dabench.training.module import NeuralModule
from helpers import context_for, evaluate_on, methods_of

METHODS = list(methods_of("fewshot"))


def classes(name, count, shape=(6,), rows=8, seed=0):
    """Clusters in the first half of the numbers, and strong noise in the other half."""
    rng, y = np.random.default_rng([seed, len(name)]), np.arange(count).repeat(rows)
    x = rng.normal(0, 2, (len(y), np.prod(shape)))
    half = x.shape[1] // 2
    x[:, :half] = rng.normal(size=(count, half))[y] + x[:, :half] / 20
    return Domain(name, x.reshape(-1, *shape), np.char.add(name, y.astype(str)))


def small_task(shape=(6,), seed=0, **replaced):
    counts = {"train": 60, "validation": 6, "test": 20}
    return FewShotTask(**{name: classes(name, count, shape, seed=seed) for name, count in counts.items()} | replaced)


def run(method, params=None, task=None, track=None, **settings):
    track = FewShotTrack(**{"ways": 3, "queries": 2, "episodes": 12} | (track or {}))
    return evaluate_on(track, task or small_task(), method, params, **{"steps": 2} | settings)


@given(st.integers(2, 20), st.integers(1, 4), st.integers(1, 4))
def test_an_episode_has_distinct_classes_and_rows_with_the_right_labels(ways, shots, queries):
    test = classes("test", 20)
    _, support, asked, labels = FewShotTrack(ways=ways, shots=shots, queries=queries).draw(test, 5)
    for rows, query_rows, answers in zip(support, asked, labels, strict=True):
        assert len({*rows.flat, *query_rows}) == ways * (shots + queries)
        assert len(set(test.y[rows].flat)) == ways
        assert (test.y[rows] == test.y[rows[:, :1]]).all()
        np.testing.assert_array_equal(test.y[query_rows], test.y[rows[answers, 0]])


class ByPosition(FewShotLearner):
    def fit(self, data, classes, ways, context):
        data.x[:] = 0

    def predict(self, support, queries):
        return np.eye(5).repeat(5, axis=0)[None].repeat(len(queries), axis=0)


def test_all_seeds_see_the_same_600_episodes_whose_order_tells_nothing():
    task = small_task()
    first, second = (FewShotTrack().evaluate(task, ByPosition(), (), context_for(task, seed)) for seed in (0, 1))
    assert first.arrays["test_labels"].shape == (600, 25)
    np.testing.assert_array_equal(first.arrays["test_labels"], second.arrays["test_labels"])
    assert first.scores["accuracy"] == pytest.approx(0.2, abs=0.015)
    assert task.train.x.all()  # although the method wiped its rows


def test_repeated_and_trained_rows_are_never_drawn():
    train, test = classes("train", 60), classes("test", 20)
    test.x[0], test.x[9] = train.x[0], test.x[8]
    np.testing.assert_array_equal(small_task(test=test).held_out[1].x, np.delete(test.x, [0, 9], axis=0))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ways": 7}, "only 6 validation classes"),
        ({"ways": 61}, "only 60 training classes"),
        ({"shots": 4}, "add up to 9, but the validation class 'validation0' has only 8"),
        ({"episodes": 10**9}, "more than the limit"),
    ],
)
def test_episodes_that_cannot_be_drawn_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        FewShotTrack(**options).check(small_task(), [0])


def test_a_shared_class_is_refused():
    with pytest.raises(InputError, match="'train0' is among both the training and the test classes"):
        small_task(test=replace(classes("test", 20), y=classes("train", 20).y))


@pytest.mark.parametrize("method", METHODS)
def test_training_helps_on_new_classes(method):
    before, after = (
        run(method, track={"episodes": 60, "ways": 5}, **recipe) for recipe in ({"lr": 1e-9}, {"steps": 150})
    )
    assert after.scores["accuracy"] > before.scores["accuracy"] + 0.1


@pytest.mark.parametrize("method", METHODS)
def test_by_default_no_query_sees_another_and_scoring_moves_nothing(method):
    done = run(method, task=small_task((1, 8, 8)), backbone="convnet")
    assert done.warning == ""
    layers = getattr(done.method, "network", done.method)
    before = {name: tensor.clone() for name, tensor in layers.state_dict().items()}
    rng = np.random.default_rng(0)
    support, queries = rng.normal(size=(2, 3, 2, 1, 8, 8)), rng.normal(size=(2, 4, 1, 8, 8))
    together, alone = done.method.predict(support, queries), done.method.predict(support[1:], queries[1:, 3:])
    np.testing.assert_allclose(together[1:, 3:], alone, atol=1e-3)
    torch.testing.assert_close(layers.state_dict(), before, rtol=0, atol=0)


def test_a_transductive_method_is_marked():
    assert run("maml", {"transductive": True}).warning.startswith("transductive")


@pytest.mark.parametrize(("method", "trainings"), [("pretrained-features", 1), ("relation", 1), ("meta-sgd", 2)])
def test_one_training_serves_every_setting_that_it_can(method, trainings, monkeypatch):
    task, other_test = small_task(seed=5), small_task(seed=5, test=classes("other", 9))
    cold = run(method, task=task, track={"shots": 2})
    calls, optimise = [], NeuralModule.optimise
    monkeypatch.setattr(NeuralModule, "optimise", lambda *args: calls.append(1) or optimise(*args))
    settings = [(task, {}), (other_test, {}), (task, {"ways": 5}), (task, {"shots": 2})]
    runs = [run(method, task=each, track=options, cached=True) for each, options in settings]
    assert len(calls) == trainings
    assert {each.context.steps for each in runs} == {cold.context.steps}
    np.testing.assert_array_equal(runs[-1].arrays["test_predictions"], cold.arrays["test_predictions"])


@pytest.mark.slow
def test_omniglot_has_the_published_split(real_data):
    task = dabench.dataset("omniglot").build()
    assert [len(np.unique(part.y)) for part in (task.train, task.validation, task.test)] == [4 * 1028, 4 * 172, 4 * 423]
    assert len(task.test) == 4 * 423 * 20
    assert task.train.x.mean() < 30  # light on dark, like the digits
    FewShotTrack(ways=20, shots=5).check(task, [0])
    assert task.data_origin in ("", "omniglot: local copy, 32460 rows")


@pytest.mark.cuda
@pytest.mark.parametrize("method", METHODS)
def test_on_a_gpu(method):
    assert run(method, steps=100, device="cuda").scores["accuracy"] > 0.5
