"""The File menu's exports of a run, of the view and of results."""

from collections.abc import Callable, Mapping
from pathlib import Path

from app.workspace import Host, WindowAction
from engine.editor.attach.model import Attachment
from engine.editor.attach.saving import save_game_recording
from engine.editor.sharing.recording_format import SUFFIX
from engine.editor.sharing.recordings import save_recording
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.playtests import Playtests
from engine.editor.simulate.sweeps import Sweeps
from engine.ogt.problems import Severity
from engine.project.session import Session
from widgets.exporting import ask_where_to_export, save_picture
from widgets.simulate.results import export_results
from widgets.viewport.panel import ViewportPanel
from widgets.viewport.pictures import picture_of, save_animation


def _ask(host: Host, title: str, formats: Mapping[str, str]) -> Path | None:
    stage = host.session.model(SimulationModel).chosen.path
    name = f"{stage.stem if stage else 'view'}{next(iter(formats))}"
    return ask_where_to_export(host.window(), title, host.session.project.folder / name, formats)


def _save_recording(host: Host) -> None:
    host.session.model(SimulationModel).pause()
    if path := _ask(host, "Save the run as a recording", {SUFFIX: "Playbench recording"}):
        if live := host.session.model(Attachment).shown:
            save_game_recording(host.session, live, path)
        else:
            save_recording(host.session, path)


def _view(host: Host) -> ViewportPanel | None:
    host.session.model(SimulationModel).pause()
    host.show_panel("view")
    if isinstance(panel := host.panel("view"), ViewportPanel):
        return panel
    host.session.notify("There is no 3D view to export, since OpenGL is not available.", Severity.WARNING)
    return None


def _export_picture(host: Host) -> None:
    if (view := _view(host)) and (path := _ask(host, "Export a picture", {".png": "PNG", ".jpg": "JPEG"})):
        save_picture(picture_of(view), path)
        host.session.notify(f"Wrote {path.name}.")


def _export_animation(host: Host) -> None:
    view = _view(host)
    path = view and _ask(host, "Export an animation", {".gif": "GIF", ".webp": "WebP"})
    if view and path and (ticks := save_animation(view, host.session.model(SimulationModel), path)):
        host.session.notify(f"Wrote {path.name}: ticks {ticks[0]:,} to {ticks[-1]:,}.")


def _results_action(noun: str, model_of: Callable[[Session], Playtests | Sweeps]) -> WindowAction:
    return WindowAction(
        f"{noun.capitalize()} results…",
        lambda host: export_results(host.window(), host.session, model_of(host.session), noun),
        id=f"export.{noun}",
        menu="File/Export",
        group="results",
        enabled=lambda session: model_of(session).result,
    )


ACTIONS = (
    WindowAction(
        "Recording of the run…",
        _save_recording,
        id="export.recording",
        menu="File/Export",
        group="run",
        icon="record-rec",
        enabled=lambda session: session.model(SimulationModel).simulated or session.model(Attachment).shown,
    ),
    WindowAction(
        "Picture of the view…", _export_picture, id="export.picture", menu="File/Export", group="run"
    ),
    WindowAction(
        "Animation of the view…",
        _export_animation,
        id="export.animation",
        menu="File/Export",
        group="run",
        enabled=lambda session: session.model(SimulationModel).source,
    ),
    _results_action("playtest", lambda session: session.model(Playtests)),
    _results_action("sweep", lambda session: session.model(Sweeps)),
)
