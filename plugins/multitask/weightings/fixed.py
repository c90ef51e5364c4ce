from pathlib import Path

from pydantic import NonNegativeFloat
from torch import Tensor

from dabench import LossWeighting, Param


class Fixed(LossWeighting):
    weights: dict[str, NonNegativeFloat] = Param()
    """By the subtask's name. One that is not named has the weight 1."""

    @classmethod
    def example(cls, folder: Path) -> dict[str, dict[str, float]]:
        return {"weights": {"first": 2.0}}

    @property
    def extra_needs(self) -> list[str]:
        return [f"the subtask {name}" for name in self.weights]

    def total(self, losses: Tensor) -> Tensor:
        return (losses.new_tensor([self.weights.get(each.data.name, 1.0) for each in self.lessons]) * losses).sum()
