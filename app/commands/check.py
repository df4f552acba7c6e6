"""`playbench check`."""

from pathlib import Path
from typing import Annotated

import typer

from app.console import FAILED, JsonFlag, print_json, print_problems
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.project.checks import Checker
from engine.project.listing import is_shown, walk_files


def command(
    paths: Annotated[list[Path], typer.Argument(exists=True, metavar="PATH...", help="Files or folders.")],
    as_json: JsonFlag = False,
) -> None:
    """List the errors and warnings of files, each with its line and fix."""
    found = (filter(is_shown, walk_files(path)) if path.is_dir() else [path] for path in paths)
    files = dict.fromkeys(file.resolve() for files in found for file in files)
    checkers: dict[Path, Checker] = {}
    problems = Report()
    for file in files:
        assets = Assets.around(file)
        problems += checkers.setdefault(assets.root, Checker(assets)).check(file)
    problems = Report(dict.fromkeys(problems))
    errors = len(problems.errors)
    if as_json:
        print_json({"files": len(files), "problems": [problem.as_json() for problem in problems]})
    else:
        print_problems(problems, as_result=True)
        typer.echo(f"Files: {len(files)}. Errors: {errors}. Warnings: {len(problems) - errors}.")
    raise typer.Exit(FAILED if errors else 0)
