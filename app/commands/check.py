"""`playbench check`."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from app.console import FAILED, JsonFlag, StrictFlag, path_or_id, print_json, print_problems
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Problem, Report, failing
from engine.project.checks import Checker
from engine.project.listing import kind_on_disk
from engine.project.survey import survey


def command(
    paths: Annotated[
        list[Path], typer.Argument(parser=path_or_id, metavar="PATH...", help="Files, folders or ids.")
    ],
    bake: Annotated[
        bool, typer.Option("--bake", help="Also bake navmeshes, load stages, and try routes.")
    ] = False,
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """List the errors and warnings of files, each with its line and fix."""
    found = survey(paths)
    projects: dict[Path, list[Path]] = {}
    for file, assets in found.files.items():
        projects.setdefault(assets.root, []).append(file)
    checked = (each for files in projects.values() for each in _check(files, found.files[files[0]], bake))
    problems = Report(dict.fromkeys([*found.problems, *checked]))
    if not found.files:
        message = "There is no file here that Playbench reads."
        problems.warning(Place(str(paths[0])), "no-files", message, "Name the project's folder.")
    if as_json:
        listed = [problem.as_json() for problem in problems]
        print_json({"files": len(found.files), "unread": found.unread, "problems": listed})
    else:
        print_problems(problems, as_result=True)
        if suffixes := Counter(file.suffix.lower() or file.name for file in found.unread):
            kinds = ", ".join(f"{count} {suffix}" for suffix, count in suffixes.most_common())
            typer.echo(f"Not checked, being of other kinds: {kinds}.")
        errors = len(problems.errors)
        typer.echo(f"Files: {len(found.files)}. Errors: {errors}. Warnings: {len(problems) - errors}.")
    raise typer.Exit(FAILED if failing(problems, strict) else 0)


def _check(files: list[Path], assets: Assets, bake: bool) -> Iterable[Problem]:
    if not bake:
        return Checker(assets).check_all(files)
    from engine.project.baked_checks import baked_ground, check_bake, check_loading

    problems = Checker(assets, cache(partial(baked_ground, assets))).check_all(files)
    for file in files:
        if check := {"navmesh": check_bake, "stage": check_loading}.get(kind_on_disk(file)):
            problems += check(file, assets)
    return problems
