from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.nn import functional as F

import dabench
from dabench import ContinualLearner, ContinualTask, Domain, InputError, Network
from dabench.tracks.continual.memory import kept_bytes
from dabench.tracks.continual.track import ContinualTrack, summarise
from dabench_plugins.continual.der import reservoir_places
from dabench_plugins.continual.ewc import fisher
from dabench_plugins.continual.lwf import distillation
from helpers import context_for, evaluate_on, random_domain


def sequence(scenario, *labels):
    def domain(seed, own):
        made = random_domain("part", seed, 40, classes=2)
        return Domain("part", made.x, np.array(own)[made.y])

    return ContinualTask([(domain(n, own), domain(n + 9, own)) for n, own in enumerate(labels)], scenario)


@pytest.mark.parametrize(
    ("scenario", "labels", "classes", "outputs", "told"),
    [
        ("task", ["ab", "ab"], "abab", [[0, 1], [2, 3]], {0, 1}),
        ("domain", ["ab", "ab"], "ab", [[0, 1], [0, 1]], {None}),
        ("class", ["yz", "ab"], "yzab", [[0, 1], [0, 1, 2, 3]], {None}),
    ],
)
def test_each_scenario_tells_a_method_only_what_it_may_know(scenario, labels, classes, outputs, told):
    class Notes(ContinualLearner):
        def learn(self, experience, context):
            seen.append((np.flatnonzero(experience.outputs).tolist(), len(experience.data)))

        def predict(self, x, number):
            numbers.add(number)
            return np.full((len(x), len(classes)), 1 / len(classes))

    task, seen, numbers = sequence(scenario, *map(list, labels)), [], set()
    ContinualTrack().evaluate(task, Notes(), (), context_for(task))
    assert ("".join(task.classes), seen, numbers) == (classes, [(each, 36) for each in outputs], told)
    ContinualTrack().evaluate(task, Notes(), ("all_experiences",), context_for(task))
    assert seen[-1][1] == 72


def test_one_experience_is_no_sequence():
    with pytest.raises(InputError, match="2 or more experiences"):
        sequence("class", [0, 1])


def test_forgetting_and_backward_transfer_by_hand():
    history = np.array([[0.8, np.nan, np.nan], [0.9, 1.0, np.nan], [0.5, 0.7, 0.6]])
    assert summarise(history) == pytest.approx({"forgetting": 0.35, "backward_transfer": -0.3})


def test_memory_counts_all_that_is_kept_once_even_behind_a_view_or_closure():
    rows, weights = np.zeros(1000), torch.zeros(50)
    method = SimpleNamespace(
        view=rows[:1], again=[rows], hidden=lambda: weights[:2], context=context_for(sequence("domain", [0, 1], [0, 1]))
    )
    assert kept_bytes(method) == 8000 + 200


def test_the_fisher_information_is_that_of_logistic_regression():
    data = random_domain("rows", 0, 3000)
    network = Network(data, 3, context_for(SimpleNamespace(traits={"tables"}, recipe_defaults={}), backbone="identity"))
    x = torch.from_numpy(data.x)
    p, z = network(x).detach().softmax(dim=1), network.preprocess(x)
    weight, bias = fisher(network, x, torch.ones(3, dtype=torch.bool))
    torch.testing.assert_close(weight, (p * (1 - p)).T @ z**2 / len(z), rtol=0.1, atol=0)
    torch.testing.assert_close(bias, (p * (1 - p)).mean(dim=0), rtol=0.1, atol=0)


def test_ewcs_one_quadratic_has_the_gradient_of_the_sum_over_experiences(monkeypatch):
    kept = []

    def noted(network, x, outputs):
        kept.append((fisher(network, x, outputs)[0], next(network.parameters()).detach().clone()))
        return [kept[-1][0], *(torch.zeros_like(each) for each in list(network.parameters())[1:])]

    monkeypatch.setattr("dabench_plugins.continual.ewc.fisher", noted)
    method = evaluate_on(
        ContinualTrack(), sequence("domain", [0, 1], [1, 0], [0, 1]), "ewc", {"weight": 1}, steps=5
    ).method
    w = torch.randn_like(method.anchors[0])
    torch.testing.assert_close(method.stiffness[0] * (w - method.anchors[0]), sum(f * (w - at) for f, at in kept))


def test_lwf_distils_among_a_heads_outputs_and_gives_new_classes_the_target_0():
    new, old = torch.randn(2, 5, 4, generator=torch.Generator().manual_seed(0))
    before, targets = torch.tensor([True, True, False, False]), (old[:, :2] / 2).softmax(dim=1)
    torch.testing.assert_close(distillation(new, old, before, before, 2), 4 * F.cross_entropy(new[:, :2] / 2, targets))
    everything = torch.ones(4, dtype=torch.bool)
    expected = 4 * F.cross_entropy(new / 2, F.pad(targets, (0, 2)))
    torch.testing.assert_close(distillation(new, old, before, everything, 2), expected)


def test_a_reservoir_holds_each_row_equally_often():
    torch.manual_seed(0)
    held = []
    for _ in range(1000):
        places = [place for seen in range(0, 40, 8) for place in reservoir_places(seen, 8, 10)]
        held += {place: row for row, place in enumerate(places) if place < 10}.values()
    np.testing.assert_allclose(np.bincount(held) / 1000, 0.25, atol=0.05)


def test_replay_keeps_an_equal_share_of_each_experience_and_is_charged_for_it():
    task = sequence("class", [0, 1], [2, 3], [4, 5])
    naive, replay = (
        evaluate_on(ContinualTrack(), task, *each, steps=2) for each in [("naive",), ("replay", {"memory": 30})]
    )
    assert (replay.method.stored[1] // 2).bincount().tolist() == [10, 10, 10]
    assert replay.scores["memory_mb"] - naive.scores["memory_mb"] == pytest.approx(30 * 5 * 8 / 1e6)


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize(
    ("scenario", "method", "low", "high"),
    [
        ("class", "naive", 0.17, 0.21),
        ("class", "replay", 0.87, 1),
        ("class", "der", 0.5, 1),
        ("task", "lwf", 0.966, 1),
    ],
)
@pytest.mark.slow
def test_short_runs_on_split_mnist_agree_with_the_published_table(scenario, method, low, high):
    task = dabench.dataset("split-mnist", scenario=scenario).build()
    scores = evaluate_on(ContinualTrack(), task, method, steps=70).scores
    assert low < np.mean([scores[f"accuracy:{number}"] for number in range(1, 6)]) < high
