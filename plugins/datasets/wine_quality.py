from typing import Literal

import numpy as np

from dabench import AdaptationTask, Domain, Param, fetch

from .pair import DomainPair

Name = Literal["red", "white"]


class WineQuality(DomainPair):
    """A wine's rated quality from 11 laboratory measurements, as a regression."""

    example_pair = "white", "red"

    source: Name = Param()
    target: Name = Param()

    def build(self) -> AdaptationTask:
        raw = fetch("wine_quality")
        domains = []
        for name in self.domain_names():
            table = np.loadtxt(raw[f"winequality-{name}.csv"], delimiter=";", skiprows=1, ndmin=2, encoding="utf-8-sig")
            domains.append(Domain(name, table[:, :-1], table[:, -1]))
        source, target = domains
        return AdaptationTask(source, target, regression=True, data_origin=raw.origin(rows=len(source) + len(target)))
