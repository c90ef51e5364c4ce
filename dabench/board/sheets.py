"""The pictures that runs keep in their records, as files beside the board."""

import io
from typing import NamedTuple

import numpy as np

from dabench.files import write_atomically
from dabench.names import slug
from dabench.rows import RowKey
from dabench.store import Store

FOLDER = "sheets"


class Sheet(NamedTuple):
    row: RowKey
    seed: int
    run_id: str

    @property
    def path(self) -> str:
        """Within the output folder. The id keeps it apart from other runs' files, and from the user's own."""
        name = slug(f"{self.row.task} {self.row.recipe} {self.row.method} seed{self.seed}")
        return f"{FOLDER}/{name}-{self.run_id}.png"

    @property
    def caption(self) -> str:
        return f"Images by {self.row.method}, seed {self.seed}."


def as_png(pixels: np.ndarray, colours: int | None = None) -> bytes:
    from PIL import Image  # most boards have no sheet

    image = Image.fromarray(pixels)
    (image.quantize(colours, Image.Quantize.FASTOCTREE) if colours else image).save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


def write_sheet(store: Store, sheet: Sheet) -> None:
    if not (path := store.folder / sheet.path).exists() and (record := store.record(sheet.run_id)):
        write_atomically(path, as_png(record.array("sheet")))
