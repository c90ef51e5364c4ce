from itertools import product
from typing import Literal, get_args

import numpy as np
from scipy import sparse

from dabench import AdaptationTask, Domain, Param, RawData, cached_arrays, fetch

from .pair import DomainPair

Name = Literal["books", "dvd", "electronics", "kitchen"]
WORDS = 5000
FILES = [f"{name}_{part}" for name, part in product(get_args(Name), ("train", "test"))]


class AmazonReviews(DomainPair):
    """Sparse counts of words and word pairs. Training files serve for training and adaptation."""

    example_pair = "books", "kitchen"

    source: Name | list[Name] = Param()
    target: Name = Param()

    def build(self) -> AdaptationTask:
        raw = fetch("amazon_reviews")
        arrays = cached_arrays(decode, raw)

        def domain(name: str, part: str) -> Domain:
            *parts, y = (arrays[f"{name}_{part} {array}"] for array in ("data", "indices", "indptr", "y"))
            return Domain(name, sparse.csr_array(tuple(parts), shape=(len(y), WORDS)), y)

        *sources, target = (domain(name, "train") for name in self.domain_names())
        origin = raw.origin(rows=sum(len(arrays[f"{file} y"]) for file in FILES))
        return AdaptationTask(sources, target, domain(self.target, "test"), data_origin=origin)


def decode(raw: RawData) -> dict[str, np.ndarray]:
    from sklearn.datasets import load_svmlight_file  # slow to import, and needed only once

    arrays: dict[str, np.ndarray] = {}
    for file in FILES:
        x, y = load_svmlight_file(str(raw[f"{file}.svmlight"]), n_features=WORDS, zero_based=True, dtype=np.float32)
        arrays |= {f"{file} {part}": getattr(x, part) for part in ("data", "indices", "indptr")}
        arrays[f"{file} y"] = y.astype(np.int64)
    return arrays
