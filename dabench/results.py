"""The part of a record that a board needs. A hundred thousand of them must fit in memory."""

import sys
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, AliasPath, Field, GetPydanticSchema, TypeAdapter

from dabench.metrics import decisions
from dabench.runs import FINAL, Judgement, Status, decode_array


@dataclass(frozen=True, slots=True)
class Tested:
    """By the ending that they share with their metric, such as `:left`."""

    labels: dict[str, str]
    """Still encoded, and held once for all the runs that share them."""
    decisions: dict[str, np.ndarray]
    has_sheet: bool = False


def _tested(arrays: dict[str, str]) -> Tested:
    labels, decided = {}, {}
    for name, text in arrays.items():
        if name.startswith("test_labels"):
            labels[name.removeprefix("test_labels")] = sys.intern(text)
        elif name.startswith("test_predictions"):
            values = decisions(decode_array(text))
            is_small = values.dtype.kind == "i" and np.abs(values).max(initial=0) < 2**15
            decided[name.removeprefix("test_predictions")] = values.astype(np.int16) if is_small else values
    return Tested(labels, decided, "sheet" in arrays)


UNJUDGED = Judgement()
FromArrays = GetPydanticSchema(lambda _, schema: schema(Annotated[dict[str, str], AfterValidator(_tested)]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    format: int
    version: str
    id: str
    seed: Annotated[int, Field(validation_alias=AliasPath("run", "seed"))]
    params: Annotated[dict[str, Any], Field(validation_alias=AliasPath("run", "method", "params"))]
    status: Status
    reason: str = ""
    seconds: float = 0.0
    steps: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    criteria: dict[str, float] = field(default_factory=dict)
    judgement: Annotated[Judgement, AfterValidator(lambda each: each if each.codes else UNJUDGED)] = UNJUDGED
    warning: str = ""
    tested: Annotated[Tested, FromArrays, Field(validation_alias="arrays")]

    @property
    def is_final(self) -> bool:
        return self.status in FINAL


read_result = TypeAdapter(Result).validate_json
