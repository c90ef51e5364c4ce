"""Reads a user's source and target into rows of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dabench.data.tables import stack
from dabench.errors import InputError, within
from dabench.names import match_name
from dabench.userdata.delimited import column_key
from dabench.userdata.encoding import Encoding, encode
from dabench.userdata.formats import read_table
from dabench.userdata.images import ImageShape
from dabench.userdata.labels import Labels, read_labels
from dabench.userdata.options import FileOptions
from dabench.userdata.table import Reading, Table, text_keys

OTHERS = "others"


@dataclass(frozen=True)
class UserData:
    names: list[str]
    """Of the sources, and then of the target."""
    sizes: list[int]
    encoding: Encoding
    labels: Labels
    files: tuple[Sequence[str], Sequence[str]]
    """The file of each source row and of each target row, for folders of images."""

    @property
    def source(self) -> np.ndarray:
        """With the rows that have no label."""
        return self.encoding.x[: -self.sizes[-1]]

    @property
    def target(self) -> np.ndarray:
        return self.encoding.x[-self.sizes[-1] :]


def load(sources: Sequence[Any], target: Any, options: FileOptions) -> UserData:
    """Each is a path or a DataFrame or, with the option `file`, a value of its `domain` column."""
    reading = Reading(
        label=options.label and column_key(options.label),
        ignored=_keys(options.ignore),
        as_text=_keys(options.categorical) | _keys(options.domain or []),
        missing=None if options.missing is None else options.listed(options.missing),
        decimal=options.decimal,
    )
    tables = (
        _from_one_file(sources, target, options, reading)
        if options.file
        else _from_files(sources, target, options, reading)
    )
    for table in tables[:-1]:
        _check_labelled(table, options.label)
    known = {key: name for table in tables for key, name in table.names.items()}
    for option in ("ignore", "keep", "categorical"):
        with within(f"the option `{option}`"):
            for name in options.listed(getattr(options, option)):
                _column(name, known)
    labels = read_labels(tables[:-1], tables[-1], reading, options.regression)
    if any(table.images is not None for table in tables):
        images = _stacked_images(tables)
        notes = [f"Images are read at {images.shape[3]} x {images.shape[2]} pixels"] * bool(tables[0].files)
        encoding = Encoding(images, (), [], {}, notes)
    else:
        encoding = encode(tables, labels, reading.as_text, _keys(options.keep) | _keys(options.categorical))
    pa.default_memory_pool().release_unused()
    files = [name for table in tables[:-1] for name in table.files], tables[-1].files
    return UserData([table.name for table in tables], [table.rows for table in tables], encoding, labels, files)


def _from_files(sources: Sequence[Any], target: Any, options: FileOptions, reading: Reading) -> list[Table]:
    given = [each if hasattr(each, "columns") else Path(each).expanduser() for each in (*sources, target)]
    paths = [each.resolve() for each in given if isinstance(each, Path)]
    if len(set(paths)) < len(paths):
        raise InputError(
            "the source and the target are one file. If a column of it says the domain, see the option `file`"
        )
    shape = ImageShape(size=(options.size, options.size) if options.size else None)
    first = read_table(given[0], "source", reading, options.listed(options.label or []), shape)
    _check_labelled(first, options.label)
    if first.images is not None:
        shape = ImageShape(first.images.shape[1], (first.images.shape[2], first.images.shape[3]))
    roles = [*(f"source {number}" for number in range(2, len(given))), "target"]
    names = first.names.values()
    tables = [first, *(read_table(*each, reading, names, shape) for each in zip(given[1:], roles, strict=True))]
    if len({table.name for table in tables}) < len(paths) == len(tables):
        return [
            replace(table, name=f"{path.parent.name}/{path.name}") for table, path in zip(tables, paths, strict=True)
        ]
    return tables


def _from_one_file(sources: Sequence[Any], target: Any, options: FileOptions, reading: Reading) -> list[Table]:
    table = read_table(options.file, "file", reading, [options.label or "", options.domain or ""], ImageShape())
    with within(table.name):
        if (key := _column(options.domain or "", table.names)) not in table.columns:
            raise InputError(f"the column {options.domain!r} cannot say the domain and be the label or ignored")
        column = table.columns.pop(key)
        keys = text_keys(column)
        spelt = {
            value.as_py(): column[pc.index(keys, value).as_py()].as_py() for value in pc.unique(keys.drop_null())[:1000]
        }

        def key_of(name: Any) -> str:
            wanted = text_keys(pa.array([str(name).strip()]))[0].as_py()
            return wanted if wanted in spelt else key_of(match_name(name, spelt.values(), f"{options.domain}"))

        theirs = key_of(target)
        wants_others = list(sources) == [OTHERS] and OTHERS not in spelt
        ours = sorted(spelt.keys() - {theirs}) if wants_others else list(map(key_of, sources))
        if not ours or len({*ours, theirs}) <= len(ours):
            raise InputError("the sources and the target must be different domains")
        if wants_others and (keys.null_count or len(pc.unique(keys)) > len(spelt)):
            raise InputError(f"the column {options.domain!r} has gaps or over {len(spelt):,} values; name the sources")
    return [table.take(spelt[each], pc.indices_nonzero(pc.equal(keys, each)).to_numpy()) for each in (*ours, theirs)]


def _check_labelled(table: Table, label: str | None) -> None:
    if table.labels is not None:
        return
    with within(table.name):
        if table.images is not None or table.is_positional:
            raise InputError("a source needs labels: the array y, or one subfolder a class")
        if label is None:
            raise InputError(f"name the label's column with the option `label`: {', '.join(table.names.values())}")
        _column(label, table.names)


def _stacked_images(tables: Sequence[Table]) -> np.ndarray:
    shapes = {table.name: "a table" if table.images is None else str(table.images.shape[1:]) for table in tables}
    if len(set(shapes.values())) > 1:
        found = " and ".join(f"{name} has {shape}" for name, shape in shapes.items())
        raise InputError(f"all must be images with the same channels, height and width, but {found}")
    return stack(*(table.images for table in tables if table.images is not None))


def _column(name: str, names: dict[str, str]) -> str:
    return column_key(name) if column_key(name) in names else column_key(match_name(name, names.values(), "column"))


def _keys(names: Any) -> set[str]:
    return set(map(column_key, FileOptions.listed(names)))
