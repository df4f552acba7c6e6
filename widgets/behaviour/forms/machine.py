"""The rows of a state and of a transition."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QToolButton

from engine.ai import grammar, wording
from engine.ai.behaviour import State, Transition
from engine.ai.editing import machines, nodes
from engine.ai.editing.fragments import new_node
from engine.ai.editing.structure import Slot, parent_of
from engine.ai.node import Node, NodeKind
from engine.ai.terms import Takes
from engine.editor.behaviour import actions, state_actions
from engine.editor.behaviour.bindings import PartBindings
from engine.editor.behaviour.cards import TRANSITION_ICON
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.bindings import rebound
from widgets import theme
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, Width, button_column
from widgets.parts import STRETCH, button, label
from widgets.popups import choices_button


def add_state(form: Form, state: Callable[[], State]) -> None:
    model, bindings = form.session.model(BehaviourModel), form.session.model(PartBindings)
    initial = form.tool(
        "flag-variant", "Make initial", lambda: bindings.edit(machines.set_initial(state().entry))
    )
    form.add(rebound(lambda: [bindings.name(state())])[0], initial)
    form.on_refresh(
        lambda: initial.setEnabled(bool(model.behaviour and state().index != model.behaviour.initial))
    )
    form.add_row("", button("Open its tree", lambda: model.open_state(state().entry), "file-tree"))
    _add_hook(form, state, "On entering", on_exit=False)
    _add_hook(form, state, "On exit", on_exit=True)
    _add_transitions(form, state)


def _adder(form: Form, name: str, choices: Callable[[], dict[str, Callable[[], object]]]) -> QToolButton:
    return choices_button(
        name, lambda: {title: form.guarded(add) for title, add in choices().items()}, text=False
    )


def _add_hook(form: Form, state: Callable[[], State], title: str, *, on_exit: bool) -> None:
    def add(kind: NodeKind) -> None:
        behaviour = model.editable()
        bindings.edit(
            machines.add_action(behaviour, state().entry, new_node(kind, behaviour), on_exit=on_exit)
        )

    model, bindings = form.session.model(BehaviourModel), form.session.model(PartBindings)
    kinds = {kind.keyword.capitalize(): partial(add, kind) for kind in grammar.INSTANT_KINDS}
    form.add_heading(title, _adder(form, f"Add an action {title.lower()}", lambda: dict(kinds)))
    columns: tuple[Column[Node], ...] = (
        Column("Action", lambda node: node.entry.key.capitalize(), colour=lambda _: "dim", width=Width.FIT),
        Column(
            "Values",
            lambda node: " ".join(node.entry.spellings),
            edit=lambda node: None if node.kind.takes is Takes.NOTHING else bindings.line(node),
        ),
        button_column(
            "close", "Remove this action", lambda node: bindings.edit(machines.remove_action(node.entry))
        ),
    )
    form.add_list(title, RowsModel(lambda: state().exit if on_exit else state().enter, columns))


def _add_transitions(form: Form, state: Callable[[], State]) -> None:
    def targets() -> dict[str, Callable[[], object]]:
        states = model.behaviour.states if model.behaviour else ()
        return {
            f"To {each.name}": partial(state_actions.connect, model, state().entry, each.name)
            for each in states
        }

    model, bindings = form.session.model(BehaviourModel), form.session.model(PartBindings)
    form.add_heading("Transitions, by priority", _adder(form, "Add a transition", targets))
    columns: tuple[Column[Transition], ...] = (
        Column(
            "Transition",
            lambda way: f"{way.entry.name}: {', '.join(wording.conditions(way))}",
            icon=lambda _: theme.icon(TRANSITION_ICON),
        ),
        Column(
            "",
            icon=lambda way: (
                None if way.entry is parent_of(way.entry).first("to") else theme.icon("arrow-up", "dim")
            ),
            tip=lambda _: "Raise its priority",
            click=lambda way: bindings.edit(nodes.shift([way.entry], -1)),
            width=theme.ROW_HEIGHT,
        ),
        button_column(
            "close", "Remove this transition", lambda way: bindings.edit(nodes.remove([way.entry]))
        ),
    )
    ways = form.add_list("Transitions", RowsModel(lambda: state().transitions, columns), wrap=True)
    for signal in (ways.picked, ways.chosen):
        signal.connect(lambda way: model.reveal(way.entry.line))


def add_transition(form: Form, way: Callable[[], Transition]) -> None:
    def show_rank() -> None:
        rivals = parent_of(way().entry).all("to")
        rank.setText(f"{rivals.index(way().entry) + 1} of {len(rivals)}")

    def add_check() -> None:
        behaviour = model.editable()
        bindings.edit(nodes.insert(behaviour, Slot.last_in(way().entry), new_node(grammar.CHECK, behaviour)))

    model, bindings = form.session.model(BehaviourModel), form.session.model(PartBindings)
    form.add_all(rebound(lambda: bindings.transition(way())))
    rank = label()
    form.on_refresh(show_rank)
    up = form.tool("arrow-up", "Raise its priority", partial(actions.shift, model, -1))
    down = form.tool("arrow-down", "Lower its priority", partial(actions.shift, model, 1))
    form.add_row("Priority", rank, STRETCH, up, down)
    form.add_heading("When all of these hold", form.tool("plus", "Add a check", add_check))
    for index in range(len(way().checks)):
        _add_check(form, bindings, partial(lambda index: way().checks[index], index))
    if not way().checks:
        form.add_note("With no check, it is taken as soon as its time has passed.")


def _add_check(form: Form, bindings: PartBindings, check: Callable[[], Node]) -> None:
    left, test, right = map(form.control, rebound(lambda: bindings.check(check())))
    remove = form.tool("close", "Remove this check", lambda: bindings.edit(nodes.remove([check().entry])))
    form.add_row("", left, remove)
    form.add_row("", test, right).setContentsMargins(0, 0, remove.sizeHint().width() + 2, theme.GAP)
