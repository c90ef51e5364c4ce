"""A folder of images: one subfolder a class or, without labels, the images themselves."""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from PIL import Image

from dabench.data.images import ImageFiles, decode_image
from dabench.errors import InputError, within
from dabench.userdata.table import Table, check_size

SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
DEFAULT_SIDE = 32
# Larger images stay in their files, and are read batch by batch.
MAX_HELD_SIDE = 64


class ImageShape(NamedTuple):
    """What is None is taken from the folder."""

    channels: int | None = None
    size: tuple[int, int] | None = None
    """Height and width."""


def read_folder(folder: Path, shape: ImageShape) -> Table:
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.suffix.lower() in SUFFIXES)
    files = [path for path in found if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    if not files:
        raise InputError(f"the folder holds no images ({', '.join(sorted(SUFFIXES))})")
    depths = {len(path.parts) for path in files}
    if depths not in ({1}, {2}):
        odd = next((path for path in files if len(path.parts) > 2), None) or min(
            files, key=lambda path: len(path.parts)
        )
        raise InputError(f"images must all lie in one subfolder a class, or all in the folder itself, unlike {odd}")
    height, width = shape.size or _own_size(folder / files[0])
    if height > MAX_HELD_SIDE:
        pixels: Any = ImageFiles.of([folder / path for path in files], height)
    else:
        check_size(3 * height * width * len(files))
        pixels = np.stack([decode_image(folder / path, (height, width), shape.channels or 3) for path in files])
        if shape.channels is None and (pixels == pixels[:, :1]).all():
            pixels = pixels[:, :1]
    # By content, because the order of the files gives their labels away.
    contents = getattr(pixels, "digests", pixels)
    order = sorted(range(len(files)), key=lambda row: hashlib.sha256(contents[row].tobytes()).digest())
    labels = pa.array([files[row].parts[0] for row in order]) if depths == {2} else None
    names = [files[row].as_posix() for row in order]
    return Table(folder.resolve().name, len(files), {}, {}, labels, images=pixels[order], files=names)


def _own_size(path: Path) -> tuple[int, int]:
    with within(path.name), Image.open(path) as image:
        return (image.height, image.width) if max(image.size) <= DEFAULT_SIDE else (DEFAULT_SIDE, DEFAULT_SIDE)
