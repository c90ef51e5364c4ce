from dabench import Domain, cached_arrays, fetch

from .digit_files import decode
from .digit_pair import Collection, DigitPair


class Digits(DigitPair):
    """Training files serve for training and adaptation, and the target's test file for scoring."""

    bases = ("mnist", "usps", "svhn")
    example_pair = "usps", "mnist"

    @staticmethod
    def collection(base: str) -> Collection:
        raw = fetch(base)
        arrays = cached_arrays(decode, raw)
        train, test = (Domain(base, arrays[f"{part}_x"], arrays[f"{part}_y"]) for part in ("train", "test"))
        return Collection(train, test, raw.origin(rows=len(train) + len(test)))
