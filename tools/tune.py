"""Runs a grid and prints its scores on the target's or the track's validation split, for choosing defaults.

    python tools/tune.py GRID OUT

It shows no test score, and refuses the seeds below 100, which boards use.
"""

import sys
from math import nan
from statistics import fmean

from dabench.api import prepare
from dabench.engines.local import LocalEngine
from dabench.engines.options import EngineOptions

FIRST_TUNING_SEED = 100


def main(grid: str, out: str) -> None:
    with prepare([grid], out, LocalEngine(EngineOptions())) as (job,):
        if any(run.seed < FIRST_TUNING_SEED for run in job.plan.runs):
            sys.exit(f"tune on seeds {FIRST_TUNING_SEED} and up")
        job.execute(quiet=True)
    for row in job.plan.manifest.rows:
        for params, ids in zip(row.candidates, zip(*row.runs.values(), strict=True), strict=False):
            records = [record for run_id in ids if (record := job.store.record(run_id))]
            scores = [record.criteria.get("oracle", record.criteria.get(row.criterion, nan)) for record in records]
            searched = {name: value for name, value in params.items() if any(value != c[name] for c in row.candidates)}
            seconds = fmean(record.seconds for record in records)
            print(
                f"{row.key.task} {row.key.recipe} {row.key.method} {searched or ''}: {fmean(scores):.4f}"
                f" ({' '.join(f'{score:.3f}' for score in scores)}) {seconds:.1f} s",
                *{record.reason for record in records},
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
