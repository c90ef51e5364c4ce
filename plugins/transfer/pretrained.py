from pathlib import Path

from dabench import Context, Encoder, EncoderRepresentation, Param, Pretraining, neural_recipe

from ..backbones.pretrained import Pretrained as Backbone
from ..backbones.pretrained import locate


class Pretrained(EncoderRepresentation):
    """A backbone that others have trained, by its name in timm. It learns nothing from the task's own data."""

    adapts = None  # only the range of images that are not bytes comes from the data

    backbone: str = Param("resnet18.a1_in1k")
    side: int | None = Param(None, ge=16, le=1024)
    lr: float = Param(1e-4, gt=0)
    """The backbone's, in fine-tuning."""

    @classmethod
    def example(cls, folder: Path) -> dict[str, int]:
        return {"side": 16}

    @property
    def extra_needs(self) -> tuple[str, ...]:
        locate(self.backbone)  # before any run, and not by each worker
        return ()

    def fit(self, data: Pretraining, context: Context) -> None:
        backbone = Backbone(data.target.x.shape[1:], self.backbone, self.side)
        backbone.lr_share = self.lr / neural_recipe(context).lr
        self.encoder = Encoder(data.target, context, backbone).to(context.device)
