"""A run's training curves, through one of Lightning's loggers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dabench.training.lightning import CSVLogger, TensorBoardLogger


@contextmanager
def logging_to(kind: str, folder: Path) -> Iterator[Callable[[Mapping[str, float], int], None]]:
    """Each attempt at the run gets its own `version_N` in the folder."""
    logger = CSVLogger(folder, "", flush_logs_every_n_steps=1) if kind == "csv" else TensorBoardLogger(folder, "")
    is_used = False

    def log(values: Mapping[str, float], step: int) -> None:
        nonlocal is_used
        is_used = True
        logger.log_metrics(dict(values), step)

    try:
        yield log
    finally:
        if is_used:
            logger.finalize("success")
