import numpy as np

from dabench import Context, Domain, OnlineLearner, Param


class Frozen(OnlineLearner):
    """The recipe's model, fitted to the start of the stream and never again."""

    rows_at_once = 10_000

    def fit(self, start: Domain, classes: int, context: Context) -> None:
        self.model = context.recipe.fit(start, classes, None, context)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.model(x)

    def update(self, x: np.ndarray, labels: np.ndarray) -> None: ...


class SlidingWindow(OnlineLearner):
    """The recipe's model, fitted anew to the latest rows."""

    window: int = Param(200, search=(50, 200, 1000), ge=2)
    every: int = Param(20, ge=1)
    """Rows between two fits."""

    @property
    def rows_at_once(self) -> int:
        return self.every

    def fit(self, start: Domain, classes: int, context: Context) -> None:
        self.x, self.labels, self.classes, self.context = start.x[:0], start.labels[:0], classes, context
        self.update(start.x, start.labels)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.model(x)

    def update(self, x: np.ndarray, labels: np.ndarray) -> None:
        self.x, self.labels = (np.concatenate(each)[-self.window :] for each in ((self.x, x), (self.labels, labels)))
        uncached = np.ones(len(self.x))  # with weights, a network is not kept for other runs
        self.model = self.context.recipe.fit(
            Domain("window", self.x, self.labels), self.classes, uncached, self.context
        )
