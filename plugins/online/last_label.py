import numpy as np

from dabench import Context, Domain, OnlineLearner


class LastLabel(OnlineLearner):
    """Repeats the last label, whatever the inputs."""

    def fit(self, start: Domain, classes: int, context: Context) -> None:
        self.certainties, self.last = np.eye(classes), start.labels[-1]

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.certainties[[self.last] * len(x)]

    def update(self, x: np.ndarray, labels: np.ndarray) -> None:
        self.last = labels[-1]
