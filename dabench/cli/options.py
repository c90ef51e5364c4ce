"""The options that several subcommands have."""

from pathlib import Path
from typing import Annotated, Any

import typer

from dabench.errors import InputError

Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE", help="A .py file of plugins. May be repeated.")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Worker processes. [default: one a core]")]
Devices = Annotated[str, typer.Option(metavar="WHICH", help="auto, cpu, cuda, mps, or GPU numbers such as 0,1.")]


def option(metavar: str, explanation: str) -> Any:
    return typer.Option(metavar=metavar, help=explanation)


def key_and_value(text: str, flag: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{flag} takes KEY=VALUE, not {text!r}")
    return key, value
