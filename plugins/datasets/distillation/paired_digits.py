import numpy as np

from dabench import Dataset, DistillationTask, Domain, InputError, Param

from ..digit_collections import Name, digit_collection
from ..digit_pair import joined_origins

SHORT = {"steps": 1000}


class PairedDigits(Dataset):
    """Each digit in two modalities, as in MNIST-SVHN (Shi et al. 2019). The teacher sees both, as two channels."""

    student: Name = Param("svhn")
    other: Name = Param("mnist")
    rows: int | None = Param(None, ge=20)

    def build(self) -> DistillationTask:
        if self.student == self.other:
            raise InputError("the two modalities must be different collections")
        train, test, origin = digit_collection(self.student)
        other = digit_collection(self.other, side=train.x.shape[-1])
        return DistillationTask(
            train,
            test,
            (with_partners(train, other.train), with_partners(test, other.test)),
            rows=self.rows,
            teacher_defaults=SHORT,
            recipe_defaults=SHORT,
            data_origin=joined_origins(origin, other.origin),
        )


def with_partners(digits: Domain, others: Domain) -> np.ndarray:
    """Each image beside one of `others` that shows the same digit."""
    rng, partners = np.random.default_rng(0), np.empty(len(digits), int)
    for digit in range(10):
        own = digits.labels == digit
        partners[own] = np.resize(rng.permutation(np.flatnonzero(others.labels == digit)), own.sum())
    return np.concatenate([digits.x, others.x[partners]], axis=1)
