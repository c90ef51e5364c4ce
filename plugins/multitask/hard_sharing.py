from collections.abc import Mapping

from torch import Tensor

from dabench import SharedNetwork


class HardSharing(SharedNetwork):
    """One encoder, and a head for each subtask (Caruana 1997)."""

    def features(self, x: Tensor, rows: Mapping[int, slice]) -> list[Tensor]:
        shared = self.backbone(x)
        return [shared[span] for span in rows.values()]
