import pytest

from dabench.board.build import build_board
from dabench.hashing import digest
from dabench.rows import Manifest, Row, RowKey
from dabench.runs import Part, Record, Run, Setting
from helpers import results_of

SETTING = Setting(task="task", data="data", precision="fp32", parts={})


def board_of(methods, metric="accuracy"):
    """`methods` maps a name to seeds x candidates of a score, (score, validation), a status or None."""
    rows, records = [], {}
    for name, seeds in methods.items():
        candidates = [{"choice": number} for number in range(len(seeds[0]))]
        for seed, results in enumerate(seeds):
            for params, result in zip(candidates, results, strict=True):
                run = Run(
                    setting=SETTING, method=Part(name=name, target="", code="", params=params), privileged=(), seed=seed
                )
                run_id = digest(name, seed, params)
                if isinstance(result, str):
                    status, _, reason = result.partition(" ")
                    records[run_id] = Record(id=run_id, run=run, status=status, reason=reason)
                elif result is not None:
                    score, validation = result if isinstance(result, tuple) else (result, 0)
                    criteria = {"source-validation": validation}
                    records[run_id] = Record(id=run_id, run=run, status="ok", scores={metric: score}, criteria=criteria)
        rows.append(
            Row(
                key=RowKey("track", "dataset", "task", "recipe", name),
                **dict.fromkeys(("setting", "method_id", "data", "data_origin", "note", "skipped"), ""),
                metrics={metric: metric != "rmse"},
                criterion="source-validation",
                is_baseline=name == "base",
                is_reference=False,
                candidates=candidates,
                runs={seed: [digest(name, seed, params) for params in candidates] for seed in range(len(seeds))},
            )
        )
    return {line.method: line for line in build_board(Manifest(grids=[], rows=rows), results_of(records)).lines}


def test_a_lower_rmse_is_a_positive_gain_and_a_better_rank():
    lines = board_of({"base": [[2.0], [3.0]], "better": [[1.0], [1.5]]}, "rmse")
    assert (lines["better"].gain, lines["better"].rank, lines["base"].rank) == (1.25, 1, 2)


def test_ties_share_a_rank():
    lines = board_of({"a": [[0.1], [0.2], [0.3]], "b": [[0.3], [0.2], [0.1]], "c": [[0.1]] * 3})
    assert [line.rank for line in lines.values()] == [1, 1, 3]
    assert lines["a"].gain is None  # there is no baseline
    assert (lines["c"].std, lines["c"].ci_low) == (0, None)


def test_one_seed_has_no_spread_and_no_p_value():
    line = board_of({"base": [[0.5]], "other": [[0.75]]})["other"]
    assert (line.n, line.gain) == (1, 0.25)
    assert line.std is line.ci_low is line.ci_high is line.p_value is line.gain_low is None


def test_each_seed_chooses_by_validation_whatever_the_test_score():
    line = board_of({"a": [[(0.9, 1), (0.2, 2)], [(0.4, 2), (0.9, 1)], [(0.6, 1), (0.9, 1)]]})["a"]
    assert line.mean == pytest.approx(0.4)
    assert line.params == '[{"choice":1},{"choice":0},{"choice":0}]'


@pytest.mark.parametrize(("other", "status"), [("diverged", "ok"), ("failed", "failed"), (None, "incomplete")])
def test_only_a_diverged_candidate_may_be_passed_over(other, status):
    line = board_of({"a": [[0.5, other], [0.5, 0.5]]})["a"]
    assert (line.status, line.rank, line.n) == ((status, 1, 2) if status == "ok" else (status, None, 1))


def test_gains_pair_only_the_seeds_that_both_have():
    assert board_of({"base": [[0.25], [0.75]], "other": [[0.5], ["failed"]]})["other"].gain == 0.25


def test_p_values_are_corrected_for_the_number_of_methods():
    base, other = [[0.5], [0.5], [0.5]], [[0.7], [0.72], [0.75]]
    alone = board_of({"base": base, "a": other})["a"].p_value
    assert board_of({"base": base, "a": other, "b": other})["a"].p_value == pytest.approx(2 * alone)


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        ("cannot open /home/ada/data/x.csv now", "cannot open x.csv now"),
        ("no file: '/home/ada/my data/x.csv'", "no file: 'x.csv'"),
        (r"no file: 'C:\\Users\\Ada L\\x.csv'", "no file: 'x.csv'"),
        ("3/4 of https://example.org/a/b", "3/4 of https://example.org/a/b"),
    ],
)
def test_reasons_hold_no_local_folders(reason, shown):
    assert board_of({"a": [[f"failed {reason}"]]})["a"].reason == f"1 of 1 seeds: {shown}"
