import numpy as np

from dabench import GradientWeighting


class PCGrad(GradientWeighting):
    """Each gradient loses, in random order, its component along each other one that it opposes (Yu et al. 2020)."""

    def coefficients(self, gram: np.ndarray, losses: np.ndarray) -> np.ndarray:
        projected = np.eye(len(gram))  # each row is a gradient, as a combination of the original ones
        for own, gradient in enumerate(projected):
            for other in self.rng.permutation(len(gram)):
                if other != own and (overlap := gradient @ gram[other]) < 0:
                    gradient[other] -= overlap / gram[other, other]
        return projected.sum(axis=0)
