"""`dabench new` and `dabench check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from dabench.cli.options import Plugins, key_and_value


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Of the plugin, its grid and its folder.")],
    track: Annotated[str, typer.Option(help="The track that it is for.")] = "adaptation",
    kind: Annotated[str, typer.Option(help="method or dataset.")] = "method",
) -> None:
    """Write an installable package with a working plugin, a test and a grid."""
    from dabench.scaffold import write_package

    print("Wrote", *write_package(name, track, kind, Path()), sep="\n  ")
    print("Next:", f"pip install -e ./{name}", f"dabench check {name}", f"dabench run {name}", sep="\n  ")


def check(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="A plugin's name, or a .py file of plugins.")],
    plugins: Plugins = None,
    params: Annotated[
        list[str] | None, typer.Option("--param", metavar="KEY=VALUE", help="In place of a default. May be repeated.")
    ] = None,
) -> None:
    """Check that a plugin is repeatable, fair and sturdy, and say how to fix what is not."""
    from dabench.checks.checker import findings, first_failures

    given, failed = dict(map(_param, params or ())), False
    for name in names:
        found = findings(name, given, plugins or ())
        failures = {(each.plugin, each.check): each for each in first_failures(found)}
        for plugin in dict.fromkeys(each.plugin for each in found):
            own = [each for each in found if each.plugin == plugin]
            samples = ", ".join(dict.fromkeys(each.sample for each in own if each.sample))
            print(plugin + f", on {samples}" * bool(samples))
            for title in dict.fromkeys(each.check for each in own):
                if failure := failures.get((plugin, title)):
                    print(f"  FAILED  {title}" + f", on {failure.sample}" * bool(failure.sample))
                    print(f"          {failure.problem}\n          Fix: {failure.fix}")
                else:
                    print(f"  ok      {title}")
        failed |= bool(failures)
    raise typer.Exit(int(failed))


def _param(text: str) -> tuple[str, Any]:
    from dabench.yamlfile import read_value

    key, value = key_and_value(text, "--param")
    return key, read_value(value)
