from dabench import Dataset, DistillationTask, Param

from ..digit_collections import Name, digit_collection

STUDENT = {"backbone": "mlp-256", "steps": 6000, "batch_size": 128, "momentum": 0.9, "weight_decay": 0.1}
SHIFTS_ONLY = {"degrees": 0, "scale": 0, "shear": 0}


class DigitCompression(Dataset):
    """A large perceptron that saw shifted digits teaches a smaller one that does not (Hinton et al. 2015)."""

    digits: Name = Param("mnist")

    def build(self) -> DistillationTask:
        train, test, origin = digit_collection(self.digits)
        teacher = STUDENT | SHIFTS_ONLY | {"name": "augmented", "backbone": "mlp-512"}
        return DistillationTask(train, test, teacher_defaults=teacher, recipe_defaults=STUDENT, data_origin=origin)
