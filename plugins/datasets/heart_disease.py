from typing import Literal

import numpy as np

from dabench import AdaptationTask, Domain, Param, RawData, fetch, split_off

from .pair import DomainPair

Name = Literal["cleveland", "hungary", "switzerland", "long-beach"]
FILES = {"cleveland": "cleveland", "hungary": "hungarian", "switzerland": "switzerland", "long-beach": "va"}
# The three measurements after these are mostly missing outside Cleveland.
MEASUREMENTS = 10
CHEST_PAIN, PRESSURE, CHOLESTEROL = 2, 3, 4


class HeartDisease(DomainPair):
    """Whether a patient has heart disease, across four hospitals. Gaps are filled with the source's medians.

    Almost every Swiss patient is ill, so balanced accuracy leads. Half of the target is the test set.
    """

    example_pair = "others", "cleveland"

    source: Name | Literal["others"] | list[Name] = Param("others")
    target: Name = Param()

    @property
    def sources(self) -> list[str]:
        return sorted(set(FILES) - {self.target}) if self.source == "others" else super().sources

    def build(self) -> AdaptationTask:
        raw = fetch("heart_disease")
        hospitals = {name: _read(raw, name) for name in FILES}
        known = np.concatenate([hospitals[name].x for name in self.sources])
        measured = ~np.isnan(known).all(axis=0)  # Switzerland has no cholesterol
        medians = np.nanmedian(known[:, measured], axis=0)
        *sources, target = (
            Domain(name, np.where(np.isnan(x := hospitals[name].x[:, measured]), medians, x), hospitals[name].y)
            for name in self.domain_names()
        )
        seen, test = split_off(target, len(target) // 2)
        origin = raw.origin(rows=sum(map(len, hospitals.values())))
        return AdaptationTask(sources, seen, test, metric="balanced_accuracy", data_origin=origin)


def _read(raw: RawData, name: str) -> Domain:
    text = raw[f"processed.{FILES[name]}.data"].read_text("utf-8-sig")
    table = np.loadtxt(text.replace("?", "nan").split(), delimiter=",", ndmin=2)
    x = table[:, :MEASUREMENTS]
    for column in (PRESSURE, CHOLESTEROL):  # 0 stands for a gap
        x[x[:, column] == 0, column] = np.nan
    kinds_of_pain = x[:, [CHEST_PAIN]] == np.arange(1, 5)
    return Domain(
        name, np.hstack([np.delete(x, CHEST_PAIN, axis=1), kinds_of_pain]), (table[:, -1] > 0).astype(np.int64)
    )
