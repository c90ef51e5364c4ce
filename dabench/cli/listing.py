"""Prints the registry."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from dabench.errors import InputError
from dabench.registry import KINDS, Registry, install_command


def show_plugins(plural: str, as_json: bool, files: Sequence[Path]) -> None:
    if not files:
        return _show(plural, as_json, Registry())
    from dabench.engines.foreground import ForegroundEngine
    from dabench.loose.session import with_plugins

    with with_plugins(files, ForegroundEngine()) as registry:
        return _show(plural, as_json, registry)


def _show(plural: str, as_json: bool, registry: Registry) -> None:
    (kind,) = (kind for kind in KINDS if KINDS[kind] == plural)
    entries = [
        {**asdict(claim.spec), "provider": claim.provider, "install": install_command(claim.spec)}
        for claim in registry.claims(kind)
    ]
    if as_json:
        print(json.dumps(entries, indent=2))
    else:
        from dabench.terminal import new_console, new_table

        table = new_table(("name", "track", "summary"))
        for entry in entries:
            remarks = (
                entry["summary"],
                entry["paper"] and f"({entry['paper']})",
                entry["needs"] and f"Needs {', '.join(entry['needs'])}.",
                entry["install"] and f"Unavailable: {entry['install']}",
            )
            table.add_row(entry["name"], entry["track"] or "any", " ".join(filter(None, remarks)))
        new_console().print(table)
    for problem in registry.broken:
        print(f"warning: {problem}", file=sys.stderr)
    if clashes := {registry.clash(kind, entry["name"]) for entry in entries} - {""}:
        raise InputError("\n".join(sorted(clashes)))
