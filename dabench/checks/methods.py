"""What must hold for every method, on any track."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from dabench.checks.bench import Bench
from dabench.checks.findings import FailedError, Finding, attempt
from dabench.checks.sample import Sample
from dabench.checks.spy import Call
from dabench.errors import DivergedError
from dabench.tracks.base import Task

ODD_BATCH = 7
# Some methods rightly leave a model alone that has learnt nothing yet.
LONGER = 80
MEND = "Mend that line. With `dabench run GRID --debug` a debugger can follow it."
RESTRICT = " If it is not meant for such data, say what it `needs`: images or tables, classification, a network."


def check_method(name: str, bench: Bench) -> Iterator[Finding]:
    for sample in bench.samples():
        checks = _Checks(bench, sample)
        yield (first := attempt(name, "runs", sample.name, checks.runs, MEND + RESTRICT))
        for title, test, fix in checks.further() if not first.problem else ():
            yield attempt(name, title, sample.name, test, fix)


class _Checks:
    def __init__(self, bench: Bench, sample: Sample) -> None:
        self.bench, self.sample = bench, sample

    def further(self) -> Iterator[tuple[str, Callable[[], None], str]]:
        sample, is_reference = self.sample, bool(self.bench.method.spec.privileged)
        few = "Allow for one row, fewer rows than a batch or than a number of neighbours, and a class without rows."
        yield "outputs are finite and well shaped", self.outputs_are_probabilities, MEND
        yield "inputs are not changed", self.inputs_are_unchanged, MEND
        yield "the same seed gives the same result", self.is_repeatable, MEND
        yield "tiny and odd batches work", self.takes_small_batches, few
        if not self._is_repeatable or is_reference:  # the rest would only find that again, or does not apply
            return
        if sample.relabelled:
            yield "hidden labels change nothing", self.ignores_hidden_labels, MEND
        if sample.other and self._adapts is not None:
            yield f"{sample.other_is} matters", self.uses_the_other_data, MEND
            if self._adapts and hasattr(self.bench.method_class, sample.own_loss):
                yield "its own loss matters", self.own_loss_is_active, MEND

    def runs(self) -> None:
        try:
            self.spy, _ = self.bench.run(self.sample, self.sample.task)
        except DivergedError as error:
            fix = "Guard logarithms, roots and divisions against 0, and prefer log_softmax to the log of a softmax."
            raise FailedError(str(error), fix) from None
        except ValueError as error:
            if " must return " not in str(error):
                raise
            raise FailedError(
                str(error), "Return that, as a NumPy array. `problem.classes` is None for regression."
            ) from None

    def outputs_are_probabilities(self) -> None:
        for member, _, output in self.spy.predictions:
            if (
                member != "features"
                and output.ndim > 1
                and not (output.min() >= 0 and np.allclose(output.sum(axis=-1), 1, atol=1e-3))
            ):
                row = output.reshape(-1, output.shape[-1])[np.abs(output.sum(axis=-1).ravel() - 1).argmax()]
                raise FailedError(
                    f"{member}() returned {row.round(2)}, which are no probabilities",
                    "Apply a softmax to logits, or divide each row by its sum. Criteria read them as probabilities.",
                )

    def inputs_are_unchanged(self) -> None:
        if changed := self.spy.changed_inputs():
            raise FailedError(
                f"it wrote into what was given to {changed[0]}",
                "Work on a copy: `x = x - mean`, and not `x -= mean`. torch.from_numpy shares its array's memory.",
            )

    def is_repeatable(self) -> None:
        if not self._is_repeatable:
            raise FailedError(
                "a second run predicted otherwise",
                "Draw random numbers from `context.rng(purpose)`, `self.rng` or torch, give estimators a"
                " `random_state`, and keep nothing on the class or the module between runs.",
            )

    def takes_small_batches(self) -> None:
        call = self._largest_call
        for rows in (slice(1), slice(1, 4))[: len(call.output)]:
            alone, together = self.spy.ask(call, rows), call.output[rows]
            if alone.shape != together.shape:
                raise FailedError(
                    f"for {len(together)} row(s), {call.member}() gave the shape {alone.shape}, not {together.shape}",
                    "Keep the first axis for a single row: give `squeeze` the axis to remove.",
                )
            if not np.allclose(alone, together, atol=2e-3):
                raise FailedError(
                    f"what {call.member}() says of a row depends on the rows beside it, or on chance",
                    "Learn all statistics in `fit`, and switch dropout and BatchNorm to `eval()` for predicting."
                    " Test rows must stay unseen.",
                )
        self.bench.run(self.sample, self.sample.tiny, batch_size=ODD_BATCH)

    def ignores_hidden_labels(self) -> None:
        if not self._same_on(self.sample.relabelled):
            raise FailedError(
                "shuffling labels that it is not given changed its predictions",
                "Learn only from what `fit` receives. A reference that needs more must declare it as `privileged`.",
            )

    def uses_the_other_data(self) -> None:
        what = self.sample.other_is
        if self._never_changes(self.sample.other) != self._adapts:
            return
        if not self._adapts:
            raise FailedError(
                f"it should ignore {what}, but its predictions changed with it",
                "Keep those rows out of its statistics, BatchNorm's too, or remove `adapts = False`.",
            )
        raise FailedError(
            f"replacing {what} changed no prediction",
            f"{self.sample.how_to_use_it} If it is meant to ignore {what}, set `adapts = False` on the class.",
        )

    def own_loss_is_active(self) -> None:
        owner, member = self.bench.method_class, self.sample.own_loss
        silenced = type(owner)(owner.__name__, (owner,), {member: lambda *given: 0 * getattr(owner, member)(*given)})
        if self._never_changes(self.sample.task, silenced):
            raise FailedError(
                f"multiplying {member}() by 0 changed no prediction, so no gradient of it reaches the network",
                "Look for `.detach()`, `.item()`, `torch.tensor(...)`, NumPy or a weight of 0 on its way.",
            )

    @property
    def _adapts(self) -> bool | None:
        is_baseline = self.bench.method.spec.name == self.bench.resolver.track.baseline
        return getattr(self.bench.method_class, "adapts", self.sample.baseline_uses_it or not is_baseline)

    @cached_property
    def _is_repeatable(self) -> bool:
        return self._same_on(self.sample.task)

    @cached_property
    def _largest_call(self) -> Call:
        """With the answer that it gives once all is learnt."""
        calls = [call for call in self.spy.predictions if call.member == self.sample.answers]
        call = max(calls or self.spy.predictions, key=lambda call: len(call.output))
        return call._replace(output=self.spy.ask(call))

    def _same_on(self, task: Task | None, method_class: Any = None) -> bool:
        """Whether, after learning from that task, it answers as before."""
        return np.array_equal(self._answer(task, method_class), self._largest_call.output)

    def _never_changes(self, task: Task | None, method_class: Any = None) -> bool:
        """Nor with longer training."""
        return self._same_on(task, method_class) and np.array_equal(
            self._answer(self.sample.task, None, steps=LONGER), self._answer(task, method_class, steps=LONGER)
        )

    def _answer(self, task: Task | None, method_class: Any, **options: Any) -> np.ndarray:
        spy, _ = self.bench.run(self.sample, task or self.sample.task, method_class, **options)
        return spy.ask(self._largest_call)
