"""What the sub-commands print: results on standard output, all else on standard error."""

import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from engine.ogt.assets import Assets
from engine.ogt.outputs import is_foreign
from engine.ogt.problems import Problem, Refused, Severity
from engine.ogt.saving import copy_file
from engine.progress import Progress
from engine.project.user_data import empty_old_trash, place_in_trash

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
StrictFlag = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]

FAILED = 1
"""The exit code for a faulty file or a failed check."""
MISUSED = 2
"""The exit code for wrong usage or a malformed script."""

for _stream in (sys.stdout, sys.stderr):
    if isinstance(_stream, io.TextIOWrapper):  # a Windows code page cannot print every file's name
        _stream.reconfigure(errors="backslashreplace")


def path_or_id(name: str) -> Path:
    """A file or folder that is there, or a declaration's id in the project that the command is run in."""
    if found := Path(name) if os.path.exists(name) else Assets.around(Path.cwd()).path_of(name):  # noqa: PTH110
        return found
    raise typer.BadParameter(f"'{name}' does not exist.")


def print_json(result: Mapping[str, object]) -> None:
    typer.echo(json.dumps(result, default=str))


def near(file: str | Path) -> str:
    """A path from the working folder, unless all that they share is the root."""
    path, here = Path(file), Path.cwd()
    return os.path.relpath(path) if path.parts[:2] == here.parts[:2] else str(path)


def print_problems(problems: Iterable[Problem], *, as_result: bool = False) -> None:
    for problem in problems:
        tint = typer.colors.RED if problem.severity is Severity.ERROR else typer.colors.YELLOW
        typer.secho(replace(problem, file=near(problem.file)), fg=tint, err=not as_result)


def keep_if_foreign(path: Path) -> None:
    """Before an output replaces a file that may be someone's recording. Raises `Refused`."""
    if is_foreign(path):
        project = Assets.around(path).project
        empty_old_trash(project)
        copy_file(path, kept := place_in_trash(project, path.name))
        typer.echo(f"Playbench did not write the present {path}, so a copy is kept as {kept}", err=True)


@contextmanager
def refusals(as_json: bool, exit_code: int = FAILED) -> Iterator[None]:
    """End the command with the problems of a `Refused` that is raised inside."""
    try:
        yield
    except Refused as refusal:
        if as_json:
            print_json({"problems": [problem.as_json() for problem in refusal.problems]})
        print_problems(refusal.problems)
        raise typer.Exit(exit_code) from refusal


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Shown only on a terminal, and gone when the work ends."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bars:
        bar = bars.add_task(title, total=1)
        yield Progress(
            lambda fraction, doing: bars.update(bar, completed=fraction, description=doing or title)
        )
