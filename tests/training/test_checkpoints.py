"""A run that is interrupted and resumed predicts exactly what an undisturbed one does."""

import os
import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import dabench
from dabench import DeepAdapter, checkpoints
from dabench.training.module import NeuralModule
from helpers import arrays, benches, record_times, write_grid
from processes import driver, linux_only, wait_until

NEURAL = benches(lambda method: issubclass(method, NeuralModule))


class Interrupted(BaseException): ...


@pytest.fixture
def steps(monkeypatch):
    """Counts the steps that are taken, with a chance for a checkpoint after every third."""
    monkeypatch.setattr("dabench.training.module.STEPS_PER_CALL", 3)
    take_step, taken = NeuralModule._take_step, []
    monkeypatch.setattr(NeuralModule, "_take_step", lambda self, step: taken.append(step) or take_step(self, step))
    return taken


def outcome(bench, sample, key, method=None, interrupted_at=None, cached=False):
    context, reports = bench.context(sample, sample.task, steps=10), count(1)

    def report(fraction):
        if next(reports) == interrupted_at:
            raise Interrupted

    context.checkpoint_seconds, context.report, context.setting = 0 if interrupted_at else 1e9, report, key * cached
    context.seed_global_generators("global")
    instance = (method or bench.method_class)(**bench.method.candidates[0].params)
    with checkpoints.scope(key):
        return sample.track.evaluate(sample.task, instance, bench.method.spec.privileged, context).arrays, context.steps


def resumed(bench, sample, method=None, cached=False, every=2):
    key = uuid.uuid4().hex
    for attempt in range(3):
        with suppress(Interrupted):
            return *outcome(bench, sample, key, method, every, cached), attempt
    return *outcome(bench, sample, key, method, None, cached), 3


@pytest.mark.parametrize("name", NEURAL)
def test_every_built_in_resumes_exactly_and_takes_no_step_twice(name, steps):
    bench, sample = NEURAL[name]()
    expected, reported = outcome(bench, sample, "undisturbed")
    taken = steps.copy()
    steps.clear()
    predicted, reported_after, interruptions = resumed(bench, sample)
    np.testing.assert_equal(predicted, expected)
    assert (steps, reported_after, interruptions > 0) == (taken, reported, True)


def test_stages_that_runs_share_resume_too(steps):
    bench, sample = NEURAL["cycada"]()
    expected, reported = outcome(bench, sample, uuid.uuid4().hex, cached=True)
    taken = len(steps)
    predicted, reported_after, _ = resumed(bench, sample, cached=True, every=3)
    np.testing.assert_equal(predicted, expected)
    assert (len(steps), reported_after) == (2 * taken, reported)


class Remembers(DeepAdapter):
    def build(self):
        self.history, self.noise = {"means": []}, np.random.default_rng(0)

    def adaptation_loss(self, source, target):
        self.history["means"].append(target.features.detach().mean())
        return source.features.mean() * (torch.stack(self.history["means"]).sum() + self.noise.normal() + self.more())

    def more(self):
        return np.random.rand() + torch.rand(())


class KeepsAnIterator(Remembers):
    def build(self):
        super().build()
        self.counter = count()

    def more(self):
        return next(self.counter)


class KeepsAClosure(Remembers):
    def build(self):
        super().build()
        calls = []
        self.more = lambda: calls.append(1) or len(calls)


class KeepsTwoNames(Remembers):
    def build(self):
        super().build()
        self.also = self.history["means"]

    def more(self):
        return len(self.also)


@pytest.mark.parametrize("method", [Remembers, KeepsAnIterator, KeepsAClosure, KeepsTwoNames])
def test_a_plugins_own_state_is_restored_or_else_its_stage_starts_again(method, steps):
    bench, sample = NEURAL["deep-coral"]()
    bench.method.candidates[0].params.pop("weight")
    expected, _ = outcome(bench, sample, "undisturbed", method)
    np.testing.assert_equal(resumed(bench, sample, method)[0], expected)
    assert len(steps) == 20 + 3 * 6 * (method is not Remembers)


def test_a_damaged_checkpoint_is_passed_over_and_a_finished_run_leaves_none(steps):
    bench, sample = NEURAL["dann"]()
    expected, folder = outcome(bench, sample, "undisturbed"), Path(os.environ["DABENCH_CACHE"], "checkpoints", "cut")
    with pytest.raises(Interrupted):
        outcome(bench, sample, "cut", interrupted_at=2)
    os.truncate(folder / "0.npz", (folder / "0.npz").stat().st_size - 100)
    np.testing.assert_equal(outcome(bench, sample, "cut"), expected)
    assert (len(steps), folder.exists()) == (10 + 6 + 10, False)


@linux_only
@pytest.mark.slow
def test_a_killed_driver_resumes_in_mid_run(in_process, monkeypatch):
    monkeypatch.setenv("DABENCH_CACHE", "cache")
    grid = {"recipe": {"name": "plain", "steps": 800}, "seeds": 1, "tasks": "rotated-moons", "methods": "dann"}
    with driver(write_grid(grid), "--out", "out", "--checkpoint-every", 0) as process:
        wait_until(lambda: list(Path("cache/checkpoints").glob("*/0.npz")))
        process.kill()
    assert not record_times("out")
    dabench.run(grid, "out", log="csv")
    assert 25 < pd.read_csv(next(Path("out/curves").rglob("metrics.csv"))).step[0] <= 800
    dabench.run(grid, "undisturbed")
    assert arrays("out") == arrays("undisturbed")
