import numpy as np

from dabench import GradientWeighting, Param

TINY = 1e-12
SMALLEST_WEIGHT = 1e-3


class GradNorm(GradientWeighting):
    """Descends on sum_t |w_t |g_t| - mean(w |g|) r_t^alpha| in the weights w, which sum to T (Chen et al. 2018).

    r_t is the share of its first loss that a subtask still has, over the mean share. The norms are over all shared
    weights, where the paper takes the last shared layer, and a subtask's own layers get its unweighted gradient.
    """

    alpha: float = Param(1.5, ge=0)
    lr: float = Param(0.01, gt=0)
    """Of the weights. Their gradient is taken in units of the mean norm, so the losses' scale does not matter."""

    def build(self) -> None:
        self.weights = np.ones(len(self.lessons))
        self.first_losses: np.ndarray | None = None

    def coefficients(self, gram: np.ndarray, losses: np.ndarray) -> np.ndarray:
        if self.first_losses is None:
            self.first_losses = losses
        current, norms = self.weights, np.sqrt(gram.diagonal())
        remaining = (losses + TINY) / (self.first_losses + TINY)
        targets = np.mean(current * norms) * (remaining / remaining.mean()) ** self.alpha
        slopes = np.sign(current * norms - targets) * norms / (norms.mean() + TINY)
        moved = np.maximum(current - self.lr * slopes, SMALLEST_WEIGHT)
        self.weights = moved / moved.mean()
        return current
