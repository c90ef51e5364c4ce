from typing import Literal

import numpy as np
from scipy.optimize import nnls

from dabench import GradientWeighting, Param


def min_norm_point(gram: np.ndarray) -> np.ndarray:
    """argmin c' gram c over the simplex, exactly.

    With gram = A'A, the u >= 0 that minimises |A u|^2 + (sum u - 1)^2 is a multiple of it.
    """
    values, vectors = np.linalg.eigh(gram / (gram.diagonal().max() or 1))
    root = np.sqrt(values.clip(0))[:, None] * vectors.T
    multiple, _ = nnls(np.vstack([root, np.ones(len(gram))]), np.append(np.zeros(len(gram)), 1))
    return multiple / multiple.sum()


class MGDA(GradientWeighting):
    """The shortest vector in the convex hull of the gradients, which harms no subtask (Sener and Koltun 2018).

    The gradients are those of the shared weights, not the paper's upper bound, so it works with any architecture.
    """

    normalise: Literal["none", "length"] = Param("none")
    """With `length`, the hull is that of unit vectors, so that a subtask with a small gradient cannot stall all."""

    def coefficients(self, gram: np.ndarray, losses: np.ndarray) -> np.ndarray:
        if self.normalise == "none":
            return min_norm_point(gram)
        lengths = np.sqrt(gram.diagonal()).clip(1e-12)
        coefficients = min_norm_point(gram / np.outer(lengths, lengths)) / lengths
        return coefficients / coefficients.sum()
