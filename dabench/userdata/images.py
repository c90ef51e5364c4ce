"""A folder of images: one subfolder a class or, without labels, the images themselves."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from PIL import Image, ImageOps

from dabench.errors import InputError, within
from dabench.userdata.table import Table, check_size

SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
DEFAULT_SIDE = 32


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
    check_size(3 * height * width * len(files))
    pixels = np.stack([_read(folder, path, (width, height), shape.channels) for path in files])
    if shape.channels is None and (pixels == pixels[:, :1]).all():
        pixels = pixels[:, :1]
    # By content, because the order of the files gives their labels away.
    order = sorted(range(len(files)), key=lambda row: hashlib.sha256(pixels[row].tobytes()).digest())
    labels = pa.array([files[row].parts[0] for row in order]) if depths == {2} else None
    names = [files[row].as_posix() for row in order]
    return Table(folder.resolve().name, len(files), {}, {}, labels, images=pixels[order], files=names)


def _own_size(path: Path) -> tuple[int, int]:
    with within(path.name), Image.open(path) as image:
        return (image.height, image.width) if max(image.size) <= DEFAULT_SIDE else (DEFAULT_SIDE, DEFAULT_SIDE)


def _read(folder: Path, path: Path, size: tuple[int, int], channels: int | None) -> np.ndarray:
    with within(path.as_posix()), Image.open(folder / path) as file:
        file.draft(None, (2 * max(size),) * 2)  # a JPEG then decodes at a fraction of its size
        image = ImageOps.exif_transpose(file)
        if image.mode.startswith("I"):  # converting would clip 16 bits to 8
            image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("L" if channels == 1 else "RGB").resize(size, Image.Resampling.BILINEAR)
        return np.atleast_3d(np.asarray(image)).transpose(2, 0, 1)
