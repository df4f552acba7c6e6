"""Every breakpoint, and new ones on a command or a condition. Those on nodes are set in the graph."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.phrases import Phrase
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.history.breakpoints import AnyBreakpoint, CommandBreak, ConditionBreak
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import commands_of
from engine.sim.stage.conditions import COMPARE, FORMS, LISTENING_FORMS
from widgets import theme
from widgets.parts import STRETCH, button, column, follow, holding, icon_button, label, row
from widgets.stage.pickers import PhraseEditor, choices_button
from widgets.stage.rebuilding import StageForm

_FORMS = {name: form for name, form in FORMS.items() if name not in LISTENING_FORMS}


def _describe(breakpoint: AnyBreakpoint) -> str:
    if isinstance(breakpoint, CommandBreak):
        return f"When the command {breakpoint.command} is raised"
    if isinstance(breakpoint, ConditionBreak):
        return f"When {breakpoint.text}"
    return f"A node of {Path(breakpoint.node.file).name}: {str(breakpoint.on.name).lower()}"


class BreakpointsPanel(StageForm):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._breakpoints = session.model(SimulationModel).breakpoints
        self._draft: Phrase | None = None
        follow(self, self._breakpoints.changed, self.refresh)
        self.refresh()

    def shape(self) -> tuple[object, ...]:
        return self.stage_editor.chosen.path, self._draft and self._draft.verb.name, *self._breakpoints.all

    def build(self) -> QWidget:
        vocabulary = self.stage_editor.vocabulary()
        draft = self._draft or (vocabulary.example(FORMS[COMPARE]) if vocabulary else Phrase(FORMS[COMPARE]))
        self.condition = PhraseEditor(draft.verb, _FORMS, self.stage_editor.vocabulary)
        self.condition.show_phrase(draft)
        self.condition.edited.connect(self._keep_draft)
        self.add = button("Break on this", self._add_condition, "plus")
        head = row(self.condition, self.add, choices_button("Break on a command", self._commands))
        head.setStretch(0, 1)
        rows = [
            row(
                icon_button("close", "Remove", partial(self._breakpoints.remove, each)),
                label(_describe(each)),
                STRETCH,
            )
            for each in self._breakpoints.all
        ]
        hint = label("To break on a node, a state or a transition, right-click it in the graph.", "dim")
        return holding(column(head, *rows, hint, STRETCH, margin=theme.GAP, gap=theme.GAP // 2))

    def _keep_draft(self, phrase: Phrase) -> None:
        self._draft = phrase
        self.refresh()

    def _commands(self) -> dict[str, partial[None]]:
        names = sorted(commands_of(self.stage_editor.chosen.stage)) if self.stage_editor.chosen.stage else []
        return {name: partial(self._breakpoints.add, CommandBreak(name)) for name in names}

    def _add_condition(self) -> None:
        breakpoint = ConditionBreak(self.condition.phrase.as_condition())
        try:
            if stage := self.stage_editor.chosen.stage:
                breakpoint.bound(stage)
                self._breakpoints.add(breakpoint)
        except Mistake as mistake:
            self.session.notify(str(mistake), Severity.ERROR)
