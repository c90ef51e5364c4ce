import numpy as np

from dabench import Context, InputError, Student, Teaching, count_parameters


class TeacherItself(Student):
    """The teacher, scored on its own view of the test rows."""

    reads = ()

    def fit(self, teaching: Teaching, context: Context) -> None:
        if teaching.teacher is None:
            raise InputError("this reference needs the privileged input teacher_inputs")
        self.teacher = teaching.teacher
        self.parameter_count = sum(map(count_parameters, self.teacher.networks))

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.teacher.predict(x)
