"""What in a resolved grid belongs to its author's machine: paths, and data that may be private."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dabench.registry import Registry

Grids = list[dict[str, Any]]


def as_seen_from(board: Path, grids: Grids, results: Path) -> Grids:
    """Their paths lead from `results`. Of one outside the folder above all boards, only the file's name stays."""
    board = board.resolve()

    def moved(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [moved(key, item) for item in value]
        if isinstance(value, dict):
            return {name: moved(name, item) for name, item in value.items()}
        if not _is_path(key, value, results):
            return value
        path = (results / value).resolve()
        return Path(os.path.relpath(path, board)).as_posix() if path.is_relative_to(board.parent.parent) else path.name

    return [
        {key: moved(key, value) if key in ("plugins", "tasks") else value for key, value in grid.items()}
        for grid in grids
    ]


def private_datasets(grids: Grids, results: Path) -> set[str]:
    """Those of which a task reads a path or a plugin's dataset, if only as its base."""
    built_in = [claim.spec.name for claim in Registry().claims("dataset") if claim.is_built_in]

    def is_private(key: str, value: Any) -> bool:
        return _is_path(key, value, results) or (key == "dataset" and value not in built_in)

    tasks = (task for grid in grids for task in grid["tasks"])
    return {task["dataset"] for task in tasks if any(is_private(*setting) for setting in _settings("", task))}


def _settings(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list | dict):
        for name, item in value.items() if isinstance(value, dict) else ((key, item) for item in value):
            yield from _settings(name, item)
    else:
        yield key, value


def _is_path(key: str, value: Any, results: Path) -> bool:
    if key == "dataset" or not (value and isinstance(value, str)):
        return False
    return value.startswith("../") or os.path.exists(results / value)  # noqa: PTH110 (Path's raises on long text)
