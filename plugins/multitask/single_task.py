from collections.abc import Sequence

import numpy as np

from dabench import Context, Lesson, MultitaskLearner, count_parameters, train_network


class SingleTask(MultitaskLearner):
    """The recipe's network for each subtask by itself, each with the recipe's steps."""

    def fit(self, lessons: Sequence[Lesson], context: Context) -> None:
        self.networks = [train_network(lesson.data, lesson.classes, None, context) for lesson in lessons]
        self.parameter_count = sum(map(count_parameters, self.networks))

    def predict(self, subtask: int, x: np.ndarray) -> np.ndarray:
        return self.networks[subtask].predict(x)
