import numpy as np

from dabench import Context, Encoder, EncoderRepresentation, Pretraining, Representation, Scaler, thumbnails

SCALING_ROWS = 10_000


class Raw(Representation):
    """The standardised inputs themselves. Photos are reduced to 32 pixels a side."""

    def fit(self, data: Pretraining, context: Context) -> None:
        self.scale = Scaler(thumbnails(data.target.x[:SCALING_ROWS]))

    def features(self, x: np.ndarray) -> np.ndarray:
        return self.scale(thumbnails(x), np.float32)


class RandomNetwork(EncoderRepresentation):
    """The recipe's backbone with its initial weights."""

    is_trained = False
    adapts = None  # only a table's scaling comes from the data

    def fit(self, data: Pretraining, context: Context) -> None:
        self.encoder = Encoder(data.target, context).to(context.device)


class Scratch(RandomNetwork):
    """The recipe's network, trained on the few labels alone."""

    can_be_frozen = False
