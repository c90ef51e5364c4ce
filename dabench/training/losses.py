"""Measures of a classifier's confidence on unlabelled rows."""

from torch import Tensor


def entropy(logits: Tensor) -> Tensor:
    """-sum_k p_k log p_k for each row, where p = softmax(logits)."""
    log_p = logits.float().log_softmax(dim=-1)
    return -(log_p.exp() * log_p).sum(dim=-1)


def certainty(logits: Tensor) -> Tensor:
    """1 + exp(-entropy) for each row, scaled to the mean 1. It is a weight, so it has no gradient."""
    weights = 1 + (-entropy(logits.detach())).exp()
    return weights / weights.mean()
