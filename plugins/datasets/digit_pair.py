from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from dabench import AdaptationTask, Domain, Param, row_groups

from .pair import DomainPair
from .variants import Variant, parse


class Collection(NamedTuple):
    """One publisher's grey digits."""

    train: Domain
    test: Domain | None = None
    origin: str = ""


class DigitPair(DomainPair):
    """A task between digit domains, each of which may be a rotated or colour-blended variant."""

    bases: ClassVar[tuple[str, ...]]

    source: str | list[str] = Param()
    target: str = Param()
    target_classes: int = Param(10, ge=2, le=10)
    """The target keeps only the digits below this. With fewer than 10, the task is partial adaptation."""

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        sources = [str(parse(name, self.bases, "source")) for name in self.sources]
        target = str(parse(self.target, self.bases, "target"))
        super().__init__(**self.params | {"source": sources[0] if len(sources) == 1 else sources, "target": target})

    @staticmethod
    @abstractmethod
    def collection(base: str) -> Collection: ...

    def build(self) -> AdaptationTask:
        variants = [parse(name, self.bases, "domain") for name in self.domain_names()]
        collections = {base: self.collection(base) for base in dict.fromkeys(variant.base for variant in variants)}
        *sources, target = (each.of(_own_rows(collections[each.base].train, each, variants)) for each in variants)
        hidden = [target]
        if (test := collections[variants[-1].base].test) is not None:
            hidden.append(variants[-1].of(test))
        if self.target_classes < 10:
            hidden = [domain.take(np.flatnonzero(domain.labels < self.target_classes)) for domain in hidden]
        if any(variant.colour for variant in variants):
            sources, hidden = ([_in_colour(domain) for domain in domains] for domains in (sources, hidden))
        origin = joined_origins(*(each.origin for each in collections.values()))
        return AdaptationTask(sources, *hidden, data_origin=origin)


def joined_origins(*origins: str) -> str:
    return "; ".join(filter(None, origins))


def _own_rows(domain: Domain, variant: Variant, variants: list[Variant]) -> Domain:
    """Variants of one collection divide its images, so that no target image is a labelled one in disguise."""
    siblings = [each for each in variants if each.base == variant.base]
    if len(siblings) == 1:
        return domain
    owners = np.random.default_rng(0).permutation(len(domain))[row_groups(domain.x)[0]] % len(siblings)
    return domain.take(np.flatnonzero(owners == siblings.index(variant)))


def _in_colour(domain: Domain) -> Domain:
    return replace(domain, x=domain.x.repeat(3 // domain.x.shape[1], axis=1))
