"""Stands between a track and a method, and notes what passes."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from dabench.context import Context
from dabench.data.tables import dense

LEARNING, ANSWERING = ("fit", "learn", "update"), ("predict", "predict_source", "features")


class Call(NamedTuple):
    member: str
    arguments: tuple[Any, ...]
    output: np.ndarray


class Spy:
    def __init__(self, method: Any) -> None:
        self.method = method
        self.predictions: list[Call] = []
        self._given: list[tuple[str, Any, np.ndarray]] = []

    def __getattr__(self, member: str) -> Any:
        if member not in (*LEARNING, *ANSWERING):
            return getattr(self.method, member)

        def watched(*arguments: Any) -> Any:
            self._given += [(f"{member}(): {path}", x, dense(x).copy()) for path, x in _arrays(arguments, "")]
            kept = arguments if member in LEARNING else copies(arguments)
            output = getattr(self.method, member)(*arguments)
            if member in ANSWERING:
                self.predictions.append(Call(member, kept, np.array(output)))
            return output

        return watched

    def changed_inputs(self) -> list[str]:
        return [where for where, x, before in self._given if not np.array_equal(dense(x), before)]

    def ask(self, call: Call, rows: slice = slice(None)) -> np.ndarray:
        """This method's answer to some rows of a call, which may have gone to another."""
        return np.asarray(getattr(self.method, call.member)(*copies(call.arguments, rows)))


def copies(arguments: tuple[Any, ...], rows: slice = slice(None)) -> tuple[Any, ...]:
    return tuple(each[rows].copy() if _is_array(each) else each for each in arguments)


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or issparse(value)


def _arrays(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if _is_array(value):
        yield path.lstrip(".") or "its rows", value
    elif is_dataclass(value) and not isinstance(value, Context):
        for field in fields(value):
            yield from _arrays(getattr(value, field.name), f"{path}.{field.name}")
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _arrays(item, path)
