import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import dabench
from dabench import AdaptationTask, Bins, Domain, InputError
from dabench.training.estimator import resampled
from helpers import context_for, evaluate, predictions, random_domain, small_task

ESTIMATORS = ["SVC", "randomforestclassifier", "LinearDiscriminantAnalysis", "sklearn.naive_bayes.GaussianNB"]


def fit(estimator, data, weights=None):
    context = context_for(small_task(), recipe="sklearn", estimator=estimator)
    return context.recipe.fit(data, 3, weights, context)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_any_estimator_heeds_weights_and_keeps_every_column(estimator):
    data = random_domain("rows", 0)
    output = fit(estimator, data, 1.5 * (data.y != 1))(data.x)
    assert output.shape == (80, 3)
    assert not output[:, 1].any()
    assert (output.argmax(axis=1) == data.y)[data.y != 1].mean() > 0.95


def test_rows_of_one_class_predict_that_class():
    data = random_domain("rows", 0)
    np.testing.assert_array_equal(fit("SVC", data, 3.0 * (data.y == 2))(data.x[:2]), [[0, 0, 1]] * 2)


@pytest.mark.parametrize("estimator", ["GaussianNB", "SVC"])
def test_sparse_rows_are_made_dense_only_where_they_must_be(estimator):
    data = random_domain("rows", 0)
    rows = Domain("rows", sparse.csr_array(data.x), data.y)
    assert (fit(estimator, rows)(rows.x).argmax(axis=1) == data.y).mean() > 0.95


def test_a_random_estimator_follows_the_runs_seed():
    first, again = (predictions(small_task(), "kmm", recipe="sklearn", estimator="ExtraTreesClassifier") for _ in "ab")
    np.testing.assert_array_equal(first, again)


def test_images_become_rows_of_pixels():
    assert evaluate(small_task((1, 4, 4)), "ulsif", recipe="linear").scores["accuracy"] > 0.8


@given(st.lists(st.floats(0, 100), min_size=1).filter(lambda weights: max(weights) > 0.01), st.integers(0, 100))
def test_resampling_draws_each_row_about_its_weight(weights, seed):
    weights = np.array(weights) / np.mean(weights)
    counts = np.bincount(resampled(weights, np.random.default_rng(seed)), minlength=len(weights))
    assert counts.sum() == len(weights)
    assert np.abs(counts - weights).max() < 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimator": "RandomForestClasifier"}, "Did you mean RandomForestClassifier"),
        ({"estimator": "Ridge"}, "Ridge is no classifier"),
        ({"estimator": "SVC", "options": {"c": 1}}, "unexpected keyword argument 'c'"),
        ({"estimator": "SVC", "options": {"C": -1}}, "'C' parameter of SVC"),
        ({"estimator": "pathlib.Path"}, "not a scikit-learn estimator"),
    ],
)
def test_a_bad_estimator_is_refused_before_any_run(options, message, in_process):
    with pytest.raises(InputError, match=message):
        dabench.run(
            {"recipe": {"name": "sklearn", **options}, "tasks": "rotated-moons", "methods": "kmm"}, dry_run=True
        )


def test_an_estimators_options_show_in_the_recipes_name(in_process):
    recipe = {"name": "sklearn", "estimator": "SVC", "options": {"C": 3}}
    board = dabench.run({"recipe": recipe, "seeds": 1, "tasks": "rotated-moons", "methods": "kmm"})
    assert (set(board.recipe), set(board.status)) == ({"sklearn[estimator=SVC,options=[C=3]]"}, {"ok"})


def test_bins_keep_order_and_tell_few_values_apart():
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.lognormal(size=5100), np.arange(5100) == 7, np.ones(5100)])
    binned = Bins(x)(x)
    assert (np.diff(binned[x[:, 0].argsort(), 0].astype(int)) >= 0).all()
    assert set(np.bincount(binned[:, 0])[5:-20]) <= set(range(5, 40))
    np.testing.assert_array_equal(binned[:, 1:], x[:, 1:] - [0, 1])


def test_boosted_trees_match_scikit_learns_own_binning():
    from sklearn.ensemble import HistGradientBoostingRegressor

    rng = np.random.default_rng(0)
    x, test = rng.uniform(-2, 2, (2, 2000, 2))
    weights, domain = np.exp(x[:, 0]), Domain("source", x, np.sin(2 * x).prod(axis=1))
    context = context_for(AdaptationTask(domain, domain, regression=True), recipe="boosted-trees")
    peer = HistGradientBoostingRegressor(learning_rate=0.15, max_leaf_nodes=15, l2_regularization=1)
    ours, theirs = context.recipe.fit(domain, None, weights, context), peer.fit(x, domain.y, weights).predict
    ours, theirs = (np.std(model(test) - np.sin(2 * test).prod(axis=1)) for model in (ours, theirs))
    assert ours < 1.15 * theirs < 0.2
