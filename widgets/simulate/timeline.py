"""The timeline: its lanes, their tools, and a bar for what needs the user's eye."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from engine.editor.simulate.describe import Alert, alerts
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.editor.simulate.stuck import StuckCauses
from engine.editor.stage.completions import Completions
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.script.verbs import Mistake
from widgets import theme
from widgets.forms.search import Choice, Find, SearchPopup, by_title
from widgets.parts import STRETCH, button, column, describe, holding, icon_button, label, row
from widgets.simulate.lanes import Lanes
from widgets.simulate.live import keep_fresh
from widgets.simulate.stuck_bar import StuckBar

_LIST_WIDTH = 560


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class TimelinePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._run = session, session.model(SimulationModel)
        self._inputs = session.model(RecordedInputs)
        self.plot = self._list_button("chart-line", "Plot", "Find a key or field to plot", self._plottable)
        self.lanes = Lanes(session)
        self.lanes.put_in_corner(
            self.plot,
            STRETCH,
            icon_button("magnify-minus-outline", "Zoom out (Ctrl+wheel)", partial(self.lanes.zoom, 2)),
            icon_button("magnify-plus-outline", "Zoom in (Ctrl+wheel)", partial(self.lanes.zoom, 0.5)),
            icon_button("arrow-expand-horizontal", "Show the whole run", self.lanes.fit),
        )
        self.alerts = self._list_button("alert", "Warnings", "Find a warning to go to", self._alerts)
        self.alerts.setIcon(theme.icon("alert", "warning"))
        self.parting = label(role="dim")
        self.parting.setIndent(theme.GAP)
        self.forget = self._list_button("close", "Remove an input", "Find an input to remove", self._removals)
        self.save_inputs = button("", self._inputs.save)
        describe(
            self.save_inputs, "Save inputs", "Write what you did in this run into the stage, as timed steps."
        )
        self.stuck = StuckBar(session, self)
        bar = row(self.alerts, self.parting, self.stuck, self.forget, self.save_inputs, margin=2)
        bar.setStretchFactor(self.stuck, 1)
        self._bar = holding(bar)
        layout = column(self.lanes, self._bar, gap=0)  # below, so that the ruler stays put when it appears
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._bar.hide()
        keep_fresh(self, session, self._show_state, self._run.history_changed, self._run.ticked)

    def _list_button(self, glyph: str, text: str, prompt: str, choices: Callable[[], Find]) -> QToolButton:
        def show() -> None:
            SearchPopup(self, prompt, choices(), width=_LIST_WIDTH).open_at(
                made.mapToGlobal(made.rect().bottomLeft())
            )

        made = icon_button(glyph, text, show)
        made.setText(text)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        describe(made, text, f"{prompt}.")
        return made

    def _plottable(self) -> Find:
        stage, mine = self._run.stage, f"{self._session.selection.entity}."
        paths = (
            [p for p in Completions(stage, []).fields() if not p.endswith((".state", ".node"))]
            if stage
            else []
        )
        paths.sort(key=lambda path: not path.startswith(mine))
        find = by_title([Choice(path, partial(self._add_plot, path)) for path in paths])
        return lambda typed: (
            find(typed) or [Choice(typed, partial(self._add_plot, typed.strip()), "as typed")]
        )

    def _add_plot(self, path: str) -> None:
        try:
            self._session.model(Plots).add(path)
        except Mistake as mistake:
            self._session.notify(str(mistake), Severity.WARNING)
        self.lanes.verticalScrollBar().setValue(0)

    def _alerts(self) -> Find:
        found = alerts(self._run.source, self._session.model(StuckCauses).cause) if self._run.source else []
        return by_title(
            [Choice(it.sentence, partial(self._go_to, it), help=f"{it.sentence} {it.fix}") for it in found]
        )

    def _go_to(self, alert: Alert) -> None:
        self._run.seek(alert.tick)
        if alert.lane:
            self._session.selection.pick_entity(alert.lane)

    def _removals(self) -> Find:
        """Those nearest to the cursor come first."""
        inputs = sorted(enumerate(self._inputs.all), key=lambda each: abs(each[1].tick - self._run.tick))
        return by_title(
            [Choice(f"Tick {it.tick}: {it.step}", partial(self._inputs.remove, at)) for at, it in inputs]
        )

    def _show_state(self) -> None:
        source = self._run.source
        warnings, inputs = len(alerts(source)) if source else 0, len(self._inputs.all)
        parting = source.parting_tick if source else None
        self.plot.setEnabled(source is not None)
        self.alerts.setText(_counted(warnings, "warning"))
        self.alerts.setVisible(warnings > 0)
        other = source.ghost_name if source else ""
        self.parting.setText("" if parting is None else f"Parts from {other} at tick {parting}")
        self.save_inputs.setText(f"Save {_counted(inputs, 'input')} into the stage")
        self.forget.setVisible(inputs > 0)
        self.save_inputs.setVisible(inputs > 0)
        self._bar.setVisible(bool(warnings or inputs or self.parting.text()))
