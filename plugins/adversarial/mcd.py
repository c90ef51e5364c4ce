from collections.abc import Iterator

from torch import Tensor, nn

from dabench import Param, Stage, StagedAdapter, Update, warmup


class MCD(StagedAdapter):
    """Maximum classifier discrepancy (Saito et al. 2018).

    Two heads learn the source and disagree on the target as much as they can. The backbone learns the source and
    makes them agree. The paper's step A is folded into its steps B and C, and C is taken once, so that one pass
    through the backbone serves a step. Its discrepancy is warmed up. The first head predicts.
    """

    supports_ddp = True

    weight: float = Param(0.25, search=(0.1, 0.25, 0.5), ge=0)
    """Of the discrepancy, for the backbone."""
    head_weight: float = Param(0.15, ge=0)
    """Of the discrepancy, for the heads."""

    def build(self) -> None:
        self.heads = nn.ModuleList([self.network.head, nn.Linear(self.feature_size, self.output_size)])

    def stages(self) -> Iterator[Stage]:
        yield Stage(self.play, {self.heads: 1.0, self.network.backbone: 1.0})

    def play(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        source, target = (rows.features for rows in self.encode(batch.source, batch.target))

        def loss(source: Tensor, target: Tensor, weight: float) -> Tensor:
            task_loss = sum(self.task_loss(head(source), batch.labels) for head in self.heads)
            return task_loss + weight * discrepancy(*(head(target) for head in self.heads))

        yield Update(loss(source.detach(), target.detach(), -self.head_weight), self.heads)
        yield Update(loss(source, target, self.weight * warmup(self.progress)), self.network.backbone)


def discrepancy(first: Tensor, second: Tensor) -> Tensor:
    """E sum_k |p_1k - p_2k|. The paper divides by the number of classes; without that, one weight suits any number."""
    return (first.softmax(dim=1) - second.softmax(dim=1)).abs().sum(dim=1).mean()
