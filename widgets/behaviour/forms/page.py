"""The inspector's page for the graph: the selection's form, or with no selection the keys and routes."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLabel, QLineEdit, QWidget

from engine.ai import grammar, wording
from engine.ai.behaviour import Behaviour, Node, Part, State, Transition
from engine.ai.breakpoints import Trigger
from engine.ai.editing import values
from engine.editor.behaviour import cards
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel, GraphSubject
from engine.editor.simulate.model import SimulationModel
from engine.ogt.problems import Problem
from engine.project.session import Session
from engine.project.validation import Validation
from widgets import theme
from widgets.behaviour.forms.declarations import DeclarationsForm
from widgets.behaviour.forms.form import Form
from widgets.behaviour.forms.machine import StateForm, TransitionForm
from widgets.behaviour.forms.node import NodeForm
from widgets.parts import STRETCH, button, column, describe, follow, holding, label, row

_FORMS: dict[type, type[Form[Any]]] = {
    Node: NodeForm,
    State: StateForm,
    Transition: TransitionForm,
    Behaviour: DeclarationsForm,
}
_TRIGGERS: dict[type, dict[str, Trigger]] = {
    Node: {
        "entered": Trigger.ENTERED,
        "succeeded": Trigger.SUCCEEDED,
        "failed": Trigger.FAILED,
        "pre-empted": Trigger.PREEMPTED,
    },
    State: {"entered": Trigger.ENTERED, "left": Trigger.PREEMPTED},
    Transition: {"taken": Trigger.ENTERED},
}
_MOST_PROBLEMS = 6


def behaviour_page(session: Session, subject: object) -> QWidget | None:
    is_file = isinstance(subject, Path) and session.project.kind(subject) == grammar.FILE_TYPE
    return BehaviourPage(session) if is_file or isinstance(subject, GraphSubject) else None


class BehaviourPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._model, self._live = session.model(BehaviourModel), session.model(LiveModel)
        self.form: Form[Any] | None = None
        self._shape: Hashable = None
        self._problems: list[Problem] = []
        self._stops: dict[Trigger, QCheckBox] = {}
        self._icon, self._title = QLabel(), label(bold=True, wrap=True)
        self._help = label("", "dim", wrap=True)
        self._title.setFont(theme.font(theme.TITLE_PIXELS, bold=True))
        self._help.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self._faults = holding(column())
        heading = row(self._icon, self._title)
        heading.setStretchFactor(self._title, 1)
        self._layout = column(heading, self._help, self._faults)
        self.setLayout(self._layout)
        follow(self, self._model.selection_changed, self._refresh)
        follow(self, self._model.changed, self._refresh)
        follow(self, self._model.problems_changed, self._show_problems)
        follow(self, self._model.form_wanted, self._take_keyboard)
        follow(self, session.model(SimulationModel).breakpoints.changed, self._show_stops)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._model.graph_wanted.emit()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        model = self._model
        subject = (model.current and model.part(model.current)) or model.behaviour
        if subject is None or model.behaviour is None:
            return
        if (shape := _shape(subject, model.behaviour)) != self._shape or self.form is None:
            self._shape = shape
            self._rebuild(subject)
        assert self.form
        self.form.show_subject(subject)
        self.form.setEnabled(not model.fault)
        icon, role, title, help_text = _heading(subject, model.behaviour)
        self._icon.setPixmap(theme.icon(icon, role).pixmap(theme.ICON_SIZE + 4))
        self._title.setText(title)
        self._help.setText(help_text)
        self._show_problems()
        self._show_stops()

    def _rebuild(self, subject: Part | Behaviour) -> None:
        if self.form:
            self.form.retire()
        self.form, self._stops = _FORMS[type(subject)](self._model, subject), {}
        if not isinstance(subject, Behaviour):
            _add_comment(self.form)
            self._add_stops(self.form, _TRIGGERS[type(subject)])
        self._layout.addWidget(self.form)

    def _add_stops(self, form: Form[Any], triggers: dict[str, Trigger]) -> None:
        def write() -> None:
            chosen = sum(trigger for trigger, box in self._stops.items() if box.isChecked())
            self._live.set_breakpoint(form.subject.entry.line, Trigger(chosen))

        grid = QGridLayout()
        for index, (text, trigger) in enumerate(triggers.items()):
            box = self._stops[trigger] = QCheckBox(text)
            describe(box, f"Pause when {text}", "A breakpoint, for every agent that runs this behaviour.")
            box.clicked.connect(write)
            grid.addWidget(box, *divmod(index, 2))
        form.add_heading("Pause when")
        form.add_row("", grid)

    def _show_stops(self) -> None:
        current = self._model.current
        chosen = self._live.breakpoints().get(current.line if current else 0, Trigger(0))
        for trigger, box in self._stops.items():
            box.setChecked(trigger in chosen)

    def _show_problems(self) -> None:
        problems = self._model.problems_of(self._model.current)[:_MOST_PROBLEMS]
        if problems != self._problems:
            self._problems, old = problems, self._faults
            self._faults = holding(
                column(*(w for problem in problems for w in self._problem_rows(problem)), gap=theme.GAP // 2)
            )
            self._layout.replaceWidget(old, self._faults)
            old.hide()
            old.deleteLater()
        self._faults.setVisible(bool(problems))

    def _problem_rows(self, problem: Problem) -> list[Any]:
        text = label(f"{problem.message} {problem.fix}".strip(), problem.severity.value, wrap=True)
        if not problem.repair:
            return [text]
        fix = button("Fix it", partial(self._session.model(Validation).repair, problem), "auto-fix")
        describe(fix, "Fix it", problem.fix)
        return [text, row(fix, STRETCH)]

    def _take_keyboard(self) -> None:
        controls = self.form.findChildren(QWidget) if self.form else []
        if first := next(
            (c for c in controls if isinstance(c, QLineEdit | QComboBox) and c.isEnabled()), None
        ):
            first.setFocus(Qt.FocusReason.TabFocusReason)


def _add_comment(form: Form[Any]) -> None:
    """One line; a comment of several is edited on its card."""

    def write(text: str) -> None:
        rest = values.comment_of(form.subject.entry).splitlines()[1:]
        form.edit(lambda: values.set_comment(form.subject.entry, "\n".join([text, *rest])))

    def read(part: Part) -> str:
        return values.comment_of(part.entry).partition("\n")[0]

    form.add_heading("Comment")
    form.add_row(
        "", form.word_field("Comment", "Its first line. Ctrl+/ on the card edits all of it.", read, write)
    )


def _shape(subject: Part | Behaviour, behaviour: Behaviour) -> Hashable:
    """All that decides which rows a form has."""
    routes = tuple((route.name, len(route.points)) for route in behaviour.routes.values())
    match subject:
        case Node():
            return (
                subject.kind,
                subject.entry.address,
                (subject.name, routes) if subject.kind is grammar.PATROL else (),
            )
        case State():
            hooks = tuple(tuple(node.entry.key for node in hook) for hook in (subject.enter, subject.exit))
            return State, subject.index, hooks, len(subject.transitions)
        case Transition():
            return Transition, subject.source, len(subject.checks)
    return behaviour.file, len(behaviour.keys), routes


def _heading(subject: Part | Behaviour, behaviour: Behaviour) -> tuple[str, str, str, str]:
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
