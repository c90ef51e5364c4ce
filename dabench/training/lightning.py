"""The one place that imports Lightning."""

import logging

from dabench.training.vision import import_torchvision

import_torchvision()

from pytorch_lightning import LightningModule, Trainer  # noqa: E402
from pytorch_lightning.loggers import CSVLogger, TensorBoardLogger  # noqa: E402
from pytorch_lightning.plugins import LayerSync  # noqa: E402
from pytorch_lightning.plugins.environments import LightningEnvironment  # type: ignore[attr-defined]  # noqa: E402
from pytorch_lightning.strategies import DDPStrategy  # noqa: E402
from pytorch_lightning.utilities import rank_zero_only  # noqa: E402

__all__ = [
    "CSVLogger",
    "DDPStrategy",
    "LayerSync",
    "LightningEnvironment",
    "LightningModule",
    "TensorBoardLogger",
    "Trainer",
    "rank_zero_only",
]

logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)  # its adverts and device banners
