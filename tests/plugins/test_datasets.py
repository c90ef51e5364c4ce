import bz2

import numpy as np
import pytest
from scipy.io import savemat

import dabench
from dabench_plugins.datasets.digit_files import read_svhn, read_usps
from helpers import plugin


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
def test_adaptation_helps_on_real_digits():
    pairs = [("mnist", "usps"), ("usps", "mnist"), ("svhn", "mnist")]
    tasks = [{"dataset": "digits", "source": source, "target": target} for source, target in pairs]
    methods = ["source-only", "dann", "mdd"]
    board = dabench.run({"recipe": {"name": "plain", "steps": 500}, "seeds": 1, "tasks": tasks, "methods": methods})
    assert set(board.status) == {"ok"}
    adapted = board.query("metric == 'accuracy' and method != 'source-only' and task != 'svhn->mnist'")
    assert (adapted["mean"] > 0.88).all()
    assert (adapted.gain > 0.03).all()
