from dabench import Dataset, DistillationTask, Param, titled

from ..digit_collections import Name, digit_collection, resized

SHRINKING = 4
STUDENT = {"backbone": "mlp", "steps": 500}
# The paper's teacher is a perceptron too, which here is worse than a properly trained student.
TEACHER = {"backbone": "convnet", "steps": 500}


class LowResolutionDigits(Dataset):
    """The student sees each digit at a quarter of the teacher's side, and both get few (Lopez-Paz et al. 2016)."""

    digits: Name = Param("mnist")
    rows: int = Param(300, ge=20)

    def task_name(self, dataset: str) -> str:
        return titled(dataset, self.overrides | {"rows": self.rows})

    def build(self) -> DistillationTask:
        train, test, origin = digit_collection(self.digits)
        small_train, small_test = (resized(part, part.x.shape[-1] // SHRINKING) for part in (train, test))
        return DistillationTask(
            small_train,
            small_test,
            (train.x, test.x),
            rows=self.rows,
            teacher_defaults=TEACHER,
            recipe_defaults=STUDENT,
            data_origin=origin,
        )
