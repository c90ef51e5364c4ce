"""`dabench cache`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

app = typer.Typer(help="List and clean the caches. Results are not among them.", no_args_is_help=True)


@app.command("list")
def list_caches() -> None:
    """Show what each cache holds."""
    from dabench.caches import usage

    _show(usage(), "In")


@app.command()
def clean(
    kinds: Annotated[list[str] | None, typer.Argument(metavar="[KIND...]", help="[default: all but raw]")] = None,
    older_than: Annotated[float, typer.Option(metavar="DAYS", min=0, help="Keep what was written since.")] = 0,
) -> None:
    """Remove what can be computed again."""
    from dabench.caches import usage

    _show(usage(kinds or (), older_than, remove=True), "Removed from")


def _show(lines: Sequence[Any], heading: str) -> None:
    from dabench.caches import KINDS
    from dabench.files import cache_folder
    from dabench.terminal import new_console, new_table

    table = new_table(("kind", "entries", "MB", ""), numeric={1, 2})
    for kind, entries, size in lines:
        table.add_row(kind, f"{entries:,}", f"{size / 1e6:,.1f}", KINDS[kind])
    print(f"{heading} {cache_folder()}:")
    new_console().print(table)
