"""Every breakpoint, and new ones on a command or a condition. Those on nodes are set in the graph."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.editor.bindings import Binding, bind_text
from engine.editor.simulate.breakpoints import StageBreakpoints
from engine.editor.simulate.describe import breakpoint_in_words, part_at
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.phrase_fields import bind_phrase
from engine.editor.stage.phrases import Phrase
from engine.ogt.problems import Severity
from engine.ogt.schema import Field, Kind
from engine.project.session import Session
from engine.sim.frames.source import Ability
from engine.sim.history.breakpoints import AnyBreakpoint, CommandBreak, ConditionBreak, Scope
from engine.sim.script.verbs import Mistake, Takes
from engine.sim.stage.binding import commands_of
from engine.sim.stage.conditions import COMPARE, FORMS, LISTENING_FORMS
from engine.view.colours import Role
from widgets import theme
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, button_column
from widgets.forms.rows_view import RowsView
from widgets.parts import button, column, describe, follow, label
from widgets.popups import choices_button

EVERY_AGENT = "Every agent"

_FORMS = {name: form for name, form in FORMS.items() if name not in LISTENING_FORMS}
_IS_ON = Field("on", Kind.BOOL, True, "Whether it stops the run.")
_AGENT_WIDTH = 180


class BreakpointsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._run = session, session.model(SimulationModel)
        self._breakpoints = points = self._run.breakpoints
        self._why_idle = session.model(StageBreakpoints).why_idle
        columns: list[Column[AnyBreakpoint]] = [
            Column(
                "Breakpoint",
                self._words,
                colour=self._colour,
                edit=self._switch,
            ),
            Column("For", self._agent_text, edit=self._agent, width=_AGENT_WIDTH),
            button_column("close", "Remove", points.remove),
        ]
        model = RowsModel(lambda: points.all, columns, key=lambda point: point)
        self.rows = RowsView("Breakpoints", model, delete=lambda chosen: list(map(points.remove, chosen)))
        self.rows.chosen.connect(self._reveal)
        self.new = _NewBreakpoint(session).watch(self._run.chosen.changed, self._run.source_changed)
        self._hint = label(role="dim")
        layout = column(self.new, self.rows, self._hint, margin=theme.GAP // 2, gap=theme.GAP // 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        for signal in (points.changed, self._run.chosen.changed, self._run.source_changed):
            follow(self, signal, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.rows.source.refresh()
        reason = self._run.source.why_not(Ability.BREAK) if self._run.source else ""
        self._hint.setText(
            reason or "To break on a node, a state or a transition, right-click it in the graph."
        )
        self._hint.setVisible(bool(reason) or not self._breakpoints.all)

    def _words(self, point: AnyBreakpoint) -> str:
        words, reason = breakpoint_in_words(point, self._run.stage), self._why_idle(point)
        return f"{words}. It cannot stop: {reason}" if reason else words

    def _colour(self, point: AnyBreakpoint) -> Role:
        return "dim" if not self._scope(point).is_on else "warning" if self._why_idle(point) else "text"

    def _scope(self, point: AnyBreakpoint) -> Scope:
        return self._breakpoints.scopes.get(point, Scope())

    def _switch(self, point: AnyBreakpoint) -> Binding:
        def write(is_on: bool, _gesture: object) -> None:
            self._breakpoints.set_scope(point, self._scope(point)._replace(is_on=is_on))

        return Binding(_IS_ON, lambda: self._scope(point).is_on, write)

    def _agent_text(self, point: AnyBreakpoint) -> str:
        name, stage = self._scope(point).agent, self._run.stage
        if name and stage and name not in stage.indices:
            return f"{name} (not on this stage)"
        return "" if isinstance(point, ConditionBreak) else name or EVERY_AGENT

    def _agent(self, point: AnyBreakpoint) -> Binding | None:
        """A condition names its own entities."""

        def write(name: str) -> None:
            scope = self._scope(point)._replace(agent="" if name == EVERY_AGENT else name)
            self._breakpoints.set_scope(point, scope)

        def offers() -> list[str]:
            entities = self._run.stage.entities if self._run.stage else ()
            return [EVERY_AGENT, *(each.name for each in entities if each.behaviour and each.name)]

        if isinstance(point, ConditionBreak):
            return None
        read = partial(self._agent_text, point)
        return bind_text("agent", "The only agent that it stops for.", read, write, offers, is_open=False)

    def _reveal(self, point: AnyBreakpoint) -> None:
        if part := part_at(point, self._run.stage):
            self._session.open(Path(part.entry.file), part.entry.place.line)


class _NewBreakpoint(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._run, self._offers = session.model(SimulationModel), session.model(StageEditor).completions
        self._draft: Phrase | None = None

    def shape(self) -> tuple[object, ...]:
        stage = self._run.stage
        example = stage and tuple(stage.indices)  # until the user has begun, it must name who is there
        return self._run.chosen.path, stage is None, self._draft.verb.name if self._draft else example

    def build(self) -> None:
        offers = self._offers()
        self._phrase = self._draft or (offers.example(FORMS[COMPARE]) if offers else Phrase(FORMS[COMPARE]))
        bindings = bind_phrase(lambda: self._phrase, self._keep_draft, _FORMS, self._offers)
        self.add_condition = button("Break on this", self._add_condition, "plus")
        self.add_command = choices_button("Break on a command", self._commands)
        self.on_refresh(self._offer_commands)
        line = self.add_row("", *map(self.control, bindings), self.add_condition, self.add_command)
        line.setSpacing(theme.GAP // 2)
        for at, takes in enumerate([None, *(each.takes for each in self._phrase.verb.parameters)]):
            line.setStretch(at, 2 if takes is Takes.FIELD else 1)

    def _offer_commands(self) -> None:
        reason = self._run.source.why_blind(CommandBreak("")) if self._run.source else ""
        self.add_command.setEnabled(not reason)
        describe(self.add_command, "Break on a command", reason)

    def _keep_draft(self, phrase: Phrase) -> None:
        self._phrase = self._draft = phrase

    def _commands(self) -> dict[str, partial[None]]:
        names = sorted(commands_of(self._run.stage)) if self._run.stage else []
        return {name: partial(self._run.breakpoints.add, CommandBreak(name)) for name in names}

    def _add_condition(self) -> None:
        point = ConditionBreak(self._phrase.as_condition())
        try:
            if stage := self._run.stage:
                point.bound(stage)
                self._run.breakpoints.add(point)
        except Mistake as mistake:
            self.session.notify(str(mistake), Severity.ERROR)
