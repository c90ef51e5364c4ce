from dabench import Dataset, InputError, Param, TransferTask, split_off, titled

from ..office_caltech import TEST_FRACTION, Name
from ..office_caltech_photos import photos

RECIPE = {"steps": 600, "batch_size": 16, "lr": 5e-3, "momentum": 0.9, "weight_decay": 0.1}


class PhotoTransfer(Dataset):
    source: Name | None = Param(None)
    target: Name = Param("caltech")
    size: int = Param(112, ge=16, le=1024)

    def task_name(self, dataset: str) -> str:
        name = f"{self.source}->{self.target}" if self.source else self.target
        return titled(name, {key: value for key, value in self.overrides.items() if key == "size"})

    def build(self) -> TransferTask:
        if self.source == self.target:
            raise InputError("the source and the target must be different domains")
        (target, *source), origin = photos(filter(None, (self.target, self.source)), self.size)
        train, test = split_off(target, round(TEST_FRACTION * len(target)))
        return TransferTask(train, test, next(iter(source), None), recipe_defaults=RECIPE, data_origin=origin)
