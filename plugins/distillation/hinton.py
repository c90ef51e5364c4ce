from torch import Tensor
from torch.nn import functional as F

from dabench import Distiller, Param


def divergence(student: Tensor, teacher: Tensor) -> Tensor:
    """The mean KL(softmax(teacher) || softmax(student))."""
    return F.kl_div(student.log_softmax(dim=1), teacher.log_softmax(dim=1), reduction="batchmean", log_target=True)


class Hinton(Distiller):
    """Both networks are softened, and T^2 keeps the gradient's size (Hinton et al. 2015)."""

    temperature: float = Param(2.0, search=(1.0, 2.0, 4.0), gt=0)

    def imitation_loss(self, student: Tensor, teacher: Tensor, labels: Tensor) -> Tensor:
        return self.temperature**2 * divergence(student / self.temperature, teacher / self.temperature)
