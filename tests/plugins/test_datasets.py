import bz2
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import dabench
from dabench_plugins.datasets.digit_files import read_svhn, read_usps
from helpers import lab_grid, plugin, write_grid


def build(name, **options):
    return plugin("dataset", name)(**options).build()


def test_covariate_shift_moves_two_columns_and_keeps_the_rule():
    task = build("covariate-shift", problem="regression", rows=20_000, columns=3, shift=1.5, noise=0)
    for domain, mean in ((task.sources[0], [0, 0, 0]), (task.target, [1.5, 1.5, 0])):
        np.testing.assert_allclose(domain.x.mean(axis=0), mean, atol=0.03)
        a, b, _ = domain.x.T
        np.testing.assert_allclose(domain.y, np.sin(2 * a) + a * b / 2 - b, atol=1e-5)


def test_the_target_moons_are_the_sources_turned():
    task = build("rotated-moons", angle=90, noise=0)
    turned_back = task.target.x @ np.array([[0, -1], [1, 0]])
    for x, y in ((task.sources[0].x, task.sources[0].y), (turned_back, task.target.y)):
        centres = np.where(y[:, None], [0.5, 0.25], [-0.5, -0.25])
        np.testing.assert_allclose(np.linalg.norm(x - centres, axis=1), 1, atol=1e-6)


def test_font_digits_are_balanced_distinct_and_repeatable(monkeypatch, tmp_path):
    task = build("font-digits")
    fonts = task.sources[0]
    assert (fonts.x.shape, task.target.x.shape) == ((2400, 1, 16, 16), (1797, 1, 16, 16))
    assert set(np.bincount(fonts.y)) == {240}
    assert len(np.unique(fonts.x, axis=0)) > 2350
    monkeypatch.setenv("DABENCH_CACHE", str(tmp_path / "cold"))
    assert build("font-digits").fingerprint == task.fingerprint


def test_usps_labels_start_at_one_and_absent_values_are_mid_grey(tmp_path):
    black = " ".join(f"{column}:-1" for column in range(1, 257))
    (tmp_path / "usps.bz2").write_bytes(bz2.compress(f"1 {black}\n10 1:1\n".encode()))
    x, y = read_usps(tmp_path / "usps.bz2")
    assert (list(y), x[0].max(), x[1, 0, 0, 0], x[1, 0, -1, -1]) == ([0, 9], 0, 255, 128)


def test_svhn_label_ten_is_zero_and_images_stay_upright(tmp_path):
    images = np.zeros((32, 32, 3, 2), np.uint8)
    images[:16, :, :, 1] = 255
    savemat(tmp_path / "svhn.mat", {"X": images, "y": [[10], [3]]})
    x, y = read_svhn(tmp_path / "svhn.mat")
    assert (list(y), x[0].max(), x[1, 0, 0].min(), x[1, 0, -1].max()) == ([0, 3], 0, 255, 0)


def test_real_digits_have_their_published_class_counts(real_data):
    task = build("digits", source="mnist", target="usps")
    assert list(np.bincount(task.sources[0].y)) == [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]
    assert list(np.bincount(task.target.y)) == [1194, 1005, 731, 658, 652, 556, 664, 645, 542, 644]


def test_several_real_sources_make_one_task(real_data):
    dataset = plugin("dataset", "digits")(source=["usps", "SVHN"], target="mnist")
    assert dataset.task_name("digits") == "svhn+usps->mnist"
    assert [source.x.shape[1:] for source in dataset.build().sources] == [(1, 28, 28)] * 2


@pytest.mark.usefixtures("real_data")
@pytest.mark.slow
def test_adaptation_helps_on_real_digits():
    pairs = [("mnist", "usps"), ("usps", "mnist")]
    tasks = [{"dataset": "digits", "source": source, "target": target} for source, target in pairs]
    methods = ["source-only", "dann", "mdd"]
    board = dabench.run({"recipe": {"name": "plain", "steps": 500}, "seeds": 1, "tasks": tasks, "methods": methods})
    assert set(board.status) == {"ok"}
    adapted = board.query("metric == 'accuracy' and method != 'source-only'")
    assert (adapted["mean"] > 0.88).all()
    assert (adapted.gain > 0.03).all()


@pytest.mark.parametrize(
    "name",
    [
        "covariate-shift",
        "selection-bias",
        "sinc-regression",
        "target-shift",
        "conditional-shift",
        "generalised-target-shift",
    ],
)
def test_true_weights_turn_the_source_into_the_target(name):
    task = build(name, rows=200_000, shift=0.6, columns=1 if name == "sinc-regression" else 2)

    def moments(domain, weights=None):
        x, y = domain.x, domain.y[:, None]
        return np.average(np.hstack([x, x**2, y, x * y]), axis=0, weights=weights)

    assert np.abs(moments(task.sources[0]) - moments(task.target)).max() > 0.2
    np.testing.assert_allclose(moments(task.sources[0], task.true_weights), moments(task.target), atol=0.03)


def test_each_shift_changes_what_it_is_named_after():
    def changes(name):
        task = build(name, rows=40_000, columns=2, **{"problem": "classification"} if name == "model-shift" else {})
        domains = task.sources[0], task.target
        facts = {
            "inputs": [each.x.mean(axis=0) for each in domains],
            "priors": [np.bincount(each.y) / len(each) for each in domains],
            "classes": [each.x[each.y == 0].mean(axis=0) for each in domains],
        }
        return {fact for fact, (before, after) in facts.items() if np.abs(before - after).max() > 0.05}

    assert changes("target-shift") == {"inputs", "priors"}
    assert changes("conditional-shift") == {"inputs", "classes"}
    assert changes("concept-shift") == {"classes"}
    assert changes("generalised-target-shift") == changes("model-shift") == {"inputs", "priors", "classes"}


def test_without_common_support_there_are_no_true_weights():
    task = build("no-common-support", shift=1)
    assert task.sources[0].x[:, 0].max() <= task.target.x[:, 0].min()
    assert task.true_weights is None


def test_label_shift_redraws_the_proportions_and_repeats_no_row():
    base = {"dataset": "target-shift", "rows": 12_000}
    tasks = [build("label-shift", base=base, rows=500, alpha=2, draw=draw) for draw in range(60)]
    shares = np.array([np.bincount(task.target.y, minlength=3) / len(task.target) for task in tasks])
    assert shares.var() == pytest.approx(2 / 9 / 7, rel=0.3)  # of Dirichlet(2, 2, 2)
    (source,), target, weights = tasks[0].sources, tasks[0].target, tasks[0].true_weights
    assert len(np.unique(np.vstack([source.x, target.x]), axis=0)) == len(source) + len(target)
    np.testing.assert_allclose(np.bincount(source.y, weights) / weights.sum(), shares[0])


def test_label_shift_takes_any_plugins_dataset_with_paths_from_the_grid_file(lab):
    Path("grids").mkdir()
    Path("grids/shift.txt").write_text("1")
    task = {"dataset": "label-shift", "base": {"dataset": "saved-blobs", "file": "shift.txt"}, "domains": "both"}
    board = dabench.run(write_grid(lab_grid(tasks=task), "grids/grid.yaml"), "out")
    assert (set(board.task), set(board.status)) == ({"label-shift(saved-blobs[file=shift.txt])[domains=both]"}, {"ok"})
    assert dabench.run("out/grid.yaml", "out", dry_run=True).new.sum() == 0
    with pytest.raises(dabench.InputError, match="must be a classification task"):
        build("label-shift", base="sinc-regression")


def test_real_reviews_stay_sparse(real_data):
    task = build("amazon-reviews", source="books", target="kitchen")
    assert sparse.issparse(task.target.x)
    assert (task.sources[0].x.shape, task.test.x.shape, list(task.classes)) == ((2000, 5000), (5945, 5000), [-1, 1])


def test_real_hospitals_have_no_zero_cholesterol_and_rank_by_balanced_accuracy(real_data):
    task = build("heart-disease", target="switzerland")
    assert [len(source) for source in task.sources] == [303, 294, 200]
    assert (len(task.target) + len(task.test), task.target.y.sum() + task.test.y.sum()) == (123, 115)
    assert all(domain.x[:, 2:4].min() >= 80 for domain in (*task.sources, task.target, task.test))
    assert task.metrics[0] == "balanced_accuracy"
    assert (
        build("heart-disease", source="switzerland", target="hungary").target.x.shape[1] == task.target.x.shape[1] - 1
    )


def test_real_wines_that_repeat_stay_in_one_split(real_data):
    task = build("wine-quality", source="red", target="white")
    assert (len(task.sources[0]), len(task.target), task.regression) == (1599, 4898, True)
    parts = task.split(0)
    assert not set(map(bytes, parts.target_test.x)) & set(map(bytes, parts.target_adapt.x))


def test_real_photos_without_the_published_protocol_keep_test_rows_out_of_the_z_score(real_data):
    task = build("office-caltech-surf", source="amazon", target="webcam", transductive=False)
    np.testing.assert_allclose(task.target.x.mean(axis=0), 0, atol=1e-5)
    assert len(task.target) + len(task.test) == 295
