import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.stats import norm

import dabench
from dabench import InputError

pytestmark = pytest.mark.usefixtures("in_process")


def inputs(seed, shift=0.0, rows=2000):
    x = np.random.default_rng(seed).normal(size=(rows, 3))
    return pd.DataFrame(x + np.array([shift, 0, 0]), columns=list("abc"))


def curved(seed, shift=0.0, rows=2000):
    frame = inputs(seed, shift, rows)
    return frame.assign(y=frame.a**2 + frame.b + np.random.default_rng([seed, 1]).normal(0, 0.3, rows))


def classes(seed, share=0.5, rows=2000):
    """Unit normals 1.5 apart."""
    is_ill = np.random.default_rng([seed, 1]).random(rows) < share
    frame = inputs(seed, rows=rows)
    return frame.assign(a=frame.a + 1.5 * is_ill, y=np.where(is_ill, "ill", "well"))


def compare(source, target, **options):
    return dabench.compare(source, target, "y", **{"out": "out", "recipe": "linear"} | options)


def test_without_a_shift_source_only_stands_and_the_estimate_is_the_bayes_accuracy():
    result = compare(classes(0), classes(1).drop(columns="y"))
    assert (result.shift.kind, result.recommended, result.target_score) == ("none", "source-only", None)
    assert result.best.estimate == pytest.approx(norm.cdf(0.75), abs=0.025)
    report = " ".join(str(result).split())
    assert "No adaptation method is likely to help" in report
    assert "These are estimates, made without target labels" in report
    assert not result.columns.is_clear.any()


def test_label_shift_is_named_measured_and_corrected():
    result = compare(classes(0), classes(1, share=0.1))
    assert (result.shift.kind, result.recommended in ("bbse", "mlls")) == ("label", True)
    np.testing.assert_allclose(result.shift.class_weights, [0.2, 1.8], atol=0.12)
    threshold = 0.75 + np.log(9) / 1.5
    bayes = 0.9 * norm.cdf(threshold) + 0.1 * norm.sf(threshold - 1.5)
    assert result.target_score == pytest.approx(bayes, abs=0.015)
    assert result.best.estimate == pytest.approx(bayes, abs=0.04)  # the classes' shares are estimates too
    assert result.best.gain > result.best.uncertainty > 0


def test_covariate_shift_gets_weights_near_the_true_ones_for_a_model_that_needs_them():
    source = curved(0)
    result = compare(source, curved(1, shift=0.7))
    assert (result.shift.kind, result.metric, result.recommended in ("iwc", "kmm")) == ("covariate", "rmse", True)
    assert list(result.columns.query("is_clear").column) == ["a"]
    assert result.columns.distance[0] == pytest.approx(2 * norm.cdf(0.35) - 1, abs=0.04)
    assert result.shift.separation.auc == pytest.approx(norm.cdf(0.7 / np.sqrt(2)), abs=0.03)
    weights = pd.read_csv("out/weights.csv").weight
    assert (weights.mean(), np.corrcoef(weights, np.exp(0.7 * source.a))[0, 1] > 0.85) == (pytest.approx(1), True)
    assert result.target_score < 0.8 * result.methods.set_index("method").target_score["source-only"]


def test_a_model_that_fits_everywhere_needs_no_weights():
    result = compare(curved(0), curved(1, shift=0.4), recipe=None)
    assert (result.recommended, result.best.recipe) == ("source-only", "boosted-trees")


def test_without_overlap_nothing_is_estimated_and_a_method_can_be_asked_for():
    target = classes(1, rows=500)
    target = target.assign(a=target.a + 10)
    result = compare(classes(0, rows=500), target)
    assert (result.shift.kind, result.recommended, result.weights) == ("no overlap", "source-only", None)
    assert result.methods.estimate.isna().all()
    assert "--use coral" in " ".join(str(result).split())
    assert compare(classes(0, rows=500), target, use="coral").target_score > 0.7 > result.target_score


def test_target_labels_change_only_the_measured_scores():
    def outcome(target):
        result = compare(classes(0, rows=400), target)
        files = [Path("out", name).read_text() for name in ("predictions.csv", "weights.csv", "columns.csv")]
        return files, result.methods.drop(columns=["target_score", "seconds"]).to_csv()

    target = classes(1, share=0.1, rows=400)
    expected = outcome(target.drop(columns="y"))
    for labels in (target.y, target.y.to_numpy()[::-1], target.y.where(target.index < 5), "unknown", 1.5):
        assert outcome(target.assign(y=labels)) == expected


def test_an_identifier_is_named_and_leaves_the_weights_alone():
    source, target = curved(0, rows=400), curved(1, 0.5, rows=400)
    clean = compare(source, target)
    result = compare(source.assign(ticket=source.index * 7), target.assign(ticket=target.index * 7 + 9000))
    np.testing.assert_array_equal(result.weights, clean.weights)
    assert "Left out: ticket (alone tells the domains apart" in str(result)


def test_the_command_predicts_in_the_targets_order_and_the_users_labels(cli):
    source, target = (inputs(seed, rows=300) for seed in (0, 1))
    source.assign(Y=np.where(source.a > 0, "=high", "low")).to_csv("lab.csv", sep=";", decimal=",", index=False)
    target.assign(b=target.b.where(target.index % 9 > 0))[list("cba")].to_parquet("field.parquet")
    output = cli("compare", "lab.csv", "field.parquet", "--label", "y").stdout
    folder = Path("results/lab-to-field")
    predicted = pd.read_csv(folder / "predictions.csv").prediction
    assert np.mean(predicted == np.where(target.a > 0, "'=high", "low")) > 0.97
    assert output.startswith((folder / "report.txt").read_text())
    assert json.loads((folder / "dabench-comparison.json").read_text())["recommended"]["method"] == "source-only"


@pytest.mark.parametrize("values", [(-1, 1), (3, 7), (False, True), ("03", "07"), (0.5, 1.5)], ids=str)
def test_predictions_are_spelt_as_the_labels_are(values):
    source = inputs(0, rows=60)
    source.assign(y=np.where(source.a > 0, *values)).to_csv("lab.csv", index=False)
    compare("lab.csv", inputs(1, rows=30))
    assert set(pd.read_csv("out/predictions.csv", dtype=str).prediction) == set(map(str, values))


@pytest.mark.filterwarnings("ignore:Only one sample")
def test_a_target_of_one_row_and_source_rows_without_labels():
    source = classes(0, rows=100)
    result = compare(source.assign(y=source.y.where(source.index >= 10)), inputs(1, shift=9, rows=1))
    assert list(result.predictions) == ["ill"]
    weights = pd.read_csv("out/weights.csv", skip_blank_lines=False).weight
    assert list(weights.isna()) == [True] * 10 + [False] * 90


def test_an_unlabelled_folder_of_images_is_predicted_by_file():
    rng = np.random.default_rng(0)
    for number in range(80):
        pixels, kind = rng.integers(100, size=(8, 8), dtype=np.uint8), ["rows", "columns"][number % 2]
        (pixels if kind == "rows" else pixels.T)[::2] += 150
        path = Path(f"old/{kind}/{number}.png" if number < 60 else f"new/{kind}-{number}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(path)
    dabench.compare("old", "new", out="out", recipe={"name": "plain", "steps": 30})
    written = pd.read_csv("out/predictions.csv")
    assert list(written.file) == sorted(path.name for path in Path("new").iterdir())
    assert list(written.prediction) == [name.partition("-")[0] for name in written.file]


def test_ones_own_method_is_tried_too_and_its_failure_costs_only_itself():
    class Broken(dabench.Adapter):
        def fit(self, problem, context):
            raise KeyError("oops")

        def predict(self, x): ...

    result = compare(classes(0, rows=100), classes(1, rows=100), methods=Broken)
    assert 'raise KeyError("oops")' in result.methods.set_index("method").failure["broken"]
    assert result.recommended == "source-only"


def test_other_peoples_files_are_not_replaced():
    Path("out").mkdir()
    Path("out/predictions.csv").write_text("mine")
    with pytest.raises(InputError, match=r"predictions\.csv, which dabench did not write"):
        compare(classes(0), classes(1))
    assert Path("out/predictions.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"use": "korral"}, "Did you mean 'coral'"),
        ({"methods": "target-only"}, "is a reference"),
        ({"methods": "dann"}, "dann needs network"),
        ({"ignore": "d"}, "the option `ignore`"),
        ({"regression": True}, "regression needs numbers"),
        ({"metric": "rmse"}, "rmse"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(options, message):
    with pytest.raises(InputError, match=message):
        compare(classes(0), classes(1), **options)
    assert not Path("out").exists()
