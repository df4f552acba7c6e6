"""The Simulate workspace: the stage, the clock and the debugger."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from app.workspace import Host, Layout, Panel, WindowAction, Workspace
from app.workspaces import sharing
from engine.editor.attach.model import Attachment
from engine.editor.compare.model import Comparison
from engine.editor.simulate import transport
from engine.editor.simulate.exports import collect_stage
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.layers.actors import ActorLayer
from engine.editor.simulate.layers.blind_spots import BlindSpotLayer
from engine.editor.simulate.layers.futures import FutureLayer
from engine.editor.simulate.layers.inputs import InputLayer
from engine.editor.simulate.layers.places import PlacesLayer
from engine.editor.simulate.layers.senses import SenseLayer
from engine.editor.simulate.layers.staging import StagingLayer
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.playtests import Playtests
from engine.editor.simulate.trying_scenes import try_scene
from engine.editor.stage.editor import StageEditor
from engine.editor.viewport.layers.level import LevelLayer
from engine.editor.viewport.layers.links import LinkLayer
from engine.editor.viewport.layers.mesh import MeshLayer
from engine.project.session import Session
from widgets.simulate.breakpoints import BreakpointsPanel
from widgets.simulate.compare import ComparePanel
from widgets.simulate.console import ConsolePanel
from widgets.simulate.playtests import PlaytestPanel
from widgets.simulate.senses import SensesPanel
from widgets.simulate.sweeps import SweepPanel
from widgets.simulate.timeline import TimelinePanel
from widgets.simulate.transport import Transport
from widgets.stage.entities import EntitiesPanel
from widgets.stage.item_page import item_page
from widgets.stage.lines import RulesPanel, line_page
from widgets.stage.stage_page import stage_page


def _is_running(session: Session) -> bool:
    return session.model(SimulationModel).source is not None


def _clock(name: str, title: str, keys: str, icon: str, run: Callable[[Session], object]) -> WindowAction:
    def perform(host: Host) -> None:
        run(host.session)

    return WindowAction(
        title, perform, id=f"simulate.{name}", menu="Simulate", shortcut=keys, icon=icon, enabled=_is_running
    )


def _step(session: Session, ticks: int) -> None:
    session.model(SimulationModel).step(ticks)


def _new_stage(host: Host) -> None:
    host.session.open(host.session.model(StageEditor).new_stage().path)


def _scene_to_try(session: Session) -> Path | None:
    """The one last opened, or else the project's only one."""
    scenes = session.project.files("scene")
    return session.last_opened("scene") or (scenes[0] if len(scenes) == 1 else None)


def _try_scene(host: Host) -> None:
    if scene := _scene_to_try(host.session):
        try_scene(host.session, scene)


def _collect(host: Host) -> None:
    if folder := QFileDialog.getExistingDirectory(host.window(), "Choose or make an empty folder"):
        collect_stage(host.session, Path(folder))


def _run_playtests(host: Host) -> None:
    host.show_panel("playtests", "simulate")
    host.session.model(Playtests).start()


def _baseline(name: str, title: str, icon: str, take: Callable[[Comparison], object]) -> WindowAction:
    def perform(host: Host) -> None:
        host.show_panel("compare", "simulate")
        take(host.session.model(Comparison))

    return WindowAction(
        title,
        perform,
        id=f"simulate.{name}",
        menu="Simulate",
        group="compare",
        icon=icon,
        enabled=lambda session: session.model(SimulationModel).history,
    )


ACTIONS = (
    WindowAction("Stage", _new_stage, id="new.stage", menu="File/New", icon="movie-open-outline"),
    WindowAction(
        "Collect the stage and all that it uses…",
        _collect,
        id="export.stage",
        menu="File/Export",
        enabled=_is_running,
    ),
    WindowAction(
        "Try this scene",
        _try_scene,
        id="simulate.try_scene",
        menu="Simulate",
        group="try",
        icon="play-box-outline",
        enabled=_scene_to_try,
    ),
    WindowAction(
        "Attach to the game",
        lambda host: host.session.model(Attachment).attach(),
        id="simulate.attach",
        menu="Simulate",
        group="try",
        icon="lan-connect",
        enabled=lambda session: not session.model(Attachment).link,
    ),
    _clock("play", "Play or pause", "Space", "play-pause", transport.play_or_pause),
    _clock("forward", "Forward a tick", ".", "step-forward", partial(_step, ticks=1)),
    _clock("back", "Back a tick", ",", "step-backward", partial(_step, ticks=-1)),
    _clock("next", "Next change", ">", "skip-next", partial(transport.seek_change, direction=1)),
    _clock("previous", "Previous change", "<", "skip-previous", partial(transport.seek_change, direction=-1)),
    _clock("reset", "Reset", "Shift+Space", "restore", transport.reset),
    WindowAction(
        "Save inputs into the stage",
        lambda host: host.session.model(RecordedInputs).save(),
        id="simulate.save_inputs",
        menu="Simulate",
        group="proof",
        enabled=lambda session: session.model(RecordedInputs).all,
    ),
    WindowAction(
        "Expect this",
        lambda host: host.session.model(Playtests).expect_this(),
        id="simulate.expect",
        menu="Simulate",
        group="proof",
        shortcut="Ctrl+Shift+E",
        icon="target",
        enabled=_is_running,
    ),
    WindowAction(
        "Run playtests",
        _run_playtests,
        id="simulate.test",
        menu="Simulate",
        group="proof",
        shortcut="Ctrl+Shift+T",
        icon="flask-outline",
        enabled=lambda session: session.project.files("stage"),
    ),
    WindowAction(
        "Sweep a number",
        lambda host: host.show_panel("sweeps", "simulate"),
        id="simulate.sweep",
        menu="Simulate",
        group="proof",
        icon="chart-bell-curve-cumulative",
        enabled=lambda session: session.project.files("stage"),
    ),
    _baseline("pin", "Pin this run as the baseline", "pin", Comparison.pin),
    _baseline("commit", "Compare with the last commit", "source-commit", Comparison.take_last_commit),
    *sharing.ACTIONS,
)

WORKSPACE = Workspace(
    "simulate",
    "Simulate",
    "play-circle-outline",
    Layout(
        left=(("project",), ("entities",)),
        centre=(("graph", "text", "sweeps"), ("view",)),
        right=(("inspector",), ("senses", "blackboard")),
        bottom=(("timeline", "rules", "playtests", "compare", "breakpoints", "console", "problems"),),
        centre_shares=(1, 1),
        right_shares=(2, 1),
        bottom_height=0.24,
    ),
    panels=(
        Panel("entities", "Entities", EntitiesPanel),
        Panel("senses", "Senses", SensesPanel),
        Panel("timeline", "Timeline", TimelinePanel),
        Panel("rules", "Rules", RulesPanel),
        Panel("playtests", "Playtests", PlaytestPanel),
        Panel("sweeps", "Sweeps", SweepPanel),
        Panel("compare", "Compare", ComparePanel),
        Panel("breakpoints", "Breakpoints", BreakpointsPanel),
        Panel("console", "Console", ConsolePanel),
    ),
    actions=ACTIONS,
    pages=(item_page, line_page, stage_page),
    layers=(
        LevelLayer,
        MeshLayer,
        LinkLayer,
        BlindSpotLayer,
        PlacesLayer,
        SenseLayer,
        FutureLayer,
        ActorLayer,
        StagingLayer,
        InputLayer,
    ),
    opens=("stage",),
    top_bar=Transport,
)
