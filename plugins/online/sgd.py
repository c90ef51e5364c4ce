import numpy as np
from scipy.special import softmax

from dabench import Context, Domain, OnlineLearner, Param, flat

# A column that has been constant so far must not explode when it first moves.
LARGEST_SCORE = 5.0


class IncrementalSGD(OnlineLearner):
    """Logistic regression with one gradient step a row, on columns that are standardised by the rows so far.

    Its model is linear whatever the recipe.
    """

    lr: float = Param(0.1, search=(0.01, 0.1, 1.0), gt=0)

    def fit(self, start: Domain, classes: int, context: Context) -> None:
        columns = flat(start.x).shape[1]
        self.count, self.mean, self.squares = 0, np.zeros(columns), np.zeros(columns)
        self.weights, self.bias = np.zeros((columns, classes)), np.zeros(classes)
        self.update(start.x, start.labels)

    def standardised(self, x: np.ndarray) -> np.ndarray:
        return ((x - self.mean) / np.sqrt(self.squares / self.count + 1e-30)).clip(-LARGEST_SCORE, LARGEST_SCORE)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return softmax(self.standardised(flat(x)) @ self.weights + self.bias, axis=1)

    def update(self, x: np.ndarray, labels: np.ndarray) -> None:
        for row, label in zip(flat(x), labels, strict=True):
            self.count, gap = self.count + 1, row - self.mean  # Welford's update
            self.mean += gap / self.count
            self.squares += gap * (row - self.mean)
            z = self.standardised(row)
            error = softmax(z @ self.weights + self.bias) - (np.arange(len(self.bias)) == label)
            self.weights -= self.lr * np.outer(z, error)
            self.bias -= self.lr * error
