"""Chooses the reader for a user's file or folder."""

import zipfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from dabench.errors import InputError, within
from dabench.userdata.images import ImageShape, read_folder
from dabench.userdata.table import Reading, Table, check_size, from_arrow, from_frame, read_delimited

OTHER_FORMATS = {".xlsx", ".xls", ".ods", ".json", ".jsonl", ".npy", ".pkl", ".pickle", ".zip", ".gz", ".mat", ".h5"}


def read_table(given: Any, role: str, reading: Reading, expected: Collection[str], shape: ImageShape) -> Table:
    """`given` is a path or a DataFrame. `expected` are names that tell a header from the rows above it."""
    if not isinstance(given, Path):
        with within(f"the {role}"):
            return from_frame(role, given, reading)
    with within(str(given)):
        suffix = given.suffix.lower()
        if given.is_dir():
            return read_folder(given, shape)
        if not given.exists():
            raise InputError("there is no such file or folder")
        if suffix in OTHER_FORMATS:
            raise InputError(f"{suffix} files are not read. Save it as CSV, Parquet or NPZ")
        check_size(given.stat().st_size)
        if suffix == ".npz":
            return _read_npz(given, reading)
        if suffix in (".parquet", ".pq"):
            return _read_parquet(given, reading)
        return read_delimited(given, reading, expected)


def _read_parquet(path: Path, reading: Reading) -> Table:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        check_size(8 * file.metadata.num_rows * file.metadata.num_columns)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]  # from pandas
        arrays = {name: file.read([name]).column(0) for name in names}
    return from_arrow(path.name, arrays, reading)


def _read_npz(path: Path, reading: Reading) -> Table:
    if not zipfile.is_zipfile(path):
        raise InputError("it is not an NPZ file, or it is cut short")
    with np.load(path, allow_pickle=False) as file:
        check_size(sum(member.file_size for member in file.zip.infolist()))
        found = {name.lower(): name for name in file.files}
        if "x" not in found:
            raise InputError(f"it needs an array x, and may have y, but has: {', '.join(file.files)}")
        try:
            x, y = file[found["x"]], file[found["y"]] if "y" in found else None
        except ValueError as error:
            raise InputError(f"{error}. Save x as numbers, and y as numbers or with .astype(str)") from None
    if x.dtype.kind not in "biuf" or not 1 <= x.ndim <= 4 or not x.size:
        raise InputError(f"x must be a table or images of numbers, not {x.dtype} of shape {x.shape}")
    if y is not None and y.shape not in ((len(x),), (len(x), 1)):
        raise InputError(f"y must hold one label for each of the {len(x):,} rows of x, not the shape {y.shape}")
    labels = None if y is None else pa.array(y.ravel().astype(str) if y.dtype.kind == "S" else _native(y.ravel()))
    if x.ndim > 2:
        return Table(path.name, len(x), {}, {}, labels, images=_channels_first(x))
    x = _native(x.reshape(len(x), -1))
    columns = {f"x{number:0{len(str(x.shape[1] - 1))}}": pa.array(column) for number, column in enumerate(x.T)}
    return replace(from_arrow(path.name, columns, reading), labels=labels, is_positional=True)


def _native(array: np.ndarray) -> np.ndarray:
    """As Arrow takes it."""
    return array.astype(np.float32 if array.dtype == np.float16 else array.dtype.newbyteorder("="), copy=False)


def _channels_first(x: np.ndarray) -> np.ndarray:
    if x.dtype.kind == "f" and not np.isfinite(x).all():
        raise InputError("the images hold missing or infinite values")
    if x.ndim == 3:
        x = x[:, None]
    elif x.shape[3] <= 4 < x.shape[1]:
        x = x.transpose(0, 3, 1, 2)
    return np.ascontiguousarray(x, np.uint8 if x.dtype == np.uint8 else np.float32)
