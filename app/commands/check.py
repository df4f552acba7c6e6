"""`playbench check`."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from app.console import FAILED, JsonFlag, print_json, print_problems
from engine.ogt.assets import Assets
from engine.ogt.problems import Problem, Report
from engine.project.checks import Checker
from engine.project.game_fields.reader import is_typescript
from engine.project.listing import is_shown, kind_on_disk, walk_files


def command(
    paths: Annotated[list[Path], typer.Argument(exists=True, metavar="PATH...", help="Files or folders.")],
    bake: Annotated[
        bool, typer.Option("--bake", help="Also bake navmeshes, and try routes on them.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the errors and warnings of files, each with its line and fix."""
    projects: dict[Path, list[Path]] = {}
    for file in dict.fromkeys(file.resolve() for path in paths for file in _files_in(path)):
        projects.setdefault(Assets.around(file).root, []).append(file)
    problems = Report(dict.fromkeys(found for files in projects.values() for found in _check(files, bake)))
    count, errors = sum(map(len, projects.values())), len(problems.errors)
    if as_json:
        print_json({"files": count, "problems": [problem.as_json() for problem in problems]})
    else:
        print_problems(problems, as_result=True)
        typer.echo(f"Files: {count}. Errors: {errors}. Warnings: {len(problems) - errors}.")
    raise typer.Exit(FAILED if errors else 0)


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = list(walk_files(path))
    return [
        *filter(is_shown, files),
        *[file for file in files if is_typescript(file)][:1],
    ]  # one reads them all


def _check(files: list[Path], bake: bool) -> Iterable[Problem]:
    assets = Assets.around(files[0])
    checker = Checker(assets)
    if bake:
        from engine.project.baked_checks import baked_ground, check_bake

        checker = Checker(assets, cache(partial(baked_ground, assets)))
    for file in files:
        yield from checker.check(file)
        if bake and kind_on_disk(file) == "navmesh":
            yield from check_bake(file, assets)
