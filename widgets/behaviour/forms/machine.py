"""The forms of a state and of a transition."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMenu, QSizePolicy, QToolButton

from engine.ai import grammar, wording
from engine.ai.behaviour import Node, State, Transition
from engine.ai.editing import machines, nodes, values
from engine.ai.editing.change import Change
from engine.ai.editing.fragments import new_node
from engine.ai.editing.structure import Slot, parent_of
from engine.editor.behaviour import actions
from engine.editor.behaviour.cards import TRANSITION_ICON
from engine.editor.behaviour.model import BehaviourModel
from engine.ogt.document import Entry
from widgets import theme
from widgets.behaviour.forms.fields import CheckField
from widgets.behaviour.forms.form import Form
from widgets.forms.editors import make_editor
from widgets.parts import STRETCH, button, column, describe, icon_button, label

_LINK_WIDTH = 180


class StateForm(Form[State]):
    def __init__(self, model: BehaviourModel, state: State) -> None:
        super().__init__(model, state)
        help_text = "Renaming it changes every transition to it."
        self.add_row("Name", self.word_field("Name", help_text, lambda state: state.name, self._rename))
        initial = button(
            "Make initial",
            lambda: self.edit(lambda: machines.set_initial(self.subject.entry)),
            "flag-variant",
        )
        self.refreshers.append(
            lambda state: initial.setEnabled(bool(model.behaviour and state.index != model.behaviour.initial))
        )
        self.add_row(
            "", button("Open its tree", lambda: model.open_state(self.subject.entry), "file-tree"), initial
        )
        for title, on_exit in (("On entering", False), ("On exit", True)):
            self.add_heading(title, self._action_adder(title, on_exit))
            for index, action in enumerate(state.exit if on_exit else state.enter):
                self._add_action(action, on_exit, index)
        self.add_heading("Transitions, by priority", self._transition_adder())
        for index in range(len(state.transitions)):
            self._add_transition(index)

    def _rename(self, name: str) -> None:
        actions.rename(self.model, self.subject.entry, name)

    def _action_adder(self, title: str, on_exit: bool) -> QToolButton:
        def add(kind: grammar.NodeKind) -> None:
            text = new_node(kind, self.model.editable())
            self.edit(
                lambda: machines.add_action(self.model.editable(), self.subject.entry, text, on_exit=on_exit)
            )

        adder, menu = _menu_button(f"Add an action {title.lower()}")
        for kind in grammar.INSTANT_KINDS:
            menu.addAction(
                theme.icon(kind.icon), kind.keyword.capitalize(), partial(self.attempt, partial(add, kind))
            )
        return adder

    def _transition_adder(self) -> QToolButton:
        def fill() -> None:
            menu.clear()
            for state in self.model.behaviour.states if self.model.behaviour else ():
                connect = partial(actions.connect, self.model, self.subject.entry, state.name)
                menu.addAction(f"To {state.name}".replace("&", "&&"), partial(self.attempt, connect))

        adder, menu = _menu_button("Add a transition")
        menu.aboutToShow.connect(fill)
        return adder

    def _add_action(self, action: Node, on_exit: bool, index: int) -> None:
        def entry() -> Entry:
            return (self.subject.exit if on_exit else self.subject.enter)[index].entry

        def write(text: str) -> None:
            self.edit(lambda: values.set_values(entry(), values.spell_typed(text)))

        field = self.word_field(
            action.entry.key, action.kind.help, lambda _: " ".join(entry().spellings), write
        )
        field.setEnabled(action.kind is not grammar.STOP)
        remove = self.edit_button("close", "Remove this action", lambda: machines.remove_action(entry()))
        self.add_row(action.entry.key.capitalize(), field, remove)

    def _add_transition(self, index: int) -> None:
        def entry() -> Entry:
            return self.subject.transitions[index].entry

        def show(state: State) -> None:
            way = state.transitions[index]
            text = f"{way.entry.name}: {', '.join(wording.conditions(way))}"
            link.setText(
                link.fontMetrics()
                .elidedText(text, Qt.TextElideMode.ElideRight, _LINK_WIDTH)
                .replace("&", "&&")
            )
            describe(link, f"Transition {index + 1}", text)

        link = button("", lambda: self.model.reveal(entry().line), TRANSITION_ICON)
        link.setStyleSheet("text-align: left")
        link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        up = self.edit_button("arrow-up", "Raise its priority", lambda: nodes.shift([entry()], -1))
        up.setEnabled(index > 0)
        self.refreshers.append(show)
        self.add_row(
            "", link, up, self.edit_button("close", "Remove this transition", lambda: nodes.remove([entry()]))
        )


class TransitionForm(Form[Transition]):
    def __init__(self, model: BehaviourModel, way: Transition) -> None:
        super().__init__(model, way)
        self._target = QComboBox(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        describe(self._target, "To", "The state that it leads to.")
        self._target.textActivated.connect(
            lambda name: self.edit(lambda: machines.retarget(self.subject.entry, name))
        )
        self._rank = label()
        after = make_editor(grammar.AFTER, self._write_after)
        self.refreshers += [self._show, lambda way: after.show(way.after)]
        self.add_row("To", self._target)
        self.add_row("After", after.widget)
        up = icon_button(
            "arrow-up", "Raise its priority", lambda: self.attempt(lambda: actions.shift(model, -1))
        )
        down = icon_button(
            "arrow-down", "Lower its priority", lambda: self.attempt(lambda: actions.shift(model, 1))
        )
        self.add_row("Priority", self._rank, STRETCH, up, down)
        self.add_heading("When all of these hold", self.edit_button("plus", "Add a check", self._new_check))
        for index in range(len(way.checks)):
            self._add_check(index)
        if not way.checks:
            self.add_note("With no check, it is taken as soon as its time has passed.")

    def _show(self, way: Transition) -> None:
        self._target.clear()
        self._target.addItems(
            [state.name for state in (self.model.behaviour.states if self.model.behaviour else ())]
        )
        self._target.setCurrentIndex(-1 if way.target is None else way.target)
        rivals = parent_of(way.entry).all("to")
        self._rank.setText(f"{rivals.index(way.entry) + 1} of {len(rivals)}")

    def _write_after(self, seconds: float, gesture: Hashable) -> None:
        spellings = grammar.AFTER.spell(seconds) if seconds else None
        self.edit(lambda: values.set_option(self.subject.entry, grammar.AFTER.name, spellings), gesture)

    def _new_check(self) -> Change:
        behaviour = self.model.editable()
        return nodes.insert(behaviour, Slot.last_in(self.subject.entry), new_node(grammar.CHECK, behaviour))

    def _add_check(self, index: int) -> None:
        def entry() -> Entry:
            return self.subject.checks[index].entry

        check = CheckField(self.operands)
        check.entered.connect(lambda spellings: self.edit(lambda: values.set_values(entry(), spellings)))
        check.setContentsMargins(0, 0, 0, theme.GAP)
        self.refreshers.append(lambda way: check.show_test(way.checks[index].test))
        remove = self.edit_button("close", "Remove this check", lambda: nodes.remove([entry()]))
        self.add_row("", check, column(remove, STRETCH))


def _menu_button(name: str) -> tuple[QToolButton, QMenu]:
    made = icon_button("plus", name)
    menu = QMenu(made)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made, menu
