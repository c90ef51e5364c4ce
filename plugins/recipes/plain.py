from collections.abc import Mapping
from typing import Any

from dabench import NeuralRecipe

# docs/results.md says how these were tuned.
FOR_IMAGES = {
    "backbone": "convnet",
    "steps": 2500,
    "lr": 1e-2,
    "momentum": 0.5,
    "weight_decay": 0.3,
    "label_smoothing": 0.1,
}
FOR_TABLES = {"backbone": "mlp", "steps": 500, "lr": 1e-2, "momentum": 0.5, "precision": "fp32"}


class Plain(NeuralRecipe):
    """No augmentation, as in the published digit tables."""

    @classmethod
    def defaults_for(cls, task_traits: frozenset[str]) -> Mapping[str, Any]:
        return FOR_IMAGES if "images" in task_traits else FOR_TABLES
