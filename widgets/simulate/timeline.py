"""The timeline with its buttons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.editor.stage.editor import StageEditor
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.history.timeline import Flag
from engine.sim.script.verbs import Mistake
from widgets import theme
from widgets.parts import STRETCH, button, column, describe, icon_button, label, row
from widgets.simulate.lanes import Lanes
from widgets.simulate.live import keep_fresh
from widgets.stage.pickers import Picker, choices_button

_MAX_LISTED = 30
_PICKER_WIDTH = 220


class TimelinePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stage_editor = session, session.model(StageEditor)
        self._run = run = session.model(SimulationModel)
        self._recorded = session.model(RecordedInputs)
        self.lanes = Lanes(session)
        self.plot = Picker("Plot a key or field…", self._plottable)
        self.plot.setFixedWidth(_PICKER_WIDTH)
        self.plot.picked.connect(self._add_plot)
        self.unplot = choices_button("Remove a plot", self._plots, "close")
        self.flags = choices_button("", self._flags, "alert")
        self.flags.setIcon(theme.icon("alert", "warning"))
        describe(self.flags, "Flags", "Agents that were stuck, jittered or flipped between branches.")
        self.forget = choices_button("Remove an input", self._inputs, "close")
        self.parting = label(role="dim")
        self.save_inputs = button("", self._recorded.save)
        describe(
            self.save_inputs, "Save inputs", "Write what you did in this run into the stage, as timed steps."
        )
        zooms = (
            icon_button("magnify-minus-outline", "Zoom out (Ctrl+wheel)", partial(self.lanes.zoom, 2)),
            icon_button("magnify-plus-outline", "Zoom in (Ctrl+wheel)", partial(self.lanes.zoom, 0.5)),
            icon_button("arrow-expand-horizontal", "Show the whole run", self.lanes.fit),
        )
        bar = row(
            self.plot,
            self.unplot,
            self.flags,
            self.parting,
            STRETCH,
            self.forget,
            self.save_inputs,
            *zooms,
            gap=theme.GAP // 2,
        )
        bar.setContentsMargins(theme.GAP // 2, theme.GAP // 2, theme.GAP // 2, 0)
        layout = column(bar, gap=2)
        layout.addWidget(self.lanes, 1)
        self.setLayout(layout)
        keep_fresh(
            self,
            session,
            self._show_state,
            run.history_changed,
            session.model(Plots).changed,
            run.rebuilt,
            run.ticked,
        )

    def _plottable(self) -> list[str]:
        vocabulary, mine = self._stage_editor.vocabulary(), f"{self._session.selection.entity}."
        paths = (
            [path for path in vocabulary.fields() if not path.endswith((".state", ".node"))]
            if vocabulary
            else []
        )
        return sorted(paths, key=lambda path: not path.startswith(mine))

    def _add_plot(self, path: str) -> None:
        if path:
            self.plot.show_value("")
            self.plot.clearFocus()
            try:
                self._session.model(Plots).add(path)
            except Mistake as mistake:
                self._session.notify(str(mistake), Severity.WARNING)
            self.lanes.verticalScrollBar().setValue(0)

    def _plots(self) -> dict[str, Callable[[], object]]:
        return (
            {path: partial(self._session.model(Plots).remove, path) for path in self._run.timeline.series}
            if self._run.timeline
            else {}
        )

    def _flags(self) -> dict[str, Callable[[], object]]:
        timeline = self._run.timeline
        if timeline is None:
            return {}
        flags = timeline.flags()[:_MAX_LISTED]
        return {
            f"{flag.start / timeline.rate:.1f} s: {flag.sentence}": partial(self._go_to, flag)
            for flag in flags
        }

    def _inputs(self) -> dict[str, Callable[[], object]]:
        """Those nearest to the cursor."""
        inputs, run = self._recorded.all, self._run
        nearest = sorted(range(len(inputs)), key=lambda place: abs(inputs[place].tick - run.tick))[
            :_MAX_LISTED
        ]
        return {
            f"Tick {inputs[at].tick}: {inputs[at].step}": partial(self._recorded.remove, at)
            for at in sorted(nearest)
        }

    def _go_to(self, flag: Flag) -> None:
        self._run.seek(flag.start)
        self._session.selection.pick_entity(flag.lane)

    def _show_state(self) -> None:
        run = self._run
        flags = len(run.timeline.flags()) if run.timeline else 0
        self.flags.setText(f"{flags} flagged")
        self.flags.setVisible(flags > 0)
        self.unplot.setVisible(bool(run.timeline and run.timeline.series))
        count = len(self._recorded.all)
        self.save_inputs.setText(f"Save {count} input{'' if count == 1 else 's'} into the stage")
        self.forget.setVisible(bool(self._recorded.all))
        self.save_inputs.setVisible(bool(self._recorded.all))
        parting = run.source.parting_tick if run.source else None
        self.parting.setText("" if parting is None else f"Parts from the earlier run at tick {parting}")
