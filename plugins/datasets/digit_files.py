"""Decoders for the publishers' digit files. All give 28x28 grey bytes and the labels 0 to 9."""

import gzip
from pathlib import Path

import numpy as np

from dabench import RawData

from .images import grey_squares

SIDE = 28
Part = tuple[np.ndarray, np.ndarray]


def decode(raw: RawData) -> dict[str, np.ndarray]:
    if raw.name == "mnist":
        train, test = (
            read_idx(raw[f"{part}-images-idx3-ubyte.gz"], raw[f"{part}-labels-idx1-ubyte.gz"])
            for part in ("train", "t10k")
        )
    elif raw.name == "usps":
        train, test = read_usps(raw["usps.bz2"]), read_usps(raw["usps.t.bz2"])
    else:
        train, test = read_svhn(raw["train_32x32.mat"]), read_svhn(raw["test_32x32.mat"])
    return {"train_x": train[0], "train_y": train[1], "test_x": test[0], "test_y": test[1]}


def read_idx(images: Path, labels: Path) -> Part:
    x = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16)
    y = np.frombuffer(gzip.decompress(labels.read_bytes()), np.uint8, offset=8)
    return x.reshape(len(y), 1, SIDE, SIDE), y


def read_usps(path: Path) -> Part:
    """Values run from -1 to 1, and labels from 1 to 10. The 16x16 images are resized, not padded."""
    from sklearn.datasets import load_svmlight_file  # slow to import, and needed only once

    x, y = load_svmlight_file(str(path), n_features=256, zero_based=False)
    images = np.rint((x.toarray() + 1) * 127.5).astype(np.uint8).reshape(-1, 16, 16)
    return grey_squares(images, SIDE), (y - 1).astype(np.uint8)


def read_svhn(path: Path) -> Part:
    """`X` is 32 x 32 x 3 x rows, and the label 10 means 0."""
    from scipy.io import loadmat

    content = loadmat(path)
    return grey_squares(np.moveaxis(content["X"], 3, 0), SIDE), (content["y"].ravel() % 10).astype(np.uint8)
