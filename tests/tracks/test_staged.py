"""Stages, several optimisers, their cache and the BatchNorm policy."""

import uuid
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

from dabench import DeepAdapter, Domain, Param, Stage, StagedAdapter, Update, train_network
from dabench.tracks.adaptation.track import AdaptationTrack
from dabench.training.module import NeuralModule
from helpers import context_for, evaluate, plugin, random_domain, small_task

IMAGES = (1, 8, 8)


def run(method, task=None, cache="", target_labels=0, **settings):
    task = task or small_task()
    context = replace(context_for(task, **{"steps": 20} | settings), setting=cache, method=type(method).__name__)
    outcome = AdaptationTrack(target_labels=target_labels).evaluate(task, method, (), context)
    return outcome.arrays["test_predictions"], context


@pytest.fixture
def trained(monkeypatch):
    """The class of each module that trains a stage."""
    names, optimise = [], NeuralModule.optimise

    def spy(self, stage, context):
        names.append(type(self).__name__)
        optimise(self, stage, context)

    monkeypatch.setattr(NeuralModule, "optimise", spy)
    return names


class Game(StagedAdapter):
    """a wants to be 3, and b wants to be twice a. Each would also gain by moving the other."""

    def build(self):
        self.a, self.b, self.idle = (nn.ParameterList([torch.zeros(())]) for _ in range(3))
        self.seen = []

    def stages(self):
        yield Stage(self.play, {self.a: 10.0, self.b: 20.0, self.idle: 0.0}, steps=2.0)

    def play(self, step):
        (a,), (b,), (idle,) = self.a, self.b, self.idle
        yield Update((a - 3) ** 2 + 50 * b + idle, self.a, self.idle)
        self.seen.append(a.item())
        yield Update((b - 2 * a) ** 2, self.b)


def test_each_update_moves_only_its_players_and_the_game_finds_its_equilibrium():
    _, context = run(game := Game(), steps=100, weight_decay=0)
    assert [player[0].item() for player in (game.a, game.b, game.idle)] == pytest.approx([3, 6, 0], abs=0.01)
    assert game.seen[0] > 0  # the first update was applied before the second was computed
    assert context.steps == len(game.seen) == 200


def test_an_update_for_a_stranger_is_named():
    class Careless(Game):
        def stages(self):
            yield Stage(self.play, {self.a: 1.0, self.idle: 1.0})

    with pytest.raises(ValueError, match="ParameterList that is not among its stage's players"):
        run(Careless())


def test_the_source_model_is_trained_once_and_charged_to_every_method(trained, monkeypatch):
    cache, clock = uuid.uuid4().hex, SimpleNamespace(perf_counter=lambda: 100 * len(trained))
    monkeypatch.setattr("dabench.stages.time", clock)
    baseline, first = run(plugin("method", "source-only")(), cache=cache)
    unchanged, second = run(plugin("method", "adabn")(test_statistics="training"), cache=cache)
    _, third = run(plugin("method", "shot")(steps=0.5), cache=cache)
    assert trained == ["Supervised", "SHOT"]
    np.testing.assert_array_equal(baseline, unchanged)
    assert (first.steps, second.steps, third.steps) == (20, 20, 30)
    assert (first.borrowed_seconds, second.borrowed_seconds) == (0, 100)


def test_other_steps_or_rows_changed_in_place_are_not_served_from_the_cache():
    rows, context = random_domain("rows", 0), replace(context_for(small_task(), steps=10), setting=uuid.uuid4().hex)
    assert rows.fingerprint
    before = train_network(rows, 3, None, context).predict(np.eye(3))
    longer = replace(context, recipe=context_for(small_task(), steps=20).recipe)
    assert np.abs(train_network(rows, 3, None, longer).predict(np.eye(3)) - before).max() > 1e-3
    rows.x[:] = rows.x[:, ::-1].copy()
    assert np.abs(train_network(rows, 3, None, context).predict(np.eye(3)) - before).max() > 1e-3


@pytest.mark.parametrize("method", ["cycada", "cogan", "fixbi"])
def test_a_warm_cache_changes_no_prediction(method, trained):
    task, cache = small_task(IMAGES), uuid.uuid4().hex

    def outputs(cache):
        predictions, context = run(plugin("method", method)(), task, cache, recipe="augmented", steps=12)
        return predictions.tolist(), context.steps

    uncached, cold = outputs(""), outputs(cache)
    trained.clear()
    assert uncached == cold == outputs(cache)
    assert len(trained) == 1


def test_a_stage_is_shared_only_across_the_params_that_it_names(trained):
    task, cache, cycada = small_task(IMAGES), uuid.uuid4().hex, plugin("method", "cycada")
    counts = []
    for params in ({}, {"feature_level": False}, {"task_steps": 0.5}, {"cycle": 0.5}):
        trained.clear()
        run(cycada(**params), task, cache, steps=10)
        counts.append(len(trained))
    assert counts == [4, 0, 2, 3]


class Nothing(DeepAdapter):
    def adaptation_loss(self, source, target):
        return 0


def with_target_moved(by):
    target = random_domain("target", 1)
    return small_task(target=Domain("target", target.x + by, target.y))


@pytest.mark.parametrize(
    ("batch_norm", "test_statistics", "target_matters"),
    [
        ("joint", "source", True),
        ("separate", "source", False),
        ("separate", "training", True),
        ("separate", "target", True),
    ],
)
def test_the_target_reaches_batch_norm_only_as_the_policy_says(batch_norm, test_statistics, target_matters):
    policy = {"batch_norm": batch_norm, "test_statistics": test_statistics}
    near, far = (run(Nothing(**policy), with_target_moved(by))[0] for by in (0, 5))
    assert np.array_equal(near, far) != target_matters


def test_frozen_statistics_stay_as_the_source_model_left_them():
    run(method := plugin("method", "iwan")(), with_target_moved(5))
    for (name, after), before in zip(method.network.named_buffers(), method.source_model.buffers(), strict=True):
        assert torch.equal(after, before), name
    assert not torch.equal(*(next(each.backbone.parameters()) for each in (method.network, method.source_model)))


def test_source_rows_are_predicted_with_the_sources_statistics():
    outcome = evaluate(with_target_moved(20), "adabn", steps=100)
    predicted = outcome.arrays["source_validation_predictions"].argmax(axis=1)
    assert (predicted == outcome.arrays["source_validation_labels"]).mean() > 0.8


@pytest.mark.parametrize("method", ["dann", "shot"])
def test_a_few_target_labels_count_however_large_the_source(method):
    def moved(seed):
        """Beside the source, where its rule gives two classes the other's label."""
        domain = random_domain("target", seed, 200, shape=(4,))
        return Domain("target", domain.x + np.array([0, 0, 0, 6]), np.array([1, 0, 2])[domain.y])

    task = small_task((4,), source=random_domain("source", 0, 20_000, (4,)), target=moved(1), test=moved(2))
    ignored, used = (
        evaluate(task, method, params, steps=150, target_labels=30).scores["accuracy"]
        for params in ({"target_label_weight": 0}, {})
    )
    assert ignored < 0.5 < 0.75 < used


def test_a_sheet_of_another_shape_is_refused():
    class Sloppy(Nothing):
        colours: int = Param(1)

        def build(self):
            self.sheet = np.zeros((4, 4, self.colours), np.uint8)

    with pytest.raises(ValueError, match="sheet must be height x width x 3 bytes"):
        run(Sloppy(), steps=1)
