"""Computes some of a published board's runs again."""

import json
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dabench.board.build import BORROWED
from dabench.board.lines import BoardLine, RunLine
from dabench.engines import create_engine
from dabench.engines.base import Engine
from dabench.engines.options import EngineOptions
from dabench.errors import InputError, within
from dabench.grid import GridFile, listed, read_grid
from dabench.loose.session import with_plugins
from dabench.planner import plan
from dabench.progress import GridProgress
from dabench.published.against import difference
from dabench.published.reading import PublishedRow
from dabench.registry import Registry
from dabench.resolver import Resolver
from dabench.rows import RowKey
from dabench.runs import Record, Run
from dabench.store import Store

TOLERANCE = 0.01


@dataclass(frozen=True)
class RerunLine:
    task: str
    recipe: str
    method: str
    seed: int
    metric: str
    published: float
    rerun: float | None
    reason: str
    """Why it failed, if it did."""

    def is_within(self, tolerance: float) -> bool:
        """Relative to the score, if that is above 1."""
        return self.rerun is not None and abs(self.rerun - self.published) <= tolerance * max(1, abs(self.published))

    def __str__(self) -> str:
        outcome = f"failed: {self.reason}" if self.rerun is None else f"gives {self.rerun:.6g}"
        run = f"{self.method!r} on {self.task!r} ({self.recipe}), seed {self.seed}"
        return f"{run}: {self.metric} is {self.published:.6g}, and the rerun {outcome}"


def rerun_sample(
    folder: Path,
    published: Mapping[RowKey, PublishedRow],
    directions: Mapping[Any, Mapping[str, bool | None]],
    count: int,
    plugins: Any,
    jobs: int | None,
    devices: str,
) -> list[RerunLine]:
    """The draw is not seeded, so that a board's author cannot know it. Only metrics that are ranked are compared."""
    scores: dict[tuple[RowKey, int, str], list[RunLine]] = defaultdict(list)
    for key, row in published.items():
        for line in row.runs if BORROWED not in row.lines[0].note else ():
            if line.value is not None and directions[key.table].get(line.metric) is not None:
                scores[key, line.seed, line.params].append(line)
    drawn = sorted(random.SystemRandom().sample(list(scores), min(count, len(scores))))
    engine = create_engine("local", EngineOptions(jobs, devices, caches_stages=False))
    with closing(engine), with_plugins(listed(plugins), engine) as registry, within(str(folder)):
        file = read_grid(folder, registry)
        runs = [
            _planned(file, published[key].lines[0], key, seed, params, registry, engine) for key, seed, params in drawn
        ]
        records = _executed(list({run.id: run for run in runs}.values()), engine)
    return [line for each, run in zip(drawn, runs, strict=True) for line in _compared(scores[each], records[run.id])]


def _planned(
    file: GridFile, line: BoardLine, key: RowKey, seed: int, params: str, registry: Registry, engine: Engine
) -> Run:
    """Only its own task is built, and only its own method need be installed."""
    resolver = Resolver(key.track, registry, engine)
    for grid in (grid for grid in file.grids if grid.track == key.track and seed in grid.seeds):
        methods = [entry for entry in grid.methods if (entry.label or entry.name) == key.method]
        tasks = [task for task in grid.tasks if methods and task.name == key.dataset]
        if not (tasks := [task for task in tasks if resolver.dataset(task, file.folder).name == key.task]):
            continue
        narrow = grid.model_copy(update={"tasks": tasks[:1], "methods": methods, "seeds": [seed]})
        files = [file.model_copy(update={"grids": [narrow]})]
        planned = plan(files, file.folder, registry, engine, allows_bf16=line.precision == "bf16", is_dry=True)
        for row in (row for row in planned.manifest.rows if row.key == key):
            if row.data != line.data:
                raise InputError(difference(row, line))
            if cause := difference(row, line):
                print(f"Rerunning {key}, although {cause}", file=sys.stderr)
            for run in planned.runs:
                if run.id in row.run_ids and run.method.params == json.loads(params):
                    return run
    raise InputError(f"its grid.yaml does not lead to the run of {key} with seed {seed} and the params {params}")


def _executed(runs: list[Run], engine: Engine) -> dict[str, Record]:
    records = {}
    with tempfile.TemporaryDirectory() as unused, GridProgress(runs, 0, [], False) as progress:
        for record in engine.execute(runs, Store(Path(unused)), progress.advance):
            progress.finish(record)
            records[record.id] = record
    return records


def _compared(lines: list[RunLine], record: Record) -> Iterator[RerunLine]:
    """Without the metrics that the board computes from others."""
    for line in [line for line in lines if line.metric in record.scores] or lines[:1]:
        found, reason = record.scores.get(line.metric), record.reason or "it has no such score"
        assert line.value is not None
        yield RerunLine(
            line.task, line.recipe, line.method, line.seed, line.metric, line.value, found, reason * (found is None)
        )
