"""Every command of the graph, as data for its keys, its toolbar and the menus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from engine.ai.editing import machines
from engine.ai.editing.structure import Holds, holds, members
from engine.ai.layout.tree import Direction
from engine.editor.behaviour import actions
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.trying import try_behaviour
from widgets.behaviour.editor import GraphEditor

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


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    shortcut: str
    """Several are separated by `; `."""
    icon: str
    run: Callable[[GraphEditor], object]
    enabled: Callable[[BehaviourModel], object] = _is_open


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
    if model.file:
        try_behaviour(model.session, model.file.path)


def _toggle_breakpoint(editor: GraphEditor) -> None:
    if editor.model.current:
        editor.live.toggle_breakpoint(editor.model.current.line)


GROUPS = {
    "add": (
        Command("add", "Add…", "Ins; Ctrl+Return", "plus", GraphEditor.add),
        Command(
            "connect",
            "Add a transition to…",
            "Ctrl+T",
            "arrow-right-thin",
            lambda e: e.add_state(None, True),
            _on_state,
        ),
        Command("open", "Open or inspect", "Return; Enter", "open-in-app", GraphEditor.open, _on_any),
        Command(
            "initial",
            "Mark as the initial state",
            "Ctrl+I",
            "flag-variant",
            _on_model(_mark_initial),
            _on_state,
        ),
    ),
    "change": (
        Command(
            "rename",
            "Edit its name or values…",
            "F2",
            "form-textbox",
            GraphEditor.rename,
            lambda m: _on_node(m) or _on_state(m),
        ),
        Command("comment", "Comment…", "Ctrl+/", "comment-text-outline", GraphEditor.comment, _on_any),
        Command("kind", "Change kind…", "Ctrl+E", "swap-horizontal", GraphEditor.change_kind, _on_node),
        Command("wrap", "Wrap in…", "Ctrl+G", "group", GraphEditor.wrap, _on_node),
        Command("unwrap", "Unwrap", "Ctrl+Shift+G", "ungroup", _on_model(actions.unwrap), _on_parent),
        Command(
            "earlier",
            "Raise its priority",
            "PgUp",
            "arrow-up",
            lambda e: actions.shift(e.model, -1),
            _on_ranked,
        ),
        Command(
            "later",
            "Lower its priority",
            "PgDown",
            "arrow-down",
            lambda e: actions.shift(e.model, 1),
            _on_ranked,
        ),
    ),
    "clipboard": (
        Command("cut", "Cut", "Ctrl+X", "content-cut", GraphEditor.cut, _on_any),
        Command("copy", "Copy", "Ctrl+C", "content-copy", GraphEditor.copy, _on_any),
        Command("paste", "Paste", "Ctrl+V", "content-paste", GraphEditor.paste),
        Command(
            "duplicate", "Duplicate", "Ctrl+D", "content-duplicate", _on_model(actions.duplicate), _on_any
        ),
        Command("delete", "Delete", "Del; Backspace", "delete-outline", _on_model(actions.delete), _on_any),
    ),
    "card": (
        Command(
            "fold",
            "Collapse or expand",
            "Ctrl+[",
            "unfold-less-horizontal",
            _on_model(actions.toggle_fold),
            _on_parent,
        ),
        Command("breakpoint", "Set or clear a breakpoint", "F9", "octagon", _toggle_breakpoint, _on_any),
    ),
    "view": (
        Command("select_all", "Select all", "Ctrl+A", "select-all", _on_model(_select_all)),
        Command("unfold", "Expand all", "Ctrl+]", "unfold-more-horizontal", _on_model(_unfold_all), _in_tree),
        Command("tables", "Keys and routes", "Ctrl+Shift+K", "table-key", GraphEditor.show_tables),
        Command("find", "Find…", "Ctrl+F", "magnify", lambda e: e.find()),
        Command("fit", "Zoom to fit", "Home; Ctrl+0", "fit-to-screen-outline", lambda e: e.canvas.fit()),
        Command(
            "zoom_in",
            "Zoom in",
            "Ctrl+=; Ctrl++",
            "magnify-plus-outline",
            lambda e: e.canvas.zoom(_ZOOM_STEP),
        ),
        Command(
            "zoom_out", "Zoom out", "Ctrl+-", "magnify-minus-outline", lambda e: e.canvas.zoom(1 / _ZOOM_STEP)
        ),
        Command(
            "turn",
            "Left-right, top-down or outline",
            "Ctrl+L",
            "sitemap-outline",
            _on_model(_turn),
            lambda m: _in_tree(m) and not m.is_narrow,
        ),
        Command(
            "arrange",
            "Arrange the states",
            "Ctrl+Shift+L",
            "auto-fix",
            _on_model(actions.arrange_states),
            _in_machine,
        ),
    ),
    "live": (
        Command("try", "Try this behaviour", "", "play-box-outline", _on_model(_try)),
        Command(
            "step_back", "Step back one node", "Shift+F10", "chevron-left", lambda e: e.live.step_node(-1)
        ),
        Command("step", "Step one node", "F10", "chevron-right", lambda e: e.live.step_node(1)),
        Command(
            "heat",
            "Show how often each node ran",
            "Ctrl+H",
            "fire",
            lambda e: e.live.set_shows_heat(not e.live.shows_heat),
        ),
    ),
    "export": (
        Command("png", "Graph as PNG…", "", "image-outline", lambda e: e.export("png")),
        Command("svg", "Graph as SVG…", "", "svg", lambda e: e.export("svg")),
    ),
    "keys": (
        Command("back", "Back to the machine", "Esc", "", GraphEditor.back),
        *(
            Command(f"walk_{k}", f"Select {k}", k, "", partial(GraphEditor.walk, way=w))
            for k, w in _ARROWS.items()
        ),
        *(
            Command(
                f"extend_{k}",
                f"Also select {k}",
                f"Shift+{k}",
                "",
                partial(GraphEditor.walk, way=w, extend=True),
            )
            for k, w in _ARROWS.items()
        ),
        *(
            Command(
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
