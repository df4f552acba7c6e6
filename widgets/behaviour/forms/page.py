"""The inspector's page for the graph: the selection's form, or with no selection the keys and routes."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget

from engine.ai import grammar, wording
from engine.ai.behaviour import Behaviour, Part, State, Transition
from engine.ai.editing.fragments import new_node
from engine.ai.node import Node, NodeKind
from engine.ai.terms import Takes
from engine.editor.behaviour import actions, cards, subtrees
from engine.editor.behaviour.bindings import PartBindings
from engine.editor.behaviour.breakpoints import CardBreakpoints
from engine.editor.behaviour.model import BehaviourModel, GraphSubject
from engine.editor.bindings import rebound
from engine.ogt.problems import Problem
from engine.project.session import Session
from engine.project.validation import Validation
from engine.view.colours import SEVERITY_ROLES, Role
from widgets import theme
from widgets.behaviour.forms.debugging import add_debugging
from widgets.behaviour.forms.declarations import add_declarations, add_points
from widgets.behaviour.forms.machine import add_state, add_transition
from widgets.behaviour.forms.scores import add_scores
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, Width
from widgets.parts import button, follow, label

_PROBLEMS_IN_SIGHT = 4


def behaviour_page(session: Session, subject: object) -> QWidget | None:
    is_file = isinstance(subject, Path) and session.project.kind(subject) == grammar.FILE_TYPE
    return BehaviourPage(session) if is_file or isinstance(subject, GraphSubject) else None


class BehaviourPage(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._model = model = session.model(BehaviourModel)
        self._parts, points = session.model(PartBindings), session.model(CardBreakpoints)
        self._behaviour: Behaviour
        self._subject: Any = None
        """A part, or the whole behaviour. Its type is part of the shape."""
        follow(self, model.form_wanted, self._take_keyboard)
        self.watch(model.selection_changed, model.changed, model.problems_changed, points.changed)

    def refresh(self) -> None:
        model = self._model
        if model.behaviour:
            self._behaviour = model.behaviour
            self._subject = (model.current and model.part(model.current)) or model.behaviour
            super().refresh()
            self.setEnabled(not model.fault)

    def shape(self) -> Hashable:
        match subject := self._subject:
            case Node():
                return (
                    subject.kind,
                    subject.entry.address,
                    self._has_route(),
                    self._scores(),
                    self._model.calls,
                )
            case State():
                return State, subject.index
            case Transition():
                return Transition, subject.source, len(subject.checks)
        return subject.file, bool(subject.routes)

    def _scores(self) -> Hashable:
        return tuple(isinstance(score.input, str) for score in self._subject.scores)

    def _has_route(self) -> bool:
        return self._subject.kind.takes is Takes.ROUTE and self._subject.name in self._behaviour.routes

    def build(self) -> None:
        self._add_head()
        match self._subject:
            case Node():
                self.add_all(rebound(lambda: self._parts.node(self._subject)))
                if self._has_route():
                    add_points(self, lambda: self._behaviour.routes[self._subject.name])
                self._add_extras(self._subject.kind)
            case State():
                add_state(self, lambda: self._subject)
            case Transition():
                add_transition(self, lambda: self._subject)
            case _:
                return add_declarations(self, lambda: self._subject)
        self.add_heading("Comment")
        self.add_row("", *map(self.control, rebound(lambda: [self._parts.comment(self._subject.entry)])))
        return add_debugging(self, lambda: self._subject)

    def _add_extras(self, kind: NodeKind) -> None:
        model = self._model
        if kind.has_scores:
            add_scores(self, lambda: self._subject)
        if only := grammar.ONLY_CHILD.get(kind):
            add = self.guarded(lambda: actions.add(model, new_node(only, model.editable())))
            self.add_row("", button(f"Add an {only.keyword}", add, "plus"))
        if kind.takes is Takes.PATH:
            opener = button("Open", lambda: model.open_use(self._subject.entry), "open-in-app")
            self.on_refresh(lambda: opener.setEnabled(bool(model.used_by(self._subject.entry))))
            self.add_row(
                "",
                opener,
                button("Inline", self.guarded(lambda: subtrees.inline(model)), "file-import-outline"),
            )

    def _add_head(self) -> None:
        def show() -> None:
            glyph, role, text, _ = _heading(self._subject, self._behaviour)
            icon.setPixmap(theme.icon(glyph, role).pixmap(theme.ICON_SIZE + 4))
            title.setText(text)

        icon, title = QLabel(), label(wrap=True, bold=True)
        title.setFont(theme.font(theme.TITLE_PIXELS, bold=True))
        title.setIndent(theme.GAP - 2)
        self.add_row("", icon, title).setStretchFactor(title, 1)
        self.on_refresh(show)
        self.add_note(lambda: _heading(self._subject, self._behaviour)[-1])
        columns: tuple[Column[Problem], ...] = (
            Column(
                "Problem",
                lambda p: p.advice,
                colour=lambda p: SEVERITY_ROLES[p.severity],
            ),
            Column(
                "Repair",
                lambda problem: "Fix it" if problem.repair else "",
                colour=lambda _: "accent",
                click=lambda problem: self.session.model(Validation).repair(problem),
                width=Width.FIT,
            ),
        )
        problems = RowsModel(lambda: self._model.problems_of(self._model.current), columns)
        self.add_list("Its problems", problems, wrap=True, fit=_PROBLEMS_IN_SIGHT)

    def _take_keyboard(self) -> None:
        self.refresh()
        typed_in = (each for each in self.controls.values() if isinstance(each, QLineEdit | QComboBox))
        if first := next((control for control in typed_in if control.isEnabled()), None):
            first.setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._model.graph_wanted.emit()
        else:
            super().keyPressEvent(event)


def _heading(subject: Part | Behaviour, behaviour: Behaviour) -> tuple[str, Role, str, str]:
    """Its icon, the icon's colour, its title and its help."""
    match subject:
        case Node():
            kind = subject.kind
            return kind.icon, cards.FAMILY_ROLES[kind.family], wording.title(subject), kind.help
        case State():
            help_text = "The agent runs this state's tree until one of its transitions is taken."
            return cards.STATE_ICON, "accent", subject.name, help_text
        case Transition():
            title = f"{behaviour.states[subject.source].name} → {subject.entry.name}"
            help_text = "Tested on every think, before the state's tree runs."
            return cards.TRANSITION_ICON, "accent", title, help_text
    icon = "state-machine" if behaviour.is_machine else "file-tree"
    return icon, "accent", behaviour.name, "Select a card to edit it."
