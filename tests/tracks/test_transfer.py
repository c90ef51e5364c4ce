from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import cdist, pdist
from sklearn.neighbors import KNeighborsClassifier

import dabench
from dabench import Domain, InputError, Pretraining, Representation, TransferTask
from dabench.tracks.transfer.probes import NEIGHBOURS, best_of, neighbour_votes
from dabench.tracks.transfer.task import Few
from dabench.tracks.transfer.track import TransferTrack
from dabench_plugins.transfer.contrastive import contrastive_loss
from dabench_plugins.transfer.supervised import pseudo_label_loss
from helpers import context_for, evaluate_on, plugin, random_domain

TABLES = SimpleNamespace(traits=frozenset({"tables"}), recipe_defaults={})


def fitted(method, x, steps=10, **params):
    representation = plugin("method", method)(**params)
    representation.fit(Pretraining(Domain("rows", x)), context_for(TABLES, steps=steps, weight_decay=0))
    return representation


def test_a_method_sees_no_target_label_no_test_row_and_no_telling_order():
    class Keeps(Representation):
        def fit(self, data, context):
            self.data = data

        def features(self, x):
            return x

    test, train = random_domain("target", 1, 30), random_domain("target", 0, 90)
    train = Domain("target", np.vstack([train.x[np.argsort(train.y)], test.x]), np.append(np.sort(train.y), test.y))
    task = TransferTask(train, test, train)
    TransferTrack(labels=2, evaluations="knn").evaluate(task, method := Keeps(), (), context_for(task))
    assert (method.data.target.y, len(method.data.target), len(method.data.source)) == (None, 90, 90)
    assert (np.diff(method.data.target.x.argmax(axis=1)) < 0).sum() > 20


def test_the_few_rows_are_even_nested_and_apart_from_validation():
    task = TransferTask(random_domain("target", 0, 90), random_domain("target", 1, 30))
    small, large = task.few(0, 2), task.few(0, 15)
    assert np.bincount(large.train.y).tolist() == np.bincount(large.validation.y).tolist() == [15] * 3
    np.testing.assert_array_equal(small.train.x, large.train.x[:6])
    assert cdist(large.train.x, large.validation.x).min() > 0
    with pytest.raises(InputError, match="16 labels a class take 32 rows with those for validation, but the class 0"):
        task.few(0, 16)


def test_neighbours_vote_as_scikit_learns_do_and_validation_chooses_k():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 400, 2))
    labels = (x[:, :, 0] > 0) ^ (rng.random((3, 400)) < 0.25)
    few = Few(*(Domain("", x[part], labels[part].astype(int)) for part in (0, 1)))
    for k, model in zip(NEIGHBOURS[:3], neighbour_votes(few), strict=False):
        peer = KNeighborsClassifier(k, metric="cosine").fit(few.train.x, few.train.y)
        np.testing.assert_array_equal(model(x[2]), peer.predict(x[2]))
    assert np.mean(best_of(neighbour_votes(few), few, x[2])[0] == (x[2, :, 0] > 0)) > 0.9  # one neighbour gets 0.75


def test_pca_and_kernel_pca_are_the_leading_eigenvectors():
    x = np.random.default_rng(0).normal(size=(200, 5)) @ np.random.default_rng(1).normal(size=(5, 5))
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    left, values, _ = np.linalg.svd(z, full_matrices=False)
    np.testing.assert_allclose(abs(fitted("pca", x, components=2).features(x)), abs(left * values)[:, :2], atol=1e-6)

    method, centre = fitted("kernel-pca", x, components=2), np.eye(200) - 1 / 200
    assert method.model.gamma == pytest.approx(np.median(pdist(z)) ** -2, rel=0.1)
    values, vectors = np.linalg.eigh(centre @ np.exp(-method.model.gamma * cdist(z, z, "sqeuclidean")) @ centre)
    np.testing.assert_allclose(abs(method.features(x)), abs(vectors[:, :-3:-1]) * values[:-3:-1] ** 0.5, atol=1e-5)


@pytest.mark.parametrize("method", ["ica", "nmf"])
def test_ica_and_nmf_recover_the_sources_of_a_mixture(method):
    rng = np.random.default_rng(0)
    sources = rng.exponential(size=(2000, 3)) * (rng.random((2000, 3)) < 0.5)
    x = sources @ np.hstack([np.eye(3), rng.random((3, 5))])
    found = fitted(method, x, components=3).features(x)
    assert abs(np.corrcoef(sources.T, found.T)[:3, 3:]).max(axis=1).min() > 0.98


def test_the_autoencoder_restores_its_input():
    x = np.random.default_rng(0).normal(size=(500, 3))
    method = fitted("autoencoder", x, steps=150)
    restored = method.decoder(torch.from_numpy(method.features(x))).detach().numpy()
    assert np.mean((restored - (x - x.mean(axis=0)) / x.std(axis=0)) ** 2) < 0.05


@pytest.mark.parametrize("groups", [[0, 1, 2, 0, 1, 2], [0, 0, 1, 0, 0, 1]])
def test_the_contrastive_loss_is_the_papers_sum(groups):
    z = torch.randn(6, 4, generator=torch.Generator().manual_seed(0))
    e = np.exp((1 - cdist(z, z, "cosine")) / 0.3)
    terms = [
        np.mean([-np.log(e[i, p] / (e[i].sum() - e[i, i])) for p in range(6) if p != i and groups[p] == groups[i]])
        for i in range(6)
    ]
    assert contrastive_loss(z, torch.tensor(groups), 0.3).item() == pytest.approx(np.mean(terms), rel=1e-5)


def test_only_confident_rows_give_a_pseudo_label():
    plain, changed = torch.tensor([[0.99, 0.01], [0.6, 0.4]]).log(), torch.tensor([[0.25, 0.75], [0.1, 0.9]]).log()
    assert pseudo_label_loss(plain, changed, 0.95).item() == pytest.approx(-np.log(0.25) / 2)


@pytest.mark.usefixtures("real_data")
@pytest.mark.slow
def test_a_probe_on_simclr_beats_pixels_and_a_random_network_on_mnist():
    task, track = dabench.dataset("digit-transfer").build(), TransferTrack(labels=10, evaluations="linear")
    simclr, *others = (
        evaluate_on(track, task, method, steps=400).scores["accuracy:linear@10"]
        for method in ("simclr", "raw", "random-network")
    )
    assert simclr > max(others) + 0.1


def test_the_board_has_every_evaluation_against_scratch_and_a_plot(in_process):
    task = {"dataset": "digit-transfer", "target": "handwritten", "labels": [1, 3], "fine_tuning_steps": 5}
    methods = ["scratch", "random-network", {"name": "pca", "label": "_$x^$ <b>"}, "supervised"]
    board = dabench.run({"track": "transfer", "seeds": 2, "tasks": task, "methods": methods}, "out")
    means = pd.pivot(board, index="method", columns="metric", values="mean")
    assert means.loc["scratch"].filter(like="@3").nunique() == 1
    assert means["accuracy:fine-tuning"]["random-network"] == means["accuracy"]["scratch"]
    np.testing.assert_allclose(means["accuracy"], means.filter(like="@").mean(axis=1))
    assert set(board.reason) == {"", "supervised needs a labelled source"}
    (plot,) = Path("out/plots").iterdir()
    assert f'src="plots/{plot.name}"' in Path("out/index.html").read_text()
    assert "<b>" not in (drawn := plot.read_text())
    dabench.leaderboard("out")
    assert plot.read_text() == drawn
