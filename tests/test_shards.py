from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import dabench
from dabench.shards import Shard
from helpers import lab_grid, record_times, write_grid


@given(st.lists(st.integers(0, 9), max_size=8), st.integers(1, 12), st.integers(0, 1), st.randoms())
def test_shards_are_even_and_hold_each_run_once_from_0_or_1_in_any_order(sizes, total, first, random):
    rows = [SimpleNamespace(key=key, run_ids=[(key, run) for run in range(size)]) for key, size in enumerate(sizes)]
    parts = [Shard(first + number, total).run_ids(random.sample(rows, len(rows))) for number in range(total)]
    assert sorted(run for part in parts for run in part) == [run for row in rows for run in row.run_ids]
    assert max(map(len, parts)) - min(map(len, parts)) <= 1


def test_merged_shards_give_the_whole_board(lab, inline_cli):
    grid = write_grid(lab_grid("source-only", {"name": "recentre", "search": True}, "pictures-only"))
    whole = dabench.run(grid, "whole")
    assert "4 new" in inline_cli("run", grid, "--shard", "1/3", "--dry-run").stdout
    for number in (1, 2, 3):
        inline_cli("run", grid, "--shard", f"{number}/3")
    folders = sorted(Path("results").glob("lab-shard-*-of-3"))
    assert [len(record_times(folder)) for folder in folders] == [4, 4, 4]
    inline_cli("leaderboard", *folders[:2], status=1)
    merged = dabench.leaderboard(*folders)
    pd.testing.assert_frame_equal(merged.drop(columns="seconds"), whole.drop(columns="seconds"))


def test_a_shard_answers_only_for_its_own_failures(lab, inline_cli):
    for number, status in [(1, 0), (2, 1), (3, 0)]:
        inline_cli("run", write_grid(lab_grid("faulty")), "--shard", f"{number}/3", status=status)
