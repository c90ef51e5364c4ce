"""`dabench compare`."""

from pathlib import Path
from typing import Annotated

import typer

from dabench.cli.options import Jobs, Plugins, option


def compare(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="CSV, TSV, Parquet, NPZ or an image folder.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The same. It needs no labels.")],
    label: Annotated[str | None, option("COLUMN", "The column to predict. NPZ files and folders need none.")] = None,
    out: Annotated[Path | None, option("DIR", "The output folder. [default: results/SOURCE-to-TARGET]")] = None,
    file: Annotated[
        Path | None, option("FILE", "One file holds both, and SOURCE and TARGET are values of --domain.")
    ] = None,
    domain: Annotated[str | None, option("COLUMN", "The column of --file that says the domain.")] = None,
    regression: Annotated[
        bool | None, typer.Option("--regression/--classification", help="[default: told from the labels]")
    ] = None,
    metric: Annotated[str | None, option("NAME", "accuracy or balanced_accuracy; rmse or r2.")] = None,
    ignore: Annotated[list[str] | None, option("COLUMN", "Leave a column out. May be repeated.")] = None,
    keep: Annotated[list[str] | None, option("COLUMN", "Use a column that looks like an identifier.")] = None,
    categorical: Annotated[list[str] | None, option("COLUMN", "Take a column's values for categories.")] = None,
    missing: Annotated[list[str] | None, option("CELL", "What means a gap, in place of NA, ? and the like.")] = None,
    decimal: Annotated[str | None, option("MARK", "point or comma, where the file does not show which.")] = None,
    size: Annotated[int | None, option("PIXELS", "The side that a folder's images are resized to.")] = None,
    recipe: Annotated[str | None, option("NAME", "The one model to try, such as linear.")] = None,
    methods: Annotated[list[str] | None, typer.Option("--method", metavar="NAME", help="Try this method too.")] = None,
    use: Annotated[str | None, option("NAME", "Predict with this method, whatever is recommended.")] = None,
    plugins: Plugins = None,
    seed: Annotated[int, option("N", "For the folds and the methods.")] = 0,
    jobs: Jobs = None,
) -> None:
    """Say how your target differs from your source and which method to use, and predict the target."""
    from dabench.advice import advisor

    result = advisor.compare(
        source,
        target,
        label,
        out,
        file=file,
        domain=domain,
        regression=regression,
        metric=metric,
        ignore=ignore or [],
        keep=keep or [],
        categorical=categorical or [],
        missing=missing or None,
        decimal=decimal,
        size=size,
        recipe=recipe,
        methods=methods or [],
        use=use,
        plugins=plugins or [],
        seed=seed,
        jobs=jobs,
    )
    print(result)
    weights = "" if result.weights is None else "weights.csv, "
    print(f"\nWrote {result.folder / 'predictions.csv'}, {weights}methods.csv, columns.csv and report.txt")
    raise typer.Exit(int(any(line.failure for line in result.estimates)))
