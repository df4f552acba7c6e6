"""The Navmesh workspace, and the 3D view that the others share."""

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
from widgets.exporting import ask_where_to_export
from widgets.navmesh.answers_panel import AnswersPanel
from widgets.navmesh.bake_panel import BakePanel
from widgets.navmesh.level_panel import LevelPanel, bake_input_page
from widgets.navmesh.report_panel import ReportPanel
from widgets.navmesh.suggestions_panel import SuggestionsPanel
from widgets.navmesh.walks_panel import WalksPanel
from widgets.viewport.panel import viewport

VIEW = Panel("view", "3D view", lambda session: viewport(session.model(ViewModel).start()))


def _navigation(session: Session) -> GroundModel:
    return session.model(GroundModel)


def _new_navmesh(host: Host) -> None:
    host.session.open(new_files.new_navmesh(host.session.project))


def _new_grid(host: Host) -> None:
    host.show_workspace("navmesh")
    _navigation(host.session).chosen.run_stage(new_files.new_grid_stage(host.session.project))


def _export(host: Host) -> None:
    source = _navigation(host.session).chosen.path
    offered = host.session.project.folder / f"{source.stem if source else 'level'}-navmesh.glb"
    if path := ask_where_to_export(host.window(), "Export the navmesh", offered, FORMATS):
        export_mesh(host.session, path)


def _tool_action(
    name: str, title: str, kind: type[QuestionLayer | BakeInputLayer | MarkupLayer], group: str
) -> WindowAction:
    def choose(host: Host) -> None:
        host.show_workspace("navmesh")
        host.session.model(ViewModel).use(getattr(host.session.model(kind), f"{name}_tool"))

    def is_offered(session: Session) -> bool:
        return getattr(session.model(kind), f"{name}_tool") in session.model(kind).tools

    return WindowAction(title, choose, id=f"navmesh.{name}", menu="Navmesh", group=group, enabled=is_offered)


def _panel_action(panel: PanelId, title: str) -> WindowAction:
    def show(host: Host) -> None:
        host.show_workspace("navmesh")
        host.session.show_panel(panel)

    return WindowAction(title, show, id=f"navmesh.{panel}", menu="Navmesh", group="ask")


ACTIONS = (
    WindowAction("Navmesh", _new_navmesh, id="navmesh.new", menu="File/New", icon="vector-polygon"),
    WindowAction("Stage on a grid", _new_grid, id="navmesh.new_grid", menu="File/New", icon="grid"),
    WindowAction(
        "Navmesh…",
        _export,
        id="navmesh.export",
        menu="File/Export",
        enabled=lambda session: _navigation(session).query,
    ),
    WindowAction(
        "Bake again",
        lambda host: _navigation(host.session).reload(),
        id="navmesh.bake",
        menu="Navmesh",
        group="bake",
        icon="refresh",
        enabled=lambda session: _navigation(session).chosen.path,
    ),
    _tool_action("path", "Test a path", QuestionLayer, "ask"),
    _tool_action("why", "Why not here?", QuestionLayer, "ask"),
    _tool_action("nearest", "Find the nearest point", QuestionLayer, "ask"),
    _panel_action("walks", "Find where agents stick"),
    _panel_action("suggestions", "Suggest links"),
    _tool_action("box", "Add a box", BakeInputLayer, "add"),
    _tool_action("obstacle", "Add an obstacle", BakeInputLayer, "add"),
    _tool_action("area", "Add an area", MarkupLayer, "add"),
    _tool_action("link", "Add a link", MarkupLayer, "add"),
    WindowAction(
        "Add an agent of another size",
        lambda host: host.session.model(Profiles).add(),
        id="navmesh.profile",
        menu="Navmesh",
        group="add",
        enabled=lambda session: _navigation(session).chosen.file,
    ),
    WindowAction(
        "Add bounds",
        lambda host: host.session.model(BakeInputs).add_bounds(),
        id="navmesh.bounds",
        menu="Navmesh",
        group="add",
        enabled=lambda session: _navigation(session).chosen.file,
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
        bottom_height=0.23,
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
