"""`playbench convert`."""

from pathlib import Path
from typing import Annotated

import typer

from app.console import FAILED, JsonFlag, StrictFlag, path_or_id, print_json, print_problems, progress_bar
from engine.ogt.generation import Generation
from engine.ogt.problems import failing


def command(
    source: Annotated[
        Path, typer.Argument(parser=path_or_id, metavar="SOURCE", help="A project's folder, a file or an id.")
    ],
    out: Annotated[Path, typer.Option(help="A new folder, or a new file ending in .ts or .ogt.")],
    to: Annotated[
        Generation | None, typer.Option(help="The generation to write for. By default, the other syntax.")
    ] = None,
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Copy a project or a file to another generation of Origin, and list what cannot be carried."""
    from engine.project.conversion.converter import convert, usual_generation

    with progress_bar("Converting") as progress:
        result = convert(source, out, to or usual_generation(source, out), progress=progress)
    print_problems(result.problems)
    if as_json:
        problems = [problem.as_json() for problem in result.problems]
        print_json({"files": result.converted, "copied": result.copied, "problems": problems})
    else:
        typer.echo(result.summary)
    raise typer.Exit(FAILED if failing(result.problems, strict) else 0)
