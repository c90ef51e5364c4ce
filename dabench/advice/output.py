"""Writes a comparison's files."""

import json
from pathlib import Path
from typing import Any

from dabench import __version__
from dabench.advice.estimates import Estimate
from dabench.advice.result import Comparison
from dabench.board.csvfile import table_text, to_csv
from dabench.files import check_ownership, write_atomically
from dabench.userdata.movement import Movement

SUMMARY = "dabench-comparison.json"
FILES = ("predictions.csv", "weights.csv", "methods.csv", "columns.csv", "report.txt")


def check_folder(folder: Path) -> None:
    summary = folder / SUMMARY
    check_ownership(folder, FILES, json.loads(summary.read_bytes())["files"] if summary.is_file() else ())


def write_comparison(result: Comparison) -> None:
    source_files, target_files = result.data.files
    predictions = {"prediction": result.predictions, "probability": result.probabilities}
    texts = {
        "predictions.csv": _rows(predictions, target_files),
        "weights.csv": None if result.weights is None else _rows({"weight": result.weights}, source_files),
        "methods.csv": to_csv(Estimate, result.estimates),
        "columns.csv": to_csv(Movement, result.data.encoding.movements),
        "report.txt": f"{result}\n",
    }
    summary = {
        "version": __version__,
        "task": "regression" if result.data.labels.classes is None else "classification",
        "metric": result.metric,
        "shift": result.shift.kind,
        "auc": result.shift.separation.auc,
        "left_out": result.data.encoding.left_out,
        "recommended": {"method": result.best.method, "recipe": result.best.recipe},
        "used": {"method": result.used.method, "recipe": result.used.recipe},
        "target_score": result.target_score,
        "files": [name for name, text in texts.items() if text is not None],
    }
    check_folder(result.folder)
    for name in texts:  # so that a crash leaves nothing of an earlier comparison beside this one
        (result.folder / name).unlink(missing_ok=True)
    write_atomically(result.folder / SUMMARY, json.dumps(summary, indent=1, ensure_ascii=False))
    for name, text in texts.items():
        if text is not None:
            write_atomically(result.folder / name, text)


def _rows(arrays: dict[str, Any], files: Any) -> str:
    """Images are listed by file."""
    columns = {name: array.tolist() for name, array in arrays.items() if array is not None}
    rows = ([None if cell != cell else cell for cell in row] for row in zip(*columns.values(), strict=True))
    if not files:
        return table_text(list(columns), rows)
    return table_text(["file", *columns], sorted([file, *row] for file, row in zip(files, rows, strict=True)))
