from torch import Tensor
from torch.nn import functional as F

from dabench import Distiller, Param


class Generalized(Distiller):
    """Cross-entropy with the soft labels softmax(teacher / T). The student is not softened (Lopez-Paz et al. 2016)."""

    imitation = 1.0
    temperature: float = Param(1.0, search=(1.0, 2.0, 5.0, 10.0), gt=0)

    def imitation_loss(self, student: Tensor, teacher: Tensor, labels: Tensor) -> Tensor:
        return F.cross_entropy(student, (teacher / self.temperature).softmax(dim=1))
