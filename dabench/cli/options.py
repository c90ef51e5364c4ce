"""The options that several subcommands have."""

from pathlib import Path
from typing import Annotated

import typer

Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE", help="A .py file of plugins. May be repeated.")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Worker processes. [default: one a core]")]
