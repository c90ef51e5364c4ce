from typing import Literal

import numpy as np

from dabench import AdaptationTask, Domain, Param, RawData, Scaler, cached_arrays, fetch, split_off

from .pair import DomainPair

Name = Literal["amazon", "caltech", "dslr", "webcam"]
FILES = {"amazon": "amazon", "caltech": "Caltech10", "dslr": "dslr", "webcam": "webcam"}
TEST_FRACTION = 0.3


class OfficeCaltechSurf(DomainPair):
    """800 SURF word counts of each photo. As published, rows are divided by their sum and each domain is z-scored."""

    example_pair = "amazon", "webcam"

    source: Name | list[Name] = Param()
    target: Name = Param()
    transductive: bool = Param(True)
    """The published protocol. Without it rows are held out as elsewhere, so params can be searched."""

    def build(self) -> AdaptationTask:
        raw = fetch("office_caltech_surf")
        arrays = cached_arrays(decode, raw)
        *sources, target = (Domain(name, arrays[f"{name} x"], arrays[f"{name} y"]) for name in self.domain_names())
        origin = raw.origin(rows=sum(len(arrays[f"{name} y"]) for name in FILES))
        sources = [_z_scored(source, source) for source in sources]
        if self.transductive:
            return AdaptationTask(sources, _z_scored(target, target), transductive=True, data_origin=origin)
        seen, test = split_off(target, round(TEST_FRACTION * len(target)))
        return AdaptationTask(sources, _z_scored(seen, seen), _z_scored(test, seen), data_origin=origin)


def _z_scored(domain: Domain, by: Domain) -> Domain:
    return Domain(domain.name, Scaler(by.x)(domain.x, np.float32), domain.y)


def decode(raw: RawData) -> dict[str, np.ndarray]:
    from scipy.io import loadmat

    arrays: dict[str, np.ndarray] = {}
    for name, stem in FILES.items():
        content = loadmat(raw[f"{stem}_SURF_L10.mat"])
        counts = content["fts"].astype(np.float64)
        arrays |= {f"{name} x": counts / counts.sum(axis=1, keepdims=True), f"{name} y": content["labels"].ravel()}
    return arrays
