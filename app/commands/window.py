"""`playbench [PATH]`."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.console import FAILED
from engine.view.ids import WorkspaceId


def command(
    path: Annotated[
        Path | None, typer.Argument(exists=True, help="A project, or any file. Default: the last project.")
    ] = None,
    workspace: Annotated[WorkspaceId | None, typer.Option(help="The workspace to start in.")] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the window once all is loaded, and exit.")
    ] = None,
    ticks: Annotated[int, typer.Option(min=0, help="Step the simulation this far first.")] = 0,
    seed: Annotated[int | None, typer.Option(min=0, help="Run the stage at this seed.")] = None,
) -> None:
    """Open the Playbench window.

    Without a window, each with its --help:
    playbench check | bake | run | record | attach | test | sweep | sfx | mix | import | convert | doctor
    """
    if not has_display():
        typer.echo("There is no display. Use `xvfb-run playbench`, or see `playbench --help`.", err=True)
        raise typer.Exit(FAILED)
    gc.disable()  # modules are never garbage
    from app.launch import launch

    gc.freeze()
    gc.enable()
    raise typer.Exit(launch(path, workspace, screenshot, ticks, seed))


def has_display() -> bool:
    """Qt aborts without one, so this is asked first."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
