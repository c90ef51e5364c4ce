from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import rel_entr, softmax

import dabench
from dabench import DistillationTask, Domain, InputError
from dabench.tracks.distillation.track import DistillationTrack
from dabench.training.module import NeuralModule
from helpers import evaluate_on, methods_of, plugin, random_domain

STUDENTS = [name for name in methods_of("distillation") if name not in ("student-only", "teacher")]
OURS, THEIRS = np.random.default_rng(0).normal(size=(2, 6, 4)) * 2
LABELS = np.array([0, 1, 2, 3, 3, 0])


def small_task(shape=(3,), teacher_seed=10, test_shift=0, **options):
    train, test = random_domain("train", 0, 80, shape), random_domain("test", 1, 60, shape)
    privileged = tuple(random_domain("", teacher_seed + rows, rows, (5,)).x for rows in (80, 60))
    return DistillationTask(
        train, replace(test, y=np.roll(test.y, test_shift)), privileged, teacher_defaults={"steps": 20}, **options
    )


def run(method, params=None, task=None, track=None, **settings):
    return evaluate_on(track or DistillationTrack(), task or small_task(), method, params, **{"steps": 10} | settings)


def loss(method, ours=OURS, theirs=THEIRS, labels=LABELS, **params):
    """Its value and its gradient in the student's logits."""
    student = torch.tensor(ours, requires_grad=True)
    value = plugin("method", method)(**params).imitation_loss(student, torch.tensor(theirs), torch.tensor(labels))
    value.backward()
    return value.item(), student.grad.numpy() * len(ours)


def test_hinton_softens_both_networks_and_scales_by_the_squared_temperature():
    ours, theirs = softmax(OURS / 3, axis=1), softmax(THEIRS / 3, axis=1)
    value, gradient = loss("hinton", temperature=3)
    assert value == pytest.approx(9 * rel_entr(theirs, ours).sum(axis=1).mean())
    np.testing.assert_allclose(gradient, 3 * (ours - theirs))


def test_generalized_softens_the_teacher_alone():
    np.testing.assert_allclose(
        loss("generalized", temperature=3)[1], softmax(OURS, axis=1) - softmax(THEIRS / 3, axis=1)
    )


def test_logit_matching_is_hinton_at_a_high_temperature():
    centred = [logits - logits.mean(axis=1, keepdims=True) for logits in (OURS, THEIRS)]
    np.testing.assert_allclose(
        loss("logit-matching", *centred)[1], loss("hinton", *centred, temperature=1e5)[1], atol=1e-3
    )


@pytest.mark.parametrize("row", range(4))
def test_dkd_with_the_teachers_doubt_as_beta_is_hinton(row):
    one = OURS[[row]], THEIRS[[row]], LABELS[[row]]
    doubt = 1 - softmax(THEIRS[row] / 2)[LABELS[row]]
    assert loss("dkd", *one, temperature=2, beta=doubt)[0] == pytest.approx(loss("hinton", *one, temperature=2)[0])


@pytest.mark.parametrize("method", STUDENTS)
@pytest.mark.parametrize("classes", [2, 4])
def test_huge_logits_give_finite_losses(method, classes):
    value, gradient = loss(method, 100 * OURS[:, :classes], -100 * THEIRS[:, :classes], LABELS % classes)
    assert np.isfinite([value, *gradient.flat]).all()


@pytest.mark.parametrize("method", STUDENTS)
def test_without_imitation_a_method_is_the_baseline(method):
    params = {"imitation": 0} | ({"hint_steps": 0, "lr": 1} if method == "fitnet" else {})
    ours, baseline = run(method, params), run("student-only")
    np.testing.assert_array_equal(ours.arrays["test_predictions"], baseline.arrays["test_predictions"])
    assert ours.scores["parameters"] == baseline.scores["parameters"]


@pytest.mark.parametrize("method", ["student-only", *STUDENTS])
def test_the_teacher_changes_every_student_but_the_baseline_and_test_labels_change_none(method):
    tasks = (small_task((1, 8, 8), **changes) for changes in ({}, {"teacher_seed": 11}, {"test_shift": 1}))
    first, other_teacher, other_labels = (run(method, task=task, steps=2).arrays["test_predictions"] for task in tasks)
    assert np.array_equal(first, other_teacher) == (method == "student-only")
    np.testing.assert_array_equal(first, other_labels)


def test_fitnet_learns_the_hints_with_its_lower_half_alone():
    fitnet = run("fitnet", {"hint_steps": 10}, steps=1, lr=0.05).method
    untrained = run("fitnet", {"hint_steps": 0}, steps=1, lr=0.05).method
    errors = [next(each.learn_hints(0)).loss for each in (fitnet, untrained)]
    assert errors[0] < errors[1] / 2
    lower, upper = ({*block.parameters()} for block in fitnet.network.backbone.blocks())
    assert {*fitnet.guided.parameters()} & (lower | upper) == lower


def test_the_teacher_trains_once_and_counts_only_for_those_that_use_it(monkeypatch):
    trained, optimise = [], NeuralModule.optimise
    monkeypatch.setattr(NeuralModule, "optimise", lambda *args: trained.append(args[2].recipe.steps) or optimise(*args))
    task = small_task(teacher_seed=77)
    runs = {name: run(name, task=task, cached=True) for name in ("student-only", "teacher", "hinton", "fitnet")}
    assert trained.count(20) == 1
    assert [each.context.steps for each in runs.values()] == [10, 20, 30, 35]
    assert runs["student-only"].context.borrowed_seconds < 0
    assert runs["teacher"].scores["agreement"] == 1


def test_an_ensemble_averages_its_members_logits():
    task, track = small_task(), DistillationTrack(teachers=3)
    single, ensemble = run("teacher"), run("teacher", track=track)
    members = [network.outputs(task.test.teacher.x) for network in ensemble.method.teacher.networks]
    np.testing.assert_allclose(members[0].softmax(dim=1), single.arrays["test_predictions"], rtol=1e-5)
    np.testing.assert_allclose((sum(members) / 3).softmax(dim=1), ensemble.arrays["test_predictions"], rtol=1e-5)
    assert not torch.allclose(members[1], members[2])
    assert ensemble.scores["parameters"] == 3 * single.scores["parameters"]
    assert run("fitnet", track=track).method.taught["hints"].shape[1] == 3 * 64


def test_agreement_is_with_the_teachers_own_answers():
    student, teacher = run("hinton", steps=2), run("teacher")
    ours, theirs = (each.arrays["test_predictions"].argmax(axis=1) for each in (student, teacher))
    assert student.scores["agreement"] == pytest.approx(np.mean(ours == theirs))
    assert student.scores["latency_ms"] > 0


def test_each_seed_draws_its_own_rows_and_both_views_stay_paired():
    x = np.arange(100.0)[:, None]
    train, test = Domain("train", x, np.arange(100) % 2), Domain("test", x[:10], np.arange(10) % 2)
    task = DistillationTask(train, test, (-x, -x[:10]), rows=30)
    first, second = task.split(0), task.split(1)
    assert len(first.train.student) == 30
    assert set(first.train.student.x.flat) != set(second.train.student.x.flat)
    assert not np.isin(first.train.student.x, [*first.validation.student.x.flat, *range(10)]).any()
    np.testing.assert_array_equal(first.train.teacher.x, -first.train.student.x)


def test_bad_tasks_are_refused():
    with pytest.raises(InputError, match="rows is 500, but there are only 72"):
        small_task(rows=500).split(0)
    with pytest.raises(InputError, match=r"teacher's view of train. has 7 rows"):
        DistillationTask(random_domain("train", 0), random_domain("test", 1), (np.zeros((7, 2)), np.zeros((80, 2))))


@pytest.mark.parametrize(
    ("privileged", "published"), [("clean-labels", (96, 88, 95)), ("relevant-features", (98, 89, 97))]
)
@pytest.mark.slow
def test_the_published_simulations(privileged, published):
    task = dabench.dataset("privileged-gaussians", privileged=privileged).build()
    accuracies = [
        [evaluate_on(DistillationTrack(), task, name, seed=seed, cached=True).scores["accuracy"] for seed in range(5)]
        for name in ("teacher", "student-only", "generalized")
    ]
    np.testing.assert_allclose(100 * np.mean(accuracies, axis=1), published, atol=2)


def test_a_second_modality_shows_the_same_digit():
    from dabench_plugins.datasets.distillation.paired_digits import with_partners

    first, second = (Domain("", y.reshape(-1, 1, 1, 1), y) for y in (np.arange(50) % 10, np.arange(20)[::-1] % 10))
    np.testing.assert_array_equal(*with_partners(first, second)[:, :, 0, 0].T)


@pytest.mark.cuda
@pytest.mark.parametrize("method", methods_of("distillation"))
def test_on_a_gpu(method):
    assert run(method, steps=100, device="cuda").scores["accuracy"] > 0.8
