from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from dabench import Context, NeuralRecipe, Param


class FineTuned(NeuralRecipe):
    """Fine-tunes a pretrained backbone, which learns more slowly than the layers that are new."""

    backbone: str = Param()
    """Its name in timm."""
    side: int | None = Param(None, ge=16, le=1024)
    steps, batch_size, lr, momentum, weight_decay = 300, 32, 1e-2, 0.9, 0.05
    backbone_lr: float = Param(1e-4, ge=0)

    @classmethod
    def example(cls, folder: Path) -> dict[str, Any]:
        return {"backbone": "resnet18.a1_in1k", "side": 16, "steps": 2, "batch_size": 8}

    @classmethod
    def for_task(cls, traits: frozenset[str], suggested: Mapping[str, Any], given: Mapping[str, Any]) -> Self:
        """What a task suggests is meant for a network that starts from nothing."""
        return cls(**given)

    def parts(self) -> Mapping[str, str]:
        return {}

    def check(self, task_traits: frozenset[str]) -> None:
        from ..backbones.pretrained import locate

        locate(self.backbone)

    def make_backbone(self, input_shape: tuple[int, ...], context: Context) -> Any:
        from ..backbones.pretrained import Pretrained

        backbone = Pretrained(input_shape, self.backbone, self.side)
        backbone.lr_share = self.backbone_lr / self.lr
        return backbone
