"""The base class of methods that add a loss on source and target features."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Literal

from torch import Tensor

from dabench.params import Param
from dabench.tracks.adaptation.staged import Encoded, StagedAdapter
from dabench.training.distributed import whole_batch
from dabench.training.stage import Stage, Update


class DeepAdapter(StagedAdapter):
    """Minimises the task loss on the source plus `adaptation_loss`, with one optimiser for all of its layers."""

    batch_norm: Literal["joint", "separate"] = Param("joint")  # an untrained network has no statistics to freeze

    @abstractmethod
    def adaptation_loss(self, source: Encoded, target: Encoded) -> Tensor: ...

    @property
    def supports_ddp(self) -> bool:
        return (type(self).stages, type(self).joint_update) == (DeepAdapter.stages, DeepAdapter.joint_update)

    def stages(self) -> Iterable[Stage]:
        return [Stage(self.joint_update, {self: 1.0})]

    def joint_update(self, step: int) -> Iterator[Update]:
        batch = self.batch(step)
        source, target = self.encode(batch.source, batch.target)
        task_loss = self.task_loss(source.outputs, batch.labels)
        # Under DDP too it gets all rows, because such a loss is seldom a mean over them.
        source = Encoded(*map(whole_batch, (source.features, source.outputs, batch.labels)))
        target = Encoded(*map(whole_batch, (target.features, target.outputs)))
        yield Update(task_loss + self.adaptation_loss(source, target))
