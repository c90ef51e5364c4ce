from pathlib import PurePosixPath
from zipfile import ZipFile

import numpy as np
from PIL import Image

from dabench import Domain, RawData, cached_arrays, fetch

from ..images import grey_squares
from .new_classes import Characters, NewClasses

SIDE = 28
# The split of Vinyals et al. 2016: the first 1,200 characters are for training, and of those five alphabets validate.
TRAINING_CHARACTERS = 1200
VALIDATION_ALPHABETS = ("Armenian", "Bengali", "Early_Aramaic", "Hebrew", "Mkhedruli_(Georgian)")


class Omniglot(NewClasses):
    """Twenty drawings of each character, light on dark. Each quarter turn of a character is a class of its own."""

    def characters(self) -> Characters:
        raw = fetch("omniglot")
        arrays = cached_arrays(decode, raw)
        train, validation, test = (Domain("omniglot", arrays[f"{part} x"], arrays[f"{part} y"]) for part in range(3))
        return Characters(train, validation, test, raw.origin(rows=(len(train) + len(validation) + len(test)) // 4))


def decode(raw: RawData) -> dict[str, np.ndarray]:
    images, characters = [], []
    for file in ("images_background.zip", "images_evaluation.zip"):
        with ZipFile(raw[file]) as archive:
            for name in sorted(name for name in archive.namelist() if name.endswith(".png")):
                images.append(255 - np.asarray(Image.open(archive.open(name)).convert("L")))
                characters.append("/".join(PurePosixPath(name).parts[-3:-1]))
    x, y = grey_squares(images, SIDE), np.array(characters)
    is_test = np.isin(y, list(dict.fromkeys(characters))[TRAINING_CHARACTERS:])
    validates = np.isin(np.char.partition(y, "/")[:, 0], VALIDATION_ALPHABETS)
    turned = np.stack([np.rot90(x, turns, axes=(2, 3)) for turns in range(4)])
    classes = np.unique([np.char.add(y, f" {90 * turns}") for turns in range(4)], return_inverse=True)[1].reshape(4, -1)
    arrays: dict[str, np.ndarray] = {}
    for part, rows in enumerate((~is_test & ~validates, ~is_test & validates, is_test)):
        arrays |= {f"{part} x": np.concatenate(turned[:, rows]), f"{part} y": classes[:, rows].ravel()}
    return arrays
