import sys
from pathlib import Path

import numpy as np

from dabench import AdaptationTask, Domain, InputError, Param, cached_arrays, digest, row_groups

from .wrapper import Wrapper

PHOTO_SIDE = 224


class Features(Wrapper):
    """Another dataset's images as the features of a frozen pretrained backbone, so that methods for tables apply."""

    backbone: str = Param()
    """Its name in timm."""
    side: int | None = Param(None, ge=16, le=1024)

    @classmethod
    def example(cls, folder: Path) -> dict[str, str | int]:
        return {"base": "font-digits", "backbone": "resnet18.a1_in1k", "side": 16}

    def build(self) -> AdaptationTask:
        images = self.base_task(size=self.side or PHOTO_SIDE)
        if "images" not in images.traits:
            raise InputError("the base must be a task of images")
        sources, target, test = map(self._of, images.sources), self._of(images.target), images.test
        task = AdaptationTask(
            list(sources),
            target,
            None if test is None else self._of(test),
            regression=images.regression,
            transductive=images.transductive,
            true_weights=images.true_weights,
            metric=images.metrics[0],
            data_origin=images.data_origin,
        )
        # Their last bits differ between processors, which must not make them other data.
        task.fingerprint = digest(images.fingerprint, self.backbone, self.side)
        return task

    def _of(self, domain: Domain) -> Domain:
        features = cached_arrays(extract, domain.unlabelled(), self.backbone, self.side)["x"]
        return Domain(domain.name, features, domain.y)


def extract(domain: Domain, model: str, side: int | None) -> dict[str, np.ndarray]:
    """Once for each distinct image, so that repeated ones stay equal."""
    import torch

    from dabench import features_by

    from ..backbones.pretrained import Pretrained

    print(f"Extracting the features of {len(domain):,} images of {domain.name} with {model}", file=sys.stderr)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    distinct, places = np.unique(row_groups(domain.x)[0], return_inverse=True)
    return {"x": features_by(Pretrained(domain.x.shape[1:], model, side), domain.take(distinct), device)[places]}
