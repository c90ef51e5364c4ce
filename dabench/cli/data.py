"""`dabench data`."""

import sys
from typing import Annotated

import typer

from dabench.errors import InputError
from dabench.names import match_name

app = typer.Typer(help="Download and check raw data.", no_args_is_help=True)
Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME...]", help="Data sets. [default: all]")]


@app.command()
def fetch(names: Names = None) -> None:
    """Download what is missing, and show how to cite it."""
    from dabench.data import raw
    from dabench.data.catalogue import read_catalogue

    catalogue, failed = read_catalogue(), False
    for name in [match_name(name, catalogue, "data set") for name in names or catalogue]:
        try:
            data = raw.fetch(name)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            failed = True
            continue
        print(f"{name}: ready{' (local copy)' * data.is_local_copy}")
        print(f"  Cite: {data.publication.citation}\n  Terms: {data.publication.terms}")
    raise typer.Exit(2 if failed else 0)


@app.command()
def verify(names: Names = None) -> None:
    """Check the files that are here against their checksums. A data set that you name must be here."""
    from dabench.data import raw
    from dabench.data.catalogue import read_catalogue

    catalogue, failed = read_catalogue(), False
    for name in [match_name(name, catalogue, "data set") for name in names or catalogue]:
        for file in catalogue[name].files:
            try:
                found = raw.find(name, file, catalogue[name])
            except InputError as error:
                state, failed = f"REFUSED: {error}", True
            else:
                state = "missing" if found is None else "ok, local copy" if found.local_copy else "ok"
                failed |= found is None and bool(names)
            print(f"{name}/{file}: {state}")
    raise typer.Exit(2 if failed else 0)
