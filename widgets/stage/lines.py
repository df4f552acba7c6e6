"""A stage's rules, timed steps and expectations: their lists, and the inspector's page for one line."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.line_fields import LineFields
from engine.editor.stage.lines import RULE_LINES, LineKey, StageLine, StageLines
from engine.editor.stage.phrases import CHANGES
from engine.project.session import Session
from engine.sim.script.verbs import Verb
from engine.sim.stage.conditions import FORMS
from engine.view.colours import SEVERITY_ROLES
from widgets import theme
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, button_column
from widgets.forms.rows_view import RowsView
from widgets.parts import STRETCH, EmptyState, column, follow, holding, label, row
from widgets.popups import choices_button

Choices = dict[str, Callable[[], object]]

_KINDS: dict[LineKey, tuple[str, str, str]] = {
    "on": ("Rule", "lightning-bolt-outline", "A rule says what a behaviour's command does."),
    "at": ("Step", "clock-outline", "A step happens at a set time. Saved inputs become steps."),
    "expect": (
        "Expectation",
        "flask-outline",
        "Select an agent, then press Expect this.",
    ),
}
"""A title, an icon, and what an empty list says."""


class LinesView(QStackedWidget):
    """The line that is picked is edited in the inspector."""

    def __init__(self, session: Session, key: LineKey) -> None:
        super().__init__()
        self._lines = lines = session.model(StageLines)
        self._appends = key == "expect"  # Expect this adds a line and leaves the agent selected
        title, self._glyph, emptiness = _KINDS[key]
        columns: list[Column[StageLine]] = [
            Column(
                title,
                lines.words,
                icon=self._icon,
                tip=self._tip,
                font=lambda line: theme.font(bold=_is_rule(line)),
            ),
            button_column("close", "Remove", lambda line: lines.remove([line])),
        ]
        model = RowsModel(partial(lines.all, key), columns, key=lambda line: line)
        self.rows = RowsView(f"{title}s", model, several=True, delete=lines.remove)
        self.rows.selection_edited.connect(self._pick)
        self.rows.picked.connect(lambda _: self._pick())
        self.addWidget(EmptyState(self._glyph, emptiness))
        self.addWidget(self.rows)
        follow(self, lines.changed, self._refresh)
        follow(self, session.selection.subject_changed, self._show_selection)
        self._refresh()

    def _icon(self, line: StageLine) -> QIcon:
        if problem := self._lines.problem(line):
            return theme.icon("alert", SEVERITY_ROLES[problem.severity])
        return (
            theme.icon(self._glyph, "dim")
            if line.child is None
            else theme.icon("subdirectory-arrow-right", "faint")
        )

    def _tip(self, line: StageLine) -> str:
        return _fault(self._lines, line) or self._lines.words(line)

    def _pick(self) -> None:
        if len(selected := self.rows.selected) == 1:
            self._lines.select(selected[0])

    def _refresh(self) -> None:
        before = self.rows.source.rowCount()
        self.rows.source.refresh()
        self.setCurrentIndex(bool(self.rows.source.rowCount()))
        if self._appends and self.rows.source.rowCount() == before + 1:
            self.rows.scrollToBottom()

    def _show_selection(self) -> None:
        self.rows.select(filter(None, [self._lines.selected]))


class RulesPanel(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        lines = session.model(StageLines)
        self.rules, self.steps = LinesView(session, "on"), LinesView(session, "at")
        add_rule = choices_button(
            "Add a rule", lambda: {n: partial(lines.add_rule, n) for n in lines.commands}
        )
        add_step = choices_button("Add a step", partial(_timed, session, CHANGES, lines.add_step))
        for title, add, view in (("Rules", add_rule, self.rules), ("Steps", add_step, self.steps)):
            head = row(label(title, bold=True), STRETCH, add)
            self.addWidget(holding(column(head, view, margin=theme.GAP // 2, gap=0)))
        self.setSizes([1000, 1000])


def expectation_additions(session: Session) -> Choices:
    return _timed(session, FORMS, session.model(StageLines).add_expectation)


class LinePage(Form):
    def __init__(self, session: Session, line: StageLine) -> None:
        super().__init__(session)
        self._line, self._lines, self._fields = line, session.model(StageLines), LineFields(session, line)
        self.watch(self._lines.changed)

    def shape(self) -> Hashable:
        return self._fields.shape

    def build(self) -> None:
        line, lines = self._line, self._lines
        if self._fields.entry is None:
            self.add_note("This line is no longer in the stage.")
            return
        title = _KINDS[line.key][0] if line.child is None else lines.words(line._replace(child=None))[:24]
        self.add_heading(title, self.tool("trash-can-outline", "Delete", partial(lines.remove, [line])))
        self.add_all(fields := self._fields.fields())
        self.add_note(partial(_fault, lines, line), "warning")
        if not fields:
            self.add_note("Mend this line in the stage's text.")
        if options := self._fields.options():
            reset = self.tool("restore", "Reset the options", self._fields.reset_options)
            with self.section("Options", reset, folded=line.key == "on" and not self._fields.entry.children):
                self.add_all(options)
        if line.key == "on":
            adds: Choices = {
                f"{n}\t{help_text}": partial(lines.add_to_rule, line, n)
                for n, help_text in RULE_LINES.items()
            }
            self.add_row("", choices_button("Add a line to the rule", lambda: adds), STRETCH)


def line_page(session: Session, subject: object) -> QWidget | None:
    return LinePage(session, subject) if isinstance(subject, StageLine) else None


def _is_rule(line: StageLine) -> bool:
    return line.key == "on" and line.child is None


def _fault(lines: StageLines, line: StageLine) -> str:
    problem = lines.problem(line)
    return problem.advice if problem else ""


def _timed(session: Session, verbs: Mapping[str, Verb], add: Callable[[Verb, float], None]) -> Choices:
    """Each is added at the time under the cursor."""
    seconds = session.model(SimulationModel).seconds
    return {f"{name}\t{verb.help}": partial(add, verb, seconds) for name, verb in verbs.items()}
