"""Image files as rows that are decoded only when they are needed, so that a folder may be larger than memory."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from dabench.errors import InputError, within

MAX_DECODED_BYTES = 4_000_000_000
READERS = 4


def decode_image(path: Path, size: tuple[int, int], channels: int) -> np.ndarray:
    """Channels x height x width bytes, for `size` as height and width."""
    from PIL import Image, ImageOps  # most commands read no image

    with within(f"{path.parent.name}/{path.name}"), Image.open(path) as file:
        file.draft(None, (2 * max(size),) * 2)  # a JPEG then decodes at a fraction of its size
        image = ImageOps.exif_transpose(file)
        if image.mode.startswith("I"):  # converting would clip 16 bits to 8
            image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("L" if channels == 1 else "RGB").resize(size[::-1], Image.Resampling.BILINEAR)
        return np.atleast_3d(np.asarray(image)).transpose(2, 0, 1)


@dataclass(frozen=True, eq=False)
class ImageFiles:
    """Stands for rows x 3 x side x side bytes. Indexing it chooses rows, and `np.asarray` decodes them."""

    paths: np.ndarray
    digests: np.ndarray
    """Of each file's content, as rows x 16 bytes."""
    side: int

    ndim, dtype = 4, np.dtype(np.uint8)

    @classmethod
    def of(cls, paths: Sequence[Path], side: int) -> Self:
        with ThreadPoolExecutor(READERS) as readers:
            digests = b"".join(readers.map(_checked_digest, paths))
        return cls(
            np.array([path.absolute() for path in paths]), np.frombuffer(digests, np.uint8).reshape(-1, 16), side
        )

    @classmethod
    def joined(cls, parts: Sequence[Any]) -> Self:
        if len({each.side if isinstance(each, cls) else None for each in parts}) > 1:
            raise InputError("images that are read from files as they are needed cannot join others")
        paths, digests = (np.concatenate([getattr(each, name) for each in parts]) for name in ("paths", "digests"))
        return cls(paths, digests, parts[0].side)

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self), 3, self.side, self.side

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, int | np.integer):
            return decode_image(self.paths[rows], (self.side, self.side), 3)
        return replace(self, paths=self.paths[rows], digests=self.digests[rows])

    def copy(self) -> Self:
        return self

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if (size := len(self) * 3 * self.side**2) > MAX_DECODED_BYTES:
            raise InputError(
                f"{len(self):,} images of {self.side} pixels would take {size / 1e9:.1f} GB at once. Choose a network,"
                " which reads them batch by batch, or extract their features"
            )
        images = np.empty(self.shape, np.uint8)
        with ThreadPoolExecutor(READERS) as readers:
            for row, image in enumerate(readers.map(self.__getitem__, range(len(self)))):
                images[row] = image
        return images.astype(dtype or np.uint8, copy=False)


def thumbnails(x: Any, side: int = 32) -> np.ndarray:
    """Image files at no more than this side. Anything else stays as it is."""
    return np.asarray(replace(x, side=min(side, x.side))) if isinstance(x, ImageFiles) else x


def _checked_digest(path: Path) -> bytes:
    """A file that is no image is found now, and not in mid-run."""
    from PIL import Image

    with within(f"{path.parent.name}/{path.name}"), path.open("rb") as file:
        Image.open(file)
        file.seek(0)
        return hashlib.file_digest(file, "sha256").digest()[:16]
