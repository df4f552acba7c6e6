"""Every command of the graph, as data for its keys, its toolbar and the menus."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from engine.ai.editing import machines
from engine.ai.editing.structure import Holds, holds, members
from engine.ai.layout.tree import Direction
from engine.editor.behaviour import actions, subtrees
from engine.editor.behaviour.breakpoints import CardBreakpoints
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.node_tracker import NodeTracker
from engine.editor.simulate.trying import try_behaviour
from engine.view.action import Action
from widgets.behaviour.editor import GraphEditor

GraphAction: TypeAlias = Action[[GraphEditor], BehaviourModel]

_ZOOM_STEP = 1.25
_ARROWS = {"Left": -1, "Right": 1, "Up": -1j, "Down": 1j}


def _is_open(model: BehaviourModel) -> object:
    return model.behaviour and model.behaviour.entry


def _in_machine(model: BehaviourModel) -> object:
    return model.diagram.is_machine


def _in_tree(model: BehaviourModel) -> object:
    return _is_open(model) and not model.diagram.is_machine


def _on_any(model: BehaviourModel) -> object:
    return model.current


def _on_node(model: BehaviourModel) -> object:
    return (
        model.current
        and model.behaviour
        and model.current.key != "state"
        and model.behaviour.node_at(model.current)
    )


def _on_parent(model: BehaviourModel) -> object:
    return _in_tree(model) and model.current and members(model.current)


def _on_state(model: BehaviourModel) -> object:
    return _in_machine(model) and model.current and holds(model.current) is Holds.STATE_PARTS


def _on_ranked(model: BehaviourModel) -> object:
    return model.current and model.current.key != "state"


def _on_model(action: Callable[[BehaviourModel], object]) -> Callable[[GraphEditor], object]:
    return lambda editor: action(editor.model)


def _mark_initial(model: BehaviourModel) -> None:
    model.apply(machines.set_initial(actions.chosen(model)[-1]))


def _turn(model: BehaviourModel) -> None:
    directions = list(Direction)
    model.set_direction(directions[(directions.index(model.direction) + 1) % len(directions)])


def _select_all(model: BehaviourModel) -> None:
    model.select(card.line for card in model.diagram.cards if card.parent or model.diagram.is_machine)


def _unfold_all(model: BehaviourModel) -> None:
    model.fold(model.folded, False)


def _try(model: BehaviourModel) -> None:
    if model.top_path:
        try_behaviour(model.session, model.top_path)


def _toggle_breakpoint(model: BehaviourModel, *, one_use: bool = False) -> None:
    if model.current:
        model.session.model(CardBreakpoints).toggle(model.current, one_use=one_use)


def _on_use(model: BehaviourModel) -> object:
    return model.used_by(model.current)


GROUPS = {
    "add": (
        GraphAction(
            "Add…", GraphEditor.add, id="add", shortcut="Ins; Ctrl+Return", icon="plus", enabled=_is_open
        ),
        GraphAction(
            "Add a transition to…",
            lambda e: e.add_state(None, True),
            id="connect",
            shortcut="Ctrl+T",
            icon="arrow-right-thin",
            enabled=_on_state,
        ),
        GraphAction(
            "Open or inspect",
            GraphEditor.open,
            id="open",
            shortcut="Return; Enter",
            icon="open-in-app",
            enabled=_on_any,
        ),
        GraphAction(
            "Mark as the initial state",
            _on_model(_mark_initial),
            id="initial",
            shortcut="Ctrl+I",
            icon="flag-variant",
            enabled=_on_state,
        ),
    ),
    "change": (
        GraphAction(
            "Edit its name or values…",
            GraphEditor.rename,
            id="rename",
            shortcut="F2",
            icon="form-textbox",
            enabled=lambda m: _on_node(m) or _on_state(m),
        ),
        GraphAction(
            "Comment…",
            GraphEditor.comment,
            id="comment",
            shortcut="Ctrl+/",
            icon="comment-text-outline",
            enabled=_on_any,
        ),
        GraphAction(
            "Change kind…",
            GraphEditor.change_kind,
            id="kind",
            shortcut="Ctrl+E",
            icon="swap-horizontal",
            enabled=_on_node,
        ),
        GraphAction(
            "Wrap in…", GraphEditor.wrap, id="wrap", shortcut="Ctrl+G", icon="group", enabled=_on_node
        ),
        GraphAction(
            "Unwrap",
            _on_model(actions.unwrap),
            id="unwrap",
            shortcut="Ctrl+Shift+G",
            icon="ungroup",
            enabled=_on_parent,
        ),
        GraphAction(
            "Raise its priority",
            lambda e: actions.shift(e.model, -1),
            id="earlier",
            shortcut="PgUp",
            icon="arrow-up",
            enabled=_on_ranked,
        ),
        GraphAction(
            "Lower its priority",
            lambda e: actions.shift(e.model, 1),
            id="later",
            shortcut="PgDown",
            icon="arrow-down",
            enabled=_on_ranked,
        ),
    ),
    "subtree": (
        GraphAction(
            "Extract to a file…",
            GraphEditor.extract,
            id="extract",
            shortcut="Ctrl+Shift+X",
            icon="file-export-outline",
            enabled=lambda m: _in_tree(m) and _on_node(m),
        ),
        GraphAction(
            "Inline the used file",
            _on_model(subtrees.inline),
            id="inline",
            shortcut="Ctrl+Shift+I",
            icon="file-import-outline",
            enabled=_on_use,
        ),
    ),
    "clipboard": (
        GraphAction("Cut", GraphEditor.cut, id="cut", shortcut="Ctrl+X", icon="content-cut", enabled=_on_any),
        GraphAction(
            "Copy", GraphEditor.copy, id="copy", shortcut="Ctrl+C", icon="content-copy", enabled=_on_any
        ),
        GraphAction(
            "Paste", GraphEditor.paste, id="paste", shortcut="Ctrl+V", icon="content-paste", enabled=_is_open
        ),
        GraphAction(
            "Duplicate",
            _on_model(actions.duplicate),
            id="duplicate",
            shortcut="Ctrl+D",
            icon="content-duplicate",
            enabled=_on_any,
        ),
        GraphAction(
            "Delete",
            _on_model(actions.delete),
            id="delete",
            shortcut="Del; Backspace",
            icon="delete-outline",
            enabled=_on_any,
        ),
    ),
    "card": (
        GraphAction(
            "Collapse or expand",
            _on_model(actions.toggle_fold),
            id="fold",
            shortcut="Ctrl+[",
            icon="unfold-less-horizontal",
            enabled=_on_parent,
        ),
        GraphAction(
            "Set or clear a breakpoint",
            _on_model(_toggle_breakpoint),
            id="breakpoint",
            shortcut="F9",
            icon="octagon",
            enabled=_on_any,
        ),
        GraphAction(
            "Set or clear a breakpoint for this use only",
            _on_model(partial(_toggle_breakpoint, one_use=True)),
            id="breakpoint_here",
            shortcut="Shift+F9",
            icon="octagon-outline",
            enabled=lambda m: m.current and m.calls,
        ),
        GraphAction(
            "Switch off or on for a trial",
            _on_model(actions.toggle_off),
            id="off",
            shortcut="F8",
            icon="power",
            enabled=actions.switchable,
        ),
        GraphAction(
            "Switch off or on in this use only",
            _on_model(partial(actions.toggle_off, one_use=True)),
            id="off_here",
            shortcut="Ctrl+F8",
            icon="power",
            enabled=lambda m: m.calls and actions.switchable(m),
        ),
    ),
    "view": (
        GraphAction(
            "Select all",
            _on_model(_select_all),
            id="select_all",
            shortcut="Ctrl+A",
            icon="select-all",
            enabled=_is_open,
        ),
        GraphAction(
            "Expand all",
            _on_model(_unfold_all),
            id="unfold",
            shortcut="Ctrl+]",
            icon="unfold-more-horizontal",
            enabled=_in_tree,
        ),
        GraphAction(
            "Keys and routes",
            GraphEditor.show_tables,
            id="tables",
            shortcut="Ctrl+Shift+K",
            icon="table-key",
            enabled=_is_open,
        ),
        GraphAction(
            "Find…", lambda e: e.find(), id="find", shortcut="Ctrl+F", icon="magnify", enabled=_is_open
        ),
        GraphAction(
            "Zoom to fit",
            lambda e: e.canvas.fit(),
            id="fit",
            shortcut="Home; Ctrl+0",
            icon="fit-to-screen-outline",
            enabled=_is_open,
        ),
        GraphAction(
            "Zoom in",
            lambda e: e.canvas.zoom(_ZOOM_STEP),
            id="zoom_in",
            shortcut="Ctrl+=; Ctrl++",
            icon="magnify-plus-outline",
            enabled=_is_open,
        ),
        GraphAction(
            "Zoom out",
            lambda e: e.canvas.zoom(1 / _ZOOM_STEP),
            id="zoom_out",
            shortcut="Ctrl+-",
            icon="magnify-minus-outline",
            enabled=_is_open,
        ),
        GraphAction(
            "Left-right, top-down or outline",
            _on_model(_turn),
            id="turn",
            shortcut="Ctrl+L",
            icon="sitemap-outline",
            enabled=lambda m: _in_tree(m) and not m.is_narrow,
        ),
        GraphAction(
            "Arrange the states",
            _on_model(actions.arrange_states),
            id="arrange",
            shortcut="Ctrl+Shift+L",
            icon="auto-fix",
            enabled=_in_machine,
        ),
    ),
    "live": (
        GraphAction(
            "Try this behaviour", _on_model(_try), id="try", icon="play-box-outline", enabled=_is_open
        ),
        GraphAction(
            "Step back one node",
            lambda e: e.live.step_node(-1),
            id="step_back",
            shortcut="Shift+F10",
            icon="chevron-left",
            enabled=_is_open,
        ),
        GraphAction(
            "Step one node",
            lambda e: e.live.step_node(1),
            id="step",
            shortcut="F10",
            icon="chevron-right",
            enabled=_is_open,
        ),
        GraphAction(
            "Show how often each node ran",
            lambda e: e.live.set_shows_heat(not e.live.shows_heat),
            id="heat",
            shortcut="Meta+H" if sys.platform == "darwin" else "Ctrl+H",  # Command+H hides the application
            icon="fire",
            enabled=_is_open,
            checked=lambda m: m.session.model(LiveModel).shows_heat,
        ),
        GraphAction(
            "Follow the running node",
            lambda e: e.live.set_follows(not e.live.follows),
            id="follow",
            shortcut="Ctrl+Shift+F",
            icon="crosshairs-gps",
            enabled=_is_open,
            checked=lambda m: m.session.model(LiveModel).follows,
        ),
        GraphAction(
            "Switch every node on again",
            lambda e: e.model.session.model(NodeTracker).switch_off(frozenset()),
            id="all_on",
            shortcut="Shift+F8",
            icon="power",
            enabled=lambda m: m.session.project.switched_off,
        ),
    ),
    "export": (
        GraphAction(
            "Graph as PNG…", lambda e: e.export("png"), id="png", icon="image-outline", enabled=_is_open
        ),
        GraphAction("Graph as SVG…", lambda e: e.export("svg"), id="svg", icon="svg", enabled=_is_open),
    ),
    "keys": (
        GraphAction("Back up a level", GraphEditor.back, id="back", shortcut="Esc", enabled=_is_open),
        *(
            GraphAction(
                f"Select {k}", partial(GraphEditor.walk, way=w), id=f"walk_{k}", shortcut=k, enabled=_is_open
            )
            for k, w in _ARROWS.items()
        ),
        *(
            GraphAction(
                f"Also select {k}",
                partial(GraphEditor.walk, way=w, extend=True),
                id=f"extend_{k}",
                shortcut=f"Shift+{k}",
                enabled=_is_open,
            )
            for k, w in _ARROWS.items()
        ),
        *(
            GraphAction(
                f"Move the selection {k.lower()}",
                partial(GraphEditor.push, way=w),
                id=f"push_{k}",
                shortcut=f"Ctrl+{k}",
                enabled=_on_any,
            )
            for k, w in _ARROWS.items()
        ),
    ),
}
"""Those under `keys` are in no menu."""

COMMANDS = {command.id: command for group in GROUPS.values() for command in group}
