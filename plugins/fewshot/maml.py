from typing import Any

from dabench import Param

from .inner_loop import GradientLearner

# The first-order gradient is near the true one only if each inner step is small.
FIRST_ORDER_DEFAULTS = {"inner_lr": 0.1, "inner_steps": 3, "steps": 0.4}


class MAML(GradientLearner):
    """Descends on L_query(theta - alpha grad L_support(theta)), through the inner steps (Finn et al. 2017).

    The paper's BatchNorm is `transductive`.
    """

    steps = 0.6
    first_order: bool = Param(False)
    transductive: bool = Param(False)

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        if self.first_order:
            super().__init__(**FIRST_ORDER_DEFAULTS | given)
