"""`playbench convert`."""

from pathlib import Path
from typing import Annotated

import typer

from app.console import JsonFlag, StrictFlag, print_json, print_problems, progress_bar, refusals
from engine.ogt.generation import Generation


def command(
    source: Annotated[Path, typer.Argument(exists=True, help="A project's folder, or one file.")],
    target: Annotated[Path, typer.Argument(help="A new folder, or a new file.")],
    to: Annotated[Generation, typer.Option(help="The generation of Origin to write for.")],
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Copy a project or a file to another generation of Origin, and list what cannot be carried."""
    from engine.project.conversion.converter import convert

    with refusals(as_json), progress_bar("Converting") as progress:
        result = convert(source, target, to, progress=progress)
    print_problems(result.problems)
    if as_json:
        problems = [problem.as_json() for problem in result.problems]
        print_json({"converted": result.converted, "copied": result.copied, "problems": problems})
    else:
        typer.echo(result.summary)
    raise typer.Exit(int(strict and bool(result.problems)))
