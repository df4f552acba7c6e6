"""Asking for a loudness, and what came of it."""

from PySide6.QtCore import Qt

from engine.editor.mix.loudness import LoudnessTarget
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.project.session import Session
from widgets.forms.number_field import NumberField
from widgets.mix.watching import Watcher
from widgets.parts import button, column, describe, label, restyle, row

_WIDTH = 360


class TargetPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model = session.model(LoudnessTarget)
        self._model.forget()
        self.level = NumberField(-60, -5, "LUFS")
        describe(self.level, "Target", "About −16 suits phones and the web, and −23 consoles.")
        self.level.show_value(self._model.target)
        self.level.edited.connect(lambda level: setattr(self._model, "target", level))
        self.find_levels = button("Find the levels", self._model.reach, primary=True)
        self.new_stage = button("New stage", session.model(StageEditor).new_stage, primary=True)
        self.outcome = label(wrap=True)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.outcome.setFixedHeight(5 * self.outcome.fontMetrics().lineSpacing())  # the pop-up must not move
        self.setLayout(
            column(
                label("Loudness target", bold=True),
                row(self.level, self.find_levels, self.new_stage),
                self.outcome,
            )
        )
        self.setFixedWidth(_WIDTH)
        self._run = session.model(SimulationModel)
        self.watch(self._show_outcome, self._model.changed, self._run.source_changed)

    def _show_outcome(self) -> None:
        self.new_stage.setVisible(self._run.chosen.path is None)
        self.find_levels.setVisible(self._run.chosen.path is not None)
        self.find_levels.setEnabled(self._model.can_measure)
        self.outcome.setText(self._model.outcome or self._model.purpose)
        restyle(
            self.outcome, role="warning" if self._model.is_bad else "text" if self._model.outcome else "dim"
        )
