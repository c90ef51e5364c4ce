import os
import re
from pathlib import Path

import pytest

import dabench
from dabench.caches import usage

GRID = {"recipe": {"name": "plain", "steps": 5}, "seeds": 2, "tasks": "font-digits", "methods": "source-only"}


def entries():
    return {line.kind: line.entries for line in usage()}


def test_caches_are_listed_and_cleaned_but_not_downloads_or_other_files(inline_cli, monkeypatch):
    monkeypatch.setenv("DABENCH_CACHE", "cache")
    dabench.run(GRID, "out")
    for name in ("cache/raw/usps/usps.bz2", "cache/arrays/my notes.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(bytes(300_000))
    assert re.search(r"stages +2 +\d\.\d.*raw +1 +0\.3", inline_cli("cache", "list").stdout, re.DOTALL)

    os.utime(next(Path("cache/stages").glob("*/")), (0, 0))
    inline_cli("cache", "clean", "--older-than", "7")
    assert entries()["stages"] == 1
    inline_cli("cache", "clean")
    assert {kind for kind, count in entries().items() if count} == {"raw"}
    inline_cli("cache", "clean", "RAW")
    assert [path.name for path in Path("cache").rglob("*.*")] == ["my notes.txt"]
    assert dabench.run(GRID, "out", dry_run=True).cached.sum() == 2
    with pytest.raises(dabench.InputError, match="Did you mean 'stages'"):
        usage(["stage"])
