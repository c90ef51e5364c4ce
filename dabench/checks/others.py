"""What must hold for datasets and criteria."""

import math
from collections.abc import Iterator

from dabench.checks.bench import Bench
from dabench.checks.findings import FailedError, Finding, attempt
from dabench.context import seed_global_generators
from dabench.hookspecs import Spec
from dabench.planner import unmet_needs
from dabench.registry import Registry
from dabench.source import load
from dabench.tracks.base import Dataset, Task

MEND = "Mend that line, or what the message names."


def check_dataset(spec: Spec, dataset: Dataset, registry: Registry) -> Iterator[Finding]:
    tracks = [load(each.target)[0] for each in registry.usable("track") if spec.track in (None, each.name)]
    built: list[Task] = []

    def builds() -> None:
        seed_global_generators(len(built))
        built.append(task := dataset.build())
        if not (track := next((track for track in tracks if isinstance(task, track.task_type)), None)):
            wanted = " or ".join(track.task_type.__name__ for track in tracks)
            raise FailedError(f"build() returned {type(task).__name__}", f"Return {wanted}, made of `Domain`s.")
        track().check(task, [0])

    def is_repeatable() -> None:
        seed_global_generators(len(built))
        if dataset.build().fingerprint != built[0].fingerprint:
            raise FailedError(
                "building it again gave other data",
                "Draw from `np.random.default_rng(0)` or another fixed seed, and sort lists of files. The track makes"
                " each seed's splits.",
            )

    yield (first := attempt(spec.name, "builds a usable task", "", builds, MEND))
    if not first.problem:
        yield attempt(spec.name, "builds the same data every time", "", is_repeatable, MEND)


def check_criterion(spec: Spec, bench: Bench) -> Iterator[Finding]:
    """On the baseline's predictions."""
    for sample in (each for each in bench.samples() if not unmet_needs([spec], each.track.traits(each.task), {})):
        arrays, context = bench.run(sample, sample.task)[1].arrays, bench.context(sample, sample.task)
        evidence = [next(sample.track.evidence(sample.task, [arrays], context))[0] for _ in range(2)]

        def scores(evidence: list[object] = evidence) -> None:
            values = []
            for each in evidence:
                seed_global_generators(0)
                values.append(float(load(spec.target)[0]().score(each)))
            if not math.isfinite(values[0]):
                raise FailedError(f"the score is {values[0]}", "Guard logarithms and divisions against 0.")
            if values[0] != values[1]:
                raise FailedError("the same evidence got another score", "Draw random numbers with a fixed seed.")

        yield attempt(spec.name, "gives a finite, repeatable score", sample.name, scores, MEND)
