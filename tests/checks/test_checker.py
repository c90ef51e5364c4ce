"""Each check catches the fault that it is for, and only that check does."""

from pathlib import Path

import numpy as np
import pytest
import torch

import dabench
from dabench import AdaptationTask, Adapter, CheckError, Criterion, Dataset, DeepAdapter, Domain, InputError, Param
from dabench.checks.checker import findings, first_failures


class Sound(Adapter):
    needs = ("tables", "classification")
    amount: float = Param(1.0)

    def fit(self, problem, context):
        self.model = context.recipe.fit(problem.source, problem.classes, None, context)
        self.gap = self.amount * self.measure(problem.source.x, problem.target.x)

    def measure(self, source, target):
        return target.mean(axis=0) - source.mean(axis=0)

    def predict(self, x):
        return self.model(x - self.gap)


class Unseeded(Sound):
    def measure(self, source, target):
        return super().measure(source, target) + np.random.default_rng().normal()


class WritesInFit(Sound):
    def measure(self, source, target):
        gap = super().measure(source, target)
        torch.from_numpy(target).sub_(1)
        return gap


class WritesInPredict(Sound):
    def predict(self, x):
        x -= self.gap
        return self.model(x)


class Logits(Sound):
    def predict(self, x):
        return np.log(super().predict(x))


class Labels(Sound):
    def predict(self, x):
        return super().predict(x).argmax(axis=1)


class NotFinite(Sound):
    def predict(self, x):
        return super().predict(x) * np.nan


class Squeezes(Sound):
    def predict(self, x):
        return super().predict(x).squeeze()


class UsesTheTestRows(Sound):
    def predict(self, x):
        return super().predict(x - x.mean(axis=0))


class NeedsTenRows(Sound):
    def measure(self, source, target):
        return super().measure(source, target) + 0 * target[9]


class IgnoresTheTarget(Sound):
    def measure(self, source, target):
        return 0


class MeansToIgnoreIt(IgnoresTheTarget):
    adapts = False


class ClaimsToIgnoreIt(Sound):
    adapts = False


class Peeks(Sound):
    def measure(self, source, target):
        import inspect

        task = next(each.frame.f_locals["task"] for each in inspect.stack(0) if each.function == "evaluate")
        return super().measure(source, target) + np.sin(task.target.y @ np.arange(len(task.target)))


class Detached(DeepAdapter):
    needs = ("tables", "classification")

    def adaptation_loss(self, source, target):
        return (source.features.mean() - target.features.mean()).square().detach()


class Drifts(Dataset):
    def build(self):
        return AdaptationTask(*(Domain(name, np.random.rand(50, 2), np.arange(50) % 2) for name in "ab"))


class NoTask(Dataset):
    def build(self):
        return np.zeros(3)


class Unsure(Criterion):
    def score(self, evidence):
        return np.nan


@pytest.mark.filterwarnings("ignore:The given NumPy array is not writable")
@pytest.mark.parametrize(
    ("plugin", "check", "advice"),
    [
        (Unseeded, "the same seed gives the same result", "context.rng"),
        (WritesInFit, "inputs are not changed", "fit(): target.x"),
        (WritesInPredict, "inputs are not changed", "x = x - mean"),
        (Logits, "outputs are finite and well shaped", "softmax"),
        (Labels, "runs", "a probability for each row and class"),
        (NotFinite, "runs", "Guard logarithms"),
        (Squeezes, "tiny and odd batches work", "give `squeeze` the axis"),
        (UsesTheTestRows, "tiny and odd batches work", "Learn all statistics in `fit`"),
        (NeedsTenRows, "tiny and odd batches work", "0 * target[9]"),
        (IgnoresTheTarget, "the target matters", "adapts = False"),
        (ClaimsToIgnoreIt, "the target matters", "remove `adapts = False`"),
        (Peeks, "hidden labels change nothing", "privileged"),
        (Detached, "its own loss matters", ".detach()"),
        (Drifts, "builds the same data every time", "default_rng(0)"),
        (NoTask, "builds a usable task", "Return AdaptationTask or"),
        (Unsure, "gives a finite, repeatable score", "the score is nan"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_fault_is_found_and_its_fix_is_told(plugin, check, advice):
    (failure,) = first_failures(findings(plugin, {}, ()))
    assert failure.check == check
    assert advice in str(failure)


@pytest.mark.parametrize("plugin", [Sound, MeansToIgnoreIt])
def test_a_sound_method_passes_every_check(plugin):
    found = findings(plugin, {}, ())
    assert len(found) == 8
    assert not first_failures(found)


def test_params_replace_the_defaults_and_a_failure_is_an_assertion():
    with pytest.raises(AssertionError, match=r"sound: the target matters on .*\n  Fix: ") as raised:
        dabench.check(Sound, {"amount": 0})
    assert raised.type is CheckError


def test_the_command_checks_a_file(cli):
    text = Path(__file__).read_text()
    Path("mine.py").write_text(
        "from dabench import Adapter, Param\n" + text[text.index("class Sound") :].split("\n\n\n")[0]
    )
    assert "FAILED" not in cli("check", "mine.py").stdout
    output = cli("check", "sound", "--plugin", "mine.py", "--param", "amount=0", status=1).stdout
    assert "  FAILED  the target matters, on classification of tables\n" in output


def test_a_plugin_that_does_not_load_fails_and_an_unknown_one_is_bad_input(lab):
    with pytest.raises(CheckError, match=r"licence server is down \(unimportable.py, line 1"):
        dabench.check("unimportable")
    with pytest.raises(InputError, match="pip install -e FOLDER"):
        dabench.check("never-installed")
