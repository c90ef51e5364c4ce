from collections.abc import Iterator

from torch import nn

from dabench import Param, Stage, Update, count_parameters, output_size

from .hinton import Hinton


class FitNet(Hinton):
    """First the student's lower half learns to predict a hint, then all of it is distilled (Romero et al. 2015).

    The regressor is linear and not a convolution, so that the two networks may see inputs of different shapes. The
    weight of the teacher's term is not annealed.
    """

    reads = ("logits", "hints")
    supports_ddp = True

    hint_steps: float = Param(0.5, ge=0, le=10)
    """As a fraction of the recipe's steps."""
    lr: float = Param(0.3, gt=0)
    """Of the second stage, as a fraction of the recipe's. At the full rate it would undo the first."""

    def build(self) -> None:
        lower, shape = self.network.lower_half(), tuple(self.batches.x.shape[1:])
        self.learns_hints = self.hint_steps > 0 and count_parameters(lower) > 0
        self.guided = nn.Sequential(lower, nn.Linear(output_size(lower, shape), self.taught["hints"].shape[1]))

    def stages(self) -> Iterator[Stage]:
        if self.learns_hints:
            yield Stage(self.learn_hints, {self.guided: 1.0}, steps=self.hint_steps)
        yield Stage(self.distil, {self.network: self.lr})

    def learn_hints(self, step: int) -> Iterator[Update]:
        rows = self.batches.rows(step)
        yield Update((self.guided(self.batches.inputs(rows)) - self.taught["hints"][rows]).square().mean() / 2)
