"""Every command of the graph, as data for its keys, its toolbar and the menus."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from engine.ai.editing import machines
from engine.ai.editing.structure import Holds, holds, members
from engine.ai.layout.tree import Direction
from engine.editor.behaviour import actions, state_actions, subtrees
from engine.editor.behaviour.breakpoints import CardBreakpoints
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.node_tracker import NodeTracker
from engine.editor.simulate.trying import try_behaviour
from engine.view.action import Action
from widgets.behaviour.editor import GraphEditor

GraphAction: TypeAlias = Action[[GraphEditor], BehaviourModel]
_OnModel: TypeAlias = Callable[[BehaviourModel], object]

_HEAT_KEY = "Meta+H" if sys.platform == "darwin" else "Ctrl+H"  # Command+H hides the application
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


def _command(
    name: str,
    title: str,
    keys: str,
    icon: str,
    run: Callable[[GraphEditor], object],
    enabled: _OnModel = _is_open,
    checked: _OnModel | None = None,
) -> GraphAction:
    return Action(title, run, id=name, shortcut=keys, icon=icon, enabled=enabled, checked=checked)


def _edit(
    name: str, title: str, keys: str, icon: str, run: _OnModel, enabled: _OnModel = _is_open
) -> GraphAction:
    """A command that needs only the model."""
    return _command(name, title, keys, icon, lambda editor: run(editor.model), enabled)


GROUPS = {
    "add": (
        _command("add", "Add…", "Ins; Ctrl+Return", "plus", GraphEditor.add),
        _command(
            "connect",
            "Add a transition to…",
            "Ctrl+T",
            "arrow-right-thin",
            lambda e: e.add_state(None, True),
            _on_state,
        ),
        _command("open", "Open or inspect", "Return; Enter", "open-in-app", GraphEditor.open, _on_any),
        _edit("initial", "Mark as the initial state", "Ctrl+I", "flag-variant", _mark_initial, _on_state),
    ),
    "change": (
        _command(
            "rename",
            "Edit its name or values…",
            "F2",
            "form-textbox",
            GraphEditor.rename,
            lambda m: _on_node(m) or _on_state(m),
        ),
        _command("comment", "Comment…", "Ctrl+/", "comment-text-outline", GraphEditor.comment, _on_any),
        _command("kind", "Change kind…", "Ctrl+E", "swap-horizontal", GraphEditor.change_kind, _on_node),
        _command("wrap", "Wrap in…", "Ctrl+G", "group", GraphEditor.wrap, _on_node),
        _edit("unwrap", "Unwrap", "Ctrl+Shift+G", "ungroup", actions.unwrap, _on_parent),
        _edit(
            "earlier",
            "Raise its priority",
            "PgUp",
            "arrow-up",
            partial(actions.shift, step=-1),
            _on_ranked,
        ),
        _edit(
            "later",
            "Lower its priority",
            "PgDown",
            "arrow-down",
            partial(actions.shift, step=1),
            _on_ranked,
        ),
    ),
    "subtree": (
        _command(
            "extract",
            "Extract to a file…",
            "Ctrl+Shift+X",
            "file-export-outline",
            GraphEditor.extract,
            lambda m: _in_tree(m) and _on_node(m),
        ),
        _edit(
            "inline", "Inline the used file", "Ctrl+Shift+I", "file-import-outline", subtrees.inline, _on_use
        ),
    ),
    "clipboard": (
        _command("cut", "Cut", "Ctrl+X", "content-cut", GraphEditor.cut, _on_any),
        _command("copy", "Copy", "Ctrl+C", "content-copy", GraphEditor.copy, _on_any),
        _command("paste", "Paste", "Ctrl+V", "content-paste", GraphEditor.paste),
        _edit("duplicate", "Duplicate", "Ctrl+D", "content-duplicate", actions.duplicate, _on_any),
        _edit("delete", "Delete", "Del; Backspace", "delete-outline", actions.delete, _on_any),
    ),
    "card": (
        _edit(
            "fold", "Collapse or expand", "Ctrl+[", "unfold-less-horizontal", actions.toggle_fold, _on_parent
        ),
        _edit("breakpoint", "Set or clear a breakpoint", "F9", "octagon", _toggle_breakpoint, _on_any),
        _edit(
            "breakpoint_here",
            "Set or clear a breakpoint for this use only",
            "Shift+F9",
            "octagon-outline",
            partial(_toggle_breakpoint, one_use=True),
            lambda m: m.current and m.calls,
        ),
        _edit("off", "Switch off or on for a trial", "F8", "power", actions.toggle_off, actions.switchable),
        _edit(
            "off_here",
            "Switch off or on in this use only",
            "Ctrl+F8",
            "power",
            partial(actions.toggle_off, one_use=True),
            lambda m: m.calls and actions.switchable(m),
        ),
    ),
    "view": (
        _edit("select_all", "Select all", "Ctrl+A", "select-all", _select_all),
        _edit("unfold", "Expand all", "Ctrl+]", "unfold-more-horizontal", _unfold_all, _in_tree),
        _command("tables", "Keys and routes", "Ctrl+Shift+K", "table-key", GraphEditor.show_tables),
        _command("find", "Find…", "Ctrl+F", "magnify", lambda e: e.find()),
        _command("fit", "Zoom to fit", "Home; Ctrl+0", "fit-to-screen-outline", lambda e: e.canvas.fit()),
        _command(
            "zoom_in",
            "Zoom in",
            "Ctrl+=; Ctrl++",
            "magnify-plus-outline",
            lambda e: e.canvas.zoom(_ZOOM_STEP),
        ),
        _command(
            "zoom_out", "Zoom out", "Ctrl+-", "magnify-minus-outline", lambda e: e.canvas.zoom(1 / _ZOOM_STEP)
        ),
        _edit(
            "turn",
            "Left-right, top-down or outline",
            "Ctrl+L",
            "sitemap-outline",
            _turn,
            lambda m: _in_tree(m) and not m.is_narrow,
        ),
        _edit(
            "arrange",
            "Arrange the states",
            "Ctrl+Shift+L",
            "auto-fix",
            state_actions.arrange_states,
            _in_machine,
        ),
    ),
    "live": (
        _edit("try", "Try this behaviour", "", "play-box-outline", _try),
        _command(
            "step_back", "Step back one node", "Shift+F10", "chevron-left", lambda e: e.live.step_node(-1)
        ),
        _command("step", "Step one node", "F10", "chevron-right", lambda e: e.live.step_node(1)),
        _command(
            "heat",
            "Show how often each node ran",
            _HEAT_KEY,
            "fire",
            lambda e: e.live.set_shows_heat(not e.live.shows_heat),
            checked=lambda m: m.session.model(LiveModel).shows_heat,
        ),
        _command(
            "follow",
            "Follow the running node",
            "Ctrl+Shift+F",
            "crosshairs-gps",
            lambda e: e.live.set_follows(not e.live.follows),
            checked=lambda m: m.session.model(LiveModel).follows,
        ),
        _command(
            "all_on",
            "Switch every node on again",
            "Shift+F8",
            "power",
            lambda e: e.model.session.model(NodeTracker).switch_off(frozenset()),
            lambda m: m.session.project.switched_off,
        ),
    ),
    "export": (
        _command("png", "Graph as PNG…", "", "image-outline", lambda e: e.export("png")),
        _command("svg", "Graph as SVG…", "", "svg", lambda e: e.export("svg")),
    ),
    "keys": (
        _command("back", "Back up a level", "Esc", "", GraphEditor.back),
        *(
            _command(f"walk_{k}", f"Select {k}", k, "", partial(GraphEditor.walk, way=w))
            for k, w in _ARROWS.items()
        ),
        *(
            _command(
                f"extend_{k}",
                f"Also select {k}",
                f"Shift+{k}",
                "",
                partial(GraphEditor.walk, way=w, extend=True),
            )
            for k, w in _ARROWS.items()
        ),
        *(
            _command(
                f"push_{k}",
                f"Move the selection {k.lower()}",
                f"Ctrl+{k}",
                "",
                partial(GraphEditor.push, way=w),
                _on_any,
            )
            for k, w in _ARROWS.items()
        ),
    ),
}
"""Those under `keys` are in no menu."""

COMMANDS = {command.id: command for group in GROUPS.values() for command in group}
