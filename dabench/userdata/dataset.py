"""A user's own files as a task of the adaptation track."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np

from dabench.data.domain import Domain
from dabench.errors import InputError
from dabench.params import Param, titled
from dabench.tracks.adaptation.task import AdaptationTask
from dabench.tracks.base import Dataset
from dabench.userdata.options import FileOptions, Name


class Files(FileOptions, Dataset):
    """Tables, arrays or folders of images. Rows without a label are left out."""

    source: Name | list[Name] = Param("others")
    target: Name = Param()
    """Paths or, with `file`, values of its column `domain`."""
    name: str | None = Param(None, min_length=1, max_length=200)
    """The task's name on the board."""

    @classmethod
    def example(cls, folder: Path) -> dict[str, Any]:
        rows = (f"{'ab'[row % 2]},{row * 7 % 31},{row % 3}\n" for row in range(100))
        (folder / "both.csv").write_text("site,size,class\n" + "".join(rows))
        return {"file": folder / "both.csv", "domain": "site", "target": "b", "label": "class"}

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        if self.source == [] or (self.source == "others" and not self.file):
            raise InputError("the param 'source' is required")

    def with_paths(self, move: Callable[[Path], Path]) -> Self:
        if self.file:
            return super().with_paths(move)
        sources, target = ([str(move(Path(each))) for each in self.listed(side)] for side in (self.source, self.target))
        return type(self)(**self.params | {"source": sources if sources[1:] else sources[0], "target": target[0]})

    def task_name(self, dataset: str) -> str:
        names = [*self.listed(self.source), str(self.target)]
        if not self.file:
            paths = list(map(Path, names))
            is_plain = len({path.stem for path in paths}) == len(paths)
            names = [path.stem if is_plain else f"{path.parent.name}/{path.name}" for path in paths]
        options = {key: value for key, value in self.overrides.items() if key not in ("source", "target")}
        return self.name or titled(f"{'+'.join(names[:-1])}->{names[-1]}", options)

    def build(self) -> AdaptationTask:
        from dabench.userdata.loading import load

        data = load(self.listed(self.source), str(self.target), self)
        labels, encoding = data.labels, data.encoding
        if np.isnan(labels.target).all():
            cause = labels.target_notes[0] if labels.target_notes else f"{data.names[-1]} has no labels"
            raise InputError(f"{cause}. A board is scored on the target's labels; `dabench compare` needs none")
        y, ends, domains = np.concatenate([labels.source, labels.target]), np.cumsum(data.sizes), []
        for name, start, end in zip(data.names, ends - data.sizes, ends, strict=True):
            rows = start + np.flatnonzero(~np.isnan(y[start:end]))
            own = y[rows] if labels.classes is None else np.array(labels.classes)[y[rows].astype(int)]
            domains.append(Domain(name, encoding.x[rows], own, columns=encoding.columns))
        unlabelled = int(np.isnan(labels.target).sum())
        notes = [*labels.notes, *[f"Left out: {unlabelled:,} target rows without a label"] * bool(unlabelled)]
        return AdaptationTask(
            domains[:-1],
            domains[-1],
            regression=labels.classes is None,
            metric=self.metric,
            fill_gaps=encoding.x.ndim == 2 and bool(np.isnan(encoding.x).any()),
            data_origin=". ".join([*notes, *labels.target_notes, *encoding.notes]),
        )
