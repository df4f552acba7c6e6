"""The Navmesh workspace, and the 3D view that the others share."""

from collections.abc import Callable
from typing import TypeVar

from app.workspace import Host, Layout, Panel, WindowAction, Workspace
from engine.editor.navmesh.bake_inputs import BakeInputs
from engine.editor.navmesh.export import FORMATS, export_mesh
from engine.editor.navmesh.layers.agent import AgentLayer, OtherProfilesLayer
from engine.editor.navmesh.layers.bake_inputs import BakeInputLayer
from engine.editor.navmesh.layers.bake_report import ChangesLayer, FindingsLayer
from engine.editor.navmesh.layers.bake_steps import BakeStepsLayer
from engine.editor.navmesh.layers.grid import GridLayer
from engine.editor.navmesh.layers.markup import MarkupLayer
from engine.editor.navmesh.layers.questions import QuestionLayer
from engine.editor.navmesh.layers.suggestions import SuggestionLayer
from engine.editor.navmesh.layers.walks import ReplayLayer, TrapLayer
from engine.editor.navmesh.profiles import Profiles
from engine.editor.simulate.layers.staging import StagingLayer
from engine.editor.viewport import new_files
from engine.editor.viewport.chosen_ground import OPENED_KINDS
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.layers.level import LevelLayer
from engine.editor.viewport.layers.links import LinkLayer
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view.ids import PanelId
from engine.view.layer import Layer, Tool
from widgets.exporting import ask_where_to_export
from widgets.navmesh.answers_panel import AnswersPanel
from widgets.navmesh.bake_panel import BakePanel
from widgets.navmesh.level_panel import LevelPanel, bake_input_page
from widgets.navmesh.report_panel import ReportPanel
from widgets.navmesh.suggestions_panel import SuggestionsPanel
from widgets.navmesh.walks_panel import WalksPanel
from widgets.viewport.panel import viewport

_Layer = TypeVar("_Layer", bound=Layer)

VIEW = Panel("view", "3D view", lambda session: viewport(session.model(ViewModel).start()))


def _ground(session: Session) -> GroundModel:
    return session.model(GroundModel)


def _new_navmesh(host: Host) -> None:
    host.session.open(new_files.new_navmesh(host.session.project))


def _new_grid(host: Host) -> None:
    host.show_workspace("navmesh")
    _ground(host.session).chosen.run_stage(new_files.new_grid_stage(host.session.project))


def _export(host: Host) -> None:
    source = _ground(host.session).chosen.path
    offered = host.session.project.folder / f"{source.stem if source else 'level'}-navmesh.glb"
    if path := ask_where_to_export(host.window(), "Export the navmesh", offered, FORMATS):
        export_mesh(host.session, path)


def _tool_action(
    name: str, title: str, group: str, kind: Callable[[Session], _Layer], tool: Callable[[_Layer], Tool]
) -> WindowAction:
    def choose(host: Host) -> None:
        host.show_workspace("navmesh")
        host.session.model(ViewModel).use(tool(host.session.model(kind)))

    def is_offered(session: Session) -> bool:
        return tool(session.model(kind)) in session.model(kind).tools

    return WindowAction(title, choose, id=f"navmesh.{name}", menu="Navmesh", group=group, enabled=is_offered)


def _panel_action(panel: PanelId, title: str) -> WindowAction:
    return WindowAction(
        title,
        lambda host: host.show_panel(panel, "navmesh"),
        id=f"navmesh.{panel}",
        menu="Navmesh",
        group="ask",
    )


ACTIONS = (
    WindowAction("Navmesh", _new_navmesh, id="navmesh.new", menu="File/New", icon="vector-polygon"),
    WindowAction("Stage on a grid", _new_grid, id="navmesh.new_grid", menu="File/New", icon="grid"),
    WindowAction(
        "Navmesh…",
        _export,
        id="navmesh.export",
        menu="File/Export",
        enabled=lambda session: _ground(session).query,
    ),
    WindowAction(
        "Bake again",
        lambda host: _ground(host.session).reload(),
        id="navmesh.bake",
        menu="Navmesh",
        group="bake",
        icon="refresh",
        enabled=lambda session: _ground(session).chosen.path,
    ),
    _tool_action("path", "Test a path", "ask", QuestionLayer, lambda layer: layer.path_tool),
    _tool_action("why", "Why not here?", "ask", QuestionLayer, lambda layer: layer.why_tool),
    _tool_action("nearest", "Find the nearest point", "ask", QuestionLayer, lambda layer: layer.nearest_tool),
    _panel_action("walks", "Find where agents stick"),
    _panel_action("suggestions", "Suggest links"),
    _tool_action("box", "Add a box", "add", BakeInputLayer, lambda layer: layer.box_tool),
    _tool_action("obstacle", "Add an obstacle", "add", BakeInputLayer, lambda layer: layer.obstacle_tool),
    _tool_action("area", "Add an area", "add", MarkupLayer, lambda layer: layer.area_tool),
    _tool_action("link", "Add a link", "add", MarkupLayer, lambda layer: layer.link_tool),
    WindowAction(
        "Add an agent of another size",
        lambda host: host.session.model(Profiles).add(),
        id="navmesh.profile",
        menu="Navmesh",
        group="add",
        enabled=lambda session: _ground(session).chosen.file,
    ),
    WindowAction(
        "Add bounds",
        lambda host: host.session.model(BakeInputs).add_bounds(),
        id="navmesh.bounds",
        menu="Navmesh",
        group="add",
        enabled=lambda session: _ground(session).chosen.file,
    ),
    WindowAction(
        "Frame the selection in 3D",
        lambda host: host.session.model(ViewModel).frame_selection(),
        id="view.frame_selection",
        menu="View",
        group="3d",
        shortcut="F",
        panel="view",
    ),
    WindowAction(
        "Frame the level",
        lambda host: host.session.model(ViewModel).frame_all(),
        id="view.frame_all",
        menu="View",
        group="3d",
        shortcut="Shift+F",
        panel="view",
    ),
)

WORKSPACE = Workspace(
    "navmesh",
    "Navmesh",
    "vector-polygon",
    Layout(
        left=(("project",), ("parts",)),
        centre=(("view",),),
        right=(("bake", "walks", "inspector", "text"),),
        bottom=(("report", "suggestions", "problems"), ("answers",)),
        bottom_height=0.27,
    ),
    panels=(
        VIEW,
        Panel("bake", "Bake", BakePanel),
        Panel("parts", "Level", LevelPanel),
        Panel("report", "Report", ReportPanel),
        Panel("walks", "Walks", WalksPanel),
        Panel("suggestions", "Suggested links", SuggestionsPanel),
        Panel("answers", "Ask", AnswersPanel),
    ),
    actions=ACTIONS,
    pages=(bake_input_page,),
    layers=(
        LevelLayer,
        BakeStepsLayer,
        ChangesLayer,
        OtherProfilesLayer,
        LinkLayer,
        GridLayer,
        AgentLayer,
        BakeInputLayer,
        MarkupLayer,
        StagingLayer,
        FindingsLayer,
        SuggestionLayer,
        TrapLayer,
        ReplayLayer,
        QuestionLayer,
    ),
    opens=OPENED_KINDS,
)
