import numpy as np

from dabench import Context, Student, Teaching, count_parameters, train_network


class StudentOnly(Student):
    """The recipe's network, trained on the labels alone."""

    reads = ()

    def fit(self, teaching: Teaching, context: Context) -> None:
        self.network = train_network(teaching.data, teaching.classes, None, context)
        self.parameter_count = count_parameters(self.network)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.network.predict(x)
