"""The Behaviour workspace."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QInputDialog

from app.workspace import Host, Layout, Panel, WindowAction, Workspace
from engine.ai.editing.templates import TEMPLATES
from engine.ai.grammar import FILE_TYPE
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.new_files import new_behaviour
from engine.editor.behaviour.routes import RouteLayer
from engine.editor.simulate.layers.actors import ActorLayer
from engine.editor.simulate.layers.senses import SenseLayer
from engine.editor.simulate.layers.staging import StagingLayer
from engine.editor.viewport.layers.level import LevelLayer
from engine.editor.viewport.layers.mesh import MeshLayer
from engine.project.session import Session
from widgets.behaviour.blackboard import BlackboardPanel
from widgets.behaviour.commands import GROUPS, GraphAction
from widgets.behaviour.forms.page import behaviour_page
from widgets.behaviour.palette import PalettePanel
from widgets.behaviour.panel import GraphPanel
from widgets.text.pane import TextPane

_MENUS = {"clipboard": "Edit", "export": "File/Export"}


def _new(template: str, host: Host) -> None:
    name, accepted = QInputDialog.getText(
        host.window(), "New", f"Name of the new behaviour ({template.lower()})", text="enemy"
    )
    if accepted and name.strip():
        new_behaviour(host.session, template, name.strip())
        host.panel("graph").setFocus()


def _run(command: GraphAction, host: Host) -> None:
    host.show_panel("graph")
    host.panel("graph").run(command.id)


def _on_model(look: Callable[[BehaviourModel], object], session: Session) -> object:
    return look(session.model(BehaviourModel))


def _actions() -> Iterator[WindowAction]:
    for number, template in enumerate(TEMPLATES):
        yield WindowAction(
            f"Behaviour: {template.lower()}…",
            partial(_new, template),
            id=f"new.behaviour.{template.lower().replace(' ', '_')}",
            menu="File/New",
            group="behaviours",
            shortcut="" if number else "Ctrl+N",
            icon="state-machine" if "machine" in template else "file-tree",
        )
    for group, commands in GROUPS.items():
        for command in commands if group != "keys" else ():
            yield WindowAction(
                command.title,
                partial(_run, command),
                id=f"graph.{command.id}",
                menu=_MENUS.get(group, "Behaviour"),
                group=f"graph.{group}",
                shortcut=command.shortcut,
                icon=command.icon,
                panel=None if group == "live" else "graph",
                enabled=partial(_on_model, command.enabled),
                checked=partial(_on_model, command.checked) if command.checked else None,
            )


WORKSPACE = Workspace(
    "behaviour",
    "Behaviour",
    "file-tree",
    Layout(
        left=(("project",), ("palette",)),
        centre=(("graph",),),
        right=(("inspector", "blackboard"),),
        bottom=(("text",), ("view",), ("problems", "timeline")),
        bottom_shares=(0.34, 0.33, 0.33),
        bottom_height=0.3,
    ),
    panels=(
        Panel("graph", "Graph", GraphPanel),
        Panel("palette", "Nodes", PalettePanel),
        Panel("text", "Text", TextPane),
        Panel("blackboard", "Blackboard", BlackboardPanel),
    ),
    actions=tuple(_actions()),
    pages=(behaviour_page,),
    layers=(LevelLayer, MeshLayer, ActorLayer, SenseLayer, StagingLayer, RouteLayer),
    opens=(FILE_TYPE,),
)
