"""What a method returns is checked before it is scored."""

from collections.abc import Callable

import numpy as np

from dabench.errors import DivergedError


def checked_predictions(predict: Callable[[np.ndarray], np.ndarray], x: np.ndarray, classes: int | None) -> np.ndarray:
    rows = x.shape[0]
    expected = (rows, classes) if classes else (rows,)
    # A copy, because the test rows serve the worker's later runs too.
    predicted = predict(x.copy()) if rows else np.empty(expected)
    meaning = "a probability for each row and class" if classes else "one value a row"
    return checked(np.asarray(predicted, dtype=np.float32 if classes else np.float64), expected, meaning)


def checked(output: np.ndarray, shape: tuple[int, ...], meaning: str, member: str = "predict") -> np.ndarray:
    if output.shape != shape:
        raise ValueError(f"{member}() must return {meaning}, the shape {shape}, not {output.shape}")
    if not np.isfinite(output).all():
        raise DivergedError(f"what {member}() returned is not finite")
    return output
