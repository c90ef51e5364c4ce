from torch import Tensor

from dabench import Distiller


class LogitMatching(Distiller):
    """Regression on the teacher's logits, |z_s - z_t|^2 / 2 (Ba and Caruana 2014).

    It is divided by the number of classes, which for centred logits makes it Hinton's loss at a high temperature.
    """

    imitation = 1.0

    def imitation_loss(self, student: Tensor, teacher: Tensor, labels: Tensor) -> Tensor:
        return (student - teacher).square().mean() / 2
