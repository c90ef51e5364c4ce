import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from dabench.board.across import blocks
from dabench.board.build import build_board
from dabench.board.rank_tests import friedman, mean_ranks, wilcoxon
from dabench.hashing import digest
from dabench.rows import Manifest, Row, RowKey
from dabench.runs import Part, Record, Run, Setting
from helpers import results_of

RUN = Run(
    setting=Setting(task="", data="", precision="", parts={}),
    method=Part(name="", target="", code=""),
    privileged=(),
    seed=0,
)


def blocks_of(scores, metrics=(), domains=()):
    """`scores` maps a method to its score on each task, or `failed`, or None where it is skipped."""
    rows, records = [], {}
    for method, own in scores.items():
        for task, score in enumerate(own):
            metric, run_id = metrics[task] if metrics else "accuracy", digest(method, task)
            outcome = {"status": "failed"} if score == "failed" else {"status": "ok", "scores": {metric: score or 0}}
            records[run_id] = Record(id=run_id, run=RUN, **outcome)
            row = Row(
                key=RowKey("track", "dataset", f"task {task:02}", "recipe", method),
                **dict.fromkeys(("setting", "method_id", "data_origin", "note", "criterion"), ""),
                data=str(task),
                domains=domains[task] if domains else {f"domain {task}": f"print {task}"},
                skipped="no" * (score is None),
                metrics={metric: metric != "rmse"},
                is_baseline=method == "base",
                is_reference=method == "upper",
                candidates=[{}],
                runs={0: [run_id]},
            )
            rows.append(row)
    return blocks(build_board(Manifest(grids=[], rows=rows), results_of(records)))


def by_method(block):
    return {line.method: line for line in block.lines}


@given(arrays(np.int8, st.tuples(st.integers(2, 12), st.integers(3, 8)), elements=st.integers(0, 4)))
def test_ranks_and_friedmans_test_are_scipys(scores):
    ranks = np.array(list(map(mean_ranks, scores)))
    np.testing.assert_array_equal(ranks, stats.rankdata(scores, axis=1))
    is_constant = (scores == scores[:, :1]).all()
    assert friedman(ranks) == pytest.approx(1 if is_constant else stats.friedmanchisquare(*scores.T).pvalue)


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=7).filter(any))
def test_wilcoxons_test_with_ties_and_zeros_is_scipys_permutation_test(differences):
    assert wilcoxon(np.array(differences)) == pytest.approx(stats.wilcoxon(differences).pvalue)


@pytest.mark.parametrize(("size", "decimals"), [(14, 9), (50, 9), (51, 9), (300, 1)])
def test_wilcoxons_test_is_scipys_at_any_size(size, decimals):
    differences = np.random.default_rng(size).normal(0.3, 1, size).round(decimals)
    assert wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_a_block_has_scipys_statistics_after_holms_correction():
    scores = np.random.default_rng(0).normal([0.5, 0.52, 0.6, 0.45], 0.04, (12, 4))
    (block,) = blocks_of(dict(zip(["base", "a", "b", "c"], scores.T.tolist(), strict=True)) | {"upper": [1] * 12})
    lines = [by_method(block)[method] for method in ("base", "a", "b", "c")]
    assert len(block.lines) == 4
    assert [line.average_rank for line in lines] == pytest.approx(stats.rankdata(-scores, axis=1).mean(axis=0))
    assert block.friedman_p == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    a, b, c = (stats.wilcoxon(scores[:, method], scores[:, 0]).pvalue for method in (1, 2, 3))
    assert b < a < c
    assert [line.p_value for line in lines[1:]] == pytest.approx([2 * a, 3 * b, c])
    assert not block.shares_domains


def test_failures_rank_last_and_count_as_losses_and_lower_errors_win():
    scores = {"base": [0.5, 0.5, 20, 0.5], "a": [0.9, "failed", 10, 0.5], "b": [0.1, "failed", 30, 0.6]}
    (block,) = blocks_of(scores, metrics=["accuracy", "accuracy", "rmse", "accuracy"])
    np.testing.assert_array_equal(block.ranks, [[1, 3, 2], [2.5, 2.5, 1], [1, 3, 2], [2.5, 1, 2.5]])
    a, b = by_method(block)["a"], by_method(block)["b"]
    assert (a.wins, a.ties, a.losses, a.negative_transfer) == (2, 1, 1, 0.25)
    assert (b.wins, b.ties, b.losses, b.negative_transfer) == (1, 0, 3, 0.75)
    assert block.differences(0, 2)[[0, 2]] == pytest.approx([0.4 / 1.4, 10 / 30])
    assert (a.p_value, a.friedman_p) == (None, None)


def test_methods_are_ranked_only_on_tasks_that_they_all_have():
    found = blocks_of({"base": [0.5] * 4, "any": [0.6] * 4, "picky": [0.9, 0.9, 0.9, None], "rare": [None] * 3 + [1]})
    assert [(block.methods, len(block.tables)) for block in found] == [(["any", "base", "picky"], 3)]
    found = blocks_of({"base": [0.5] * 4, "any": [0.6] * 4, "picky": [0.9, 0.9, None, None]})
    assert [(len(block.methods), len(block.tables)) for block in found] == [(2, 4), (3, 2)]


@pytest.mark.parametrize("second", [{"b": "2", "c": "3"}, {"b": "other features"}, {"renamed": "2"}])
def test_a_shared_domain_is_flagged(second):
    (block,) = blocks_of({"base": [0.5, 0.5], "a": [0.6, 0.6]}, domains=[{"a": "1", "b": "2"}, second])
    assert all(line.shared_domains for line in block.lines)


def test_cliques_join_the_methods_that_do_not_differ():
    noise = np.random.default_rng(0).normal(0, 0.01, (5, 14))
    levels = {"a": 0.9, "b": 0.9, "base": 0.7, "c": 0.5, "d": 0.5}
    (block,) = blocks_of({name: list(level + own) for (name, level), own in zip(levels.items(), noise, strict=True)})
    assert block.cliques() == [range(2), range(3, 5)]
    (block,) = blocks_of({name: list(0.5 + own) for name, own in zip(levels, noise, strict=True)})
    assert block.cliques() == [range(5)]
