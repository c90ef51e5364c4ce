"""Typed, validated settings for methods, datasets and recipes."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from dabench.errors import InputError
from dabench.names import match_keys, match_name


@dataclass(frozen=True)
class Declaration:
    default: Any
    search: tuple[Any, ...]
    constraints: dict[str, Any]
    annotation: Any = Any


def Param(default: Any = ..., *, search: Sequence[Any] = (), **constraints: Any) -> Any:
    """Declare a setting: its default, the values that `search: true` tries, and bounds such as `gt=0`."""
    return Declaration(default, tuple(search), constraints)


class Configurable:
    """Turns keyword arguments into attributes, checked against the class's `Param` declarations."""

    def __init__(self, **given: Any) -> None:
        super().__init__()
        self._params = _validate(type(self), given)
        for name, value in self._params:
            setattr(self, name, value)

    @classmethod
    def example(cls, folder: Path) -> Mapping[str, Any]:
        """Values for its required settings, which `dabench check` uses. It may write files into `folder`."""
        return {}

    @property
    def params(self) -> dict[str, Any]:
        """Every setting, in the canonical form that ids and records hold."""
        return self._params.model_dump(mode="json")

    @property
    def overrides(self) -> dict[str, Any]:
        """The settings that differ from their defaults. A path shows as its file name."""
        changed = self._params.model_dump(mode="json", exclude_defaults=True)
        return changed | {name: value.name for name, value in self._params if isinstance(value, Path)}

    def with_paths(self, move: Callable[[Path], Path]) -> Self:
        """A copy with `move` applied to each setting that is a path."""
        return type(self)(**{name: move(value) if isinstance(value, Path) else value for name, value in self._params})


def titled(name: str, overrides: Mapping[str, Any]) -> str:
    """A name that shows its overrides, as in `plain[steps=500]`."""
    shown = ",".join(f"{key}={_spell(value)}" for key, value in sorted(overrides.items()))
    return f"{name}[{shown}]" if shown else name


@cache
def declarations(owner: type) -> dict[str, Declaration]:
    found: dict[str, Declaration] = {}
    for base in reversed(owner.__mro__):
        for name, value in vars(base).items():
            if isinstance(value, Declaration):
                inherited = found[name].annotation if name in found else Any
                annotation = inspect.get_annotations(base, eval_str=True).get(name, inherited)
                found[name] = replace(value, annotation=annotation)
            elif name in found:  # a subclass that only changes the default
                found[name] = replace(found[name], default=value)
    return found


@cache
def _model(owner: type) -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: (param.annotation, Field(param.default, **param.constraints))
        for name, param in declarations(owner).items()
    }
    config = ConfigDict(allow_inf_nan=False, validate_default=True, protected_namespaces=())
    return create_model(owner.__name__, __config__=config, **fields)


def _validate(owner: type, given: Mapping[str, Any]) -> BaseModel:
    declared = declarations(owner)
    values = {
        name: _as_declared(name, value, declared[name].annotation)
        for name, value in match_keys(given, declared, "param").items()
    }
    try:
        return _model(owner).model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = first["loc"][0]
        if first["type"] == "missing":
            raise InputError(f"the param {name!r} is required") from None
        raise InputError(f"the param {name!r} cannot be {first['input']!r}: {first['msg']}") from None


def _as_declared(name: str, value: Any, annotation: Any) -> Any:
    """Spell a choice as it was declared, and refuse the `true` that pydantic would read as 1."""
    if isinstance(value, list):
        return [_as_declared(name, item, annotation) for item in value]
    types = list(_leaves(annotation))
    if bool in types or Any in types:
        return value
    if isinstance(value, bool) and (int in types or float in types):
        raise InputError(f"the param {name!r} must be a number, not {_spell(value)}")
    choices = [choice for choice in types if isinstance(choice, str)]
    if isinstance(value, str) and choices and not {str, int, float, Path} & set(types):
        return match_name(value, choices, name)
    return value


def _leaves(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is Literal:
        yield from (value for value in get_args(annotation) if isinstance(value, str))
    elif arguments := get_args(annotation):
        for argument in arguments:
            yield from _leaves(argument)
    else:
        yield annotation


def _spell(value: Any) -> str:
    if isinstance(value, list):
        return "+".join(map(_spell, value))
    if isinstance(value, dict):
        return titled("", value) or "[]"
    if isinstance(value, bool | float):
        return str(value).lower().removesuffix(".0")
    return str(value)
