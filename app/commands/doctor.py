"""`playbench doctor`."""

import platform
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

import typer

import resources
from app import VERSION
from app.commands.window import has_display
from app.console import FAILED, JsonFlag, print_json, progress_bar
from engine.native.cache import cache_folder
from engine.project.compiling import compile_all

_LIBRARIES = ("numba", "numpy", "PySide6", "soundfile")
_DEMO_TICKS = 600


class Check(NamedTuple):
    name: str
    ok: bool
    measured: str


def command(as_json: JsonFlag = False) -> None:
    """Compile the engine, check it offline, and say what this machine has for graphics and sound."""
    versions = {"playbench": VERSION, "python": platform.python_version()}
    versions |= {name: import_module(name).__version__ for name in _LIBRARIES}
    checks, gl, device = list(_offline_checks()), _graphics(), _sound_device()
    if as_json:
        print_json(
            {"versions": versions, "gl": gl, "device": device, "checks": [c._asdict() for c in checks]}
        )
    else:
        typer.echo(", ".join(f"{name} {number}" for name, number in versions.items()))
        typer.echo(f"OpenGL: {gl or 'no 3.3 context here, so no 3D view'}")
        typer.echo(f"Sound device: {device or 'none, so sound is only rendered to files'}")
        for check in checks:
            typer.echo(f"{'ok    ' if check.ok else 'FAILED'} {check.name}: {check.measured}")
    raise typer.Exit(0 if all(check.ok for check in checks) else FAILED)


def _offline_checks() -> Iterator[Check]:
    with progress_bar("Compiling the engine") as progress:
        failed = compile_all(progress)
    yield Check("Kernels compile", not failed, ", ".join(failed) or f"kept in {cache_folder()}")
    if not failed:
        from engine.audio.sound_check import run_checks

        yield _rewind_check()
        yield from (Check(check.name, bool(check.ok), check.measured) for check in run_checks())


def _rewind_check() -> Check:
    from engine.ogt.assets import Assets
    from engine.ogt.problems import Report
    from engine.sim.loaded_stage import prepare_stage
    from engine.sim.simulation import Simulation
    from engine.sim.stage.reader import open_stage

    assets, report = Assets.around(resources.DEMO), Report()
    simulation = Simulation(prepare_stage(open_stage(resources.DEMO_STAGE, assets, report), assets, report))
    start, hashes = simulation.snapshot(), []
    for _ in range(2):
        simulation.restore(start)
        simulation.advance(_DEMO_TICKS)
        hashes.append(simulation.hash())
    return Check(
        "The demo bakes, runs and rewinds", hashes[0] == hashes[1] and not report.errors, " and ".join(hashes)
    )


def _graphics() -> str | None:
    if not has_display():
        return None
    from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

    application = QGuiApplication.instance() or QGuiApplication(["playbench"])
    wanted = QSurfaceFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    context, surface = QOpenGLContext(application), QOffscreenSurface()
    context.setFormat(wanted)
    surface.create()
    if not (context.create() and context.format().version() >= (3, 3) and context.makeCurrent(surface)):
        return None
    from OpenGL import GL

    return f"{GL.glGetString(GL.GL_VERSION).decode()} on {GL.glGetString(GL.GL_RENDERER).decode()}"


def _sound_device() -> str | None:
    from engine.audio.device import NoDevice, first_device

    try:
        return first_device()
    except NoDevice as error:
        typer.echo(f"No sound: {error}.", err=True)
        return None
