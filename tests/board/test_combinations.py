import numpy as np
import pytest

from dabench import Combination
from dabench.board.build import build_board
from dabench.board.summary import summarise
from dabench.hashing import digest
from dabench.metrics import METRICS
from dabench.rows import Manifest, Row, RowKey
from dabench.runs import Part, Record, Run, Setting, encode_array
from helpers import results_of

TERMS = ("accuracy:a", "rmse:b")
TRUTH = {"a": np.zeros(50, int), "b": np.zeros(80)}


def board_of(**methods):
    """Each method has, for each seed, its number of wrong rows on `a` and its constant error on `b`."""
    rows, records = [], {}
    for name, seeds in methods.items():
        for seed, (wrong, error) in enumerate(seeds):
            predicted = {"a": (np.arange(50) < wrong).astype(int), "b": np.full(80, float(error))}
            arrays = {f"test_labels:{part}": TRUTH[part] for part in TRUTH}
            arrays |= {f"test_predictions:{part}": predicted[part] for part in TRUTH}
            setting = Setting(task="", data="", precision="", parts={})
            records[digest(name, seed)] = Record(
                id=digest(name, seed),
                run=Run(setting=setting, method=Part(name=name, target="", code=""), privileged=(), seed=seed),
                status="ok",
                scores={"accuracy:a": 1 - wrong / 50, "rmse:b": error},
                arrays={key: encode_array(array) for key, array in arrays.items()},
            )
        rows.append(
            Row(
                key=RowKey("", "", "", "", name),
                **dict.fromkeys(("setting", "method_id", "data", "data_origin", "note", "skipped", "criterion"), ""),
                metrics={"accuracy": True, "relative_gain": True, "accuracy:a": True, "rmse:b": False},
                optional_metrics=["relative_gain"],
                combinations={"accuracy": Combination(TERMS[:1]), "relative_gain": Combination(TERMS, relative=True)},
                columns={"relative_gain": "rel. %"},
                is_baseline=name == "base",
                is_reference=False,
                candidates=[{}],
                runs={seed: [digest(name, seed)] for seed in range(len(seeds))},
            )
        )
    return build_board(Manifest(grids=[], rows=rows), results_of(records))


def line_of(board, method, metric):
    return next((line for line in board.lines if (line.method, line.metric) == (method, metric)), None)


def test_a_relative_gain_is_against_the_same_seeds_baseline_and_a_lower_error_is_better():
    board = board_of(base=[(10, 2), (25, 4)], other=[(6, 1), (25, 5)])
    by_seed = [(0.08 / 0.8 + 0.5) / 2, (0 - 0.25) / 2]
    assert line_of(board, "other", "relative_gain").mean == pytest.approx(np.mean(by_seed))
    assert line_of(board, "base", "relative_gain").mean == 0
    runs = [run.value for run in board.runs if (run.method, run.metric) == ("other", "relative_gain")]
    assert runs == pytest.approx(by_seed)
    assert "8.8" in summarise(board)[0].rows[0].cells


@pytest.mark.parametrize("baseline", [{}, {"base": [(10, 0)]}])
def test_without_a_baseline_to_divide_by_there_is_no_relative_gain(baseline):
    board = board_of(other=[(6, 1)], **baseline)
    assert line_of(board, "other", "relative_gain") is None
    assert line_of(board, "other", "accuracy").mean == 0.88


def test_seeds_that_agree_leave_the_uncertainty_of_each_test_set():
    board = board_of(base=[(10, 2)] * 3, other=[(9, 2)] * 3)
    own, mean, relative = (line_of(board, "other", metric) for metric in ("accuracy:a", "accuracy", "relative_gain"))
    assert own.p_value > 0.5
    assert mean.gain_high == own.gain_high > own.gain
    assert relative.gain_high == pytest.approx(own.gain_high / 0.8 / 2)


def test_an_episodes_answers_are_resampled_together():
    truth, predicted = np.zeros((2, 4), int), np.array([[[0, 0, 0, 1], [1, 1, 1, 1]]])
    np.testing.assert_array_equal(
        METRICS["accuracy"].formula(truth, predicted, np.array([[2, 0], [1, 1]])), [[0.75], [0.375]]
    )
