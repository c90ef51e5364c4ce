from dabench import Dataset, InputError, Param, TransferTask

from ..digit_collections import Name, digit_collection
from ..digit_pair import joined_origins

# Contrastive losses need many rivals in a batch.
RECIPE = {"steps": 2000, "batch_size": 128, "lr": 5e-3, "momentum": 0.9, "weight_decay": 0.1}


class DigitTransfer(Dataset):
    source: Name | None = Param(None)
    target: Name = Param("mnist")

    def task_name(self, dataset: str) -> str:
        return f"{self.source}->{self.target}" if self.source else self.target

    def build(self) -> TransferTask:
        if self.source == self.target:
            raise InputError("the source and the target must be different domains")
        train, test, origin = digit_collection(self.target)
        source = digit_collection(self.source, train.x.shape[-1]) if self.source else None
        origin = joined_origins(source.origin if source else "", origin)
        return TransferTask(train, test, source.train if source else None, recipe_defaults=RECIPE, data_origin=origin)
