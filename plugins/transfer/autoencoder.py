import math

from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Context, Param, Pretrainer, mlp

MAX_SIDE = 32


class Autoencoder(Pretrainer):
    """A perceptron learns to restore each standardised input from its features (Hinton and Salakhutdinov 2006).

    A photo is restored at 32 pixels a side.
    """

    supports_ddp = True

    hidden: int = Param(256, ge=1)

    def build(self, context: Context) -> None:
        channels, *sides = self.batches.x.shape[1:]
        sides = [min(side, MAX_SIDE) for side in sides]
        self.reduce = nn.AdaptiveAvgPool2d((sides[0], sides[1])) if sides else nn.Identity()
        self.decoder = mlp(self.encoder.feature_size, channels * math.prod(sides), (self.hidden,))

    def pretraining_loss(self, step: int) -> Tensor:
        x = self.encoder.preprocess(self.batches.inputs(self.batches.rows(step)))
        return F.mse_loss(self.decoder(self.encoder.backbone(x)).float(), self.reduce(x).flatten(1))
