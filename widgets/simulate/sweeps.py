"""The Sweeps panel: the question above, its plot, and the answer below."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.editor.simulate.sweeps import MAX_PLOTTED, Sweeps
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.script.verbs import Mistake
from engine.sim.tuning.question import Goal
from widgets import theme
from widgets.forms.form import Form
from widgets.forms.search import Choice, SearchPopup, by_title
from widgets.parts import (
    STRETCH,
    EmptyState,
    ShrinkingLabel,
    button,
    column,
    describe,
    follow,
    holding,
    icon_button,
    label,
    restyle,
    row,
    tip,
)
from widgets.popups import menu_button
from widgets.simulate.results import export_results

if TYPE_CHECKING:
    from widgets.simulate.sweep_plots import SweepPlot

_END_WIDTH, _COUNT_WIDTH, _SEEDS_WIDTH = 60, 36, 84
_MOST_REMARKS = 8
_LOWEST_PLOT = 110
_HINT = (
    "What does a number do to how often something happens?\n"
    "Right-click one in the inspector and choose Sweep."
)


class SweepPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._sweeps = session, session.model(Sweeps)
        self.form = _QuestionForm(session)
        self.plot: SweepPlot | None = None
        self._plots = QStackedWidget()
        self._plots.addWidget(QWidget())
        self._plots.setMinimumHeight(_LOWEST_PLOT)
        self.remarks = [label(wrap=True) for _ in range(_MOST_REMARKS)]
        for remark in self.remarks:
            remark.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.apply = button("Apply", self._apply, "check", primary=True)
        self._values = ShrinkingLabel(bold=True)
        self._applying = holding(row(self.apply, self._values))
        body = column(
            self.form, self._plots, self._applying, *self.remarks, margin=theme.GAP, gap=theme.GAP // 2
        )
        body.setStretchFactor(self._plots, 1)
        self.pick = button(
            "Pick a number…", lambda: _pick_number(session, self.pick), "magnify", primary=True
        )
        kept = menu_button("bookmark-outline", "Kept sweeps", partial(_fill_kept, self._sweeps))
        self.addWidget(EmptyState("chart-bell-curve-cumulative", _HINT, self.pick, kept))
        self.addWidget(holding(body))
        self.form.watch(self._sweeps.changed)
        follow(self, self._sweeps.changed, self._refresh)
        follow(self, theme.changed, self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        sweeps, result, remarks = self._sweeps, self._sweeps.result, self._sweeps.remarks()
        self.setCurrentIndex(int(bool(sweeps.asked.question.axes)))
        for shown, (role, text) in zip(self.remarks, remarks, strict=False):
            shown.setText(text)
            restyle(shown, role=role)
        for at, shown in enumerate(self.remarks):
            shown.setVisible(at < len(remarks))
        self._applying.setVisible(bool(sweeps.picked))
        self._values.setText(result.describe(sweeps.picked) if result and sweeps.picked else "")
        if self.isVisible():
            self._show_plot()

    def _show_plot(self) -> None:
        result, outcome = self._sweeps.result, self._sweeps.outcome
        if result is None or outcome is None or not result.points:
            self._plots.setCurrentIndex(0)
            return
        from widgets.simulate.sweep_plots import plot_for  # pyqtgraph is slow to load

        kind = plot_for(result)
        plot = self._plots.findChild(kind)
        if plot is None:
            self._plots.addWidget(plot := kind())
            plot.point_picked.connect(self._sweeps.open_point)
        self.plot = plot
        self._plots.setCurrentWidget(plot)
        plot.show_sweep(result, outcome, self._sweeps.picked)

    def _apply(self) -> None:
        with self._session.complaining():
            self._sweeps.apply()


class _QuestionForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sweeps = session.model(Sweeps)

    def shape(self) -> Hashable:
        return tuple(axis.name for axis in self._sweeps.asked.question.axes)

    def build(self) -> None:
        asked = self._sweeps.asked
        for axis in asked.question.axes:
            title = ShrinkingLabel(asked.title(axis.name), bold=True)
            title.setToolTip(tip(axis.name))
            low, high, count = map(self.control, asked.range_bindings(axis.name))
            for control, width in ((low, _END_WIDTH), (high, _END_WIDTH), (count, _COUNT_WIDTH)):
                control.setFixedWidth(width)
            remove = self.tool(
                "close", f"Stop varying {asked.title(axis.name)}", partial(asked.remove, axis.name)
            )
            self.add_row("", title, low, label(" to ", "dim"), high, label(" in ", "dim"), count, remove)
        outcome, seeds = self.control(asked.outcome_binding()), self.control(asked.seeds_binding())
        seeds.setFixedWidth(_SEEDS_WIDTH)
        asks = label(role="dim")
        self.add_row("", asks, outcome, seeds).setStretchFactor(outcome, 1)
        self.on_refresh(lambda: asks.setText("Mean of " if asked.question.is_of_measure else "How often "))
        self._add_buttons(len(asked.question.axes))

    def _add_buttons(self, numbers: int) -> None:
        sweeps = self._sweeps
        starts: list[QWidget] = [button("Sweep", partial(sweeps.start, Goal.SWEEP), "play")] * (
            numbers <= MAX_PLOTTED
        )
        if numbers == 1:
            starts += [
                button("Solve for", partial(sweeps.start, Goal.SOLVE), "target"),
                self.control(sweeps.asked.target_binding()),
            ]
            describe(
                starts[-2], "Solve for", "Find the value that gives this rate, and check it on fresh seeds."
            )
            starts[-1].setFixedWidth(_END_WIDTH)
        else:
            starts.append(button("Rank", partial(sweeps.start, Goal.RANK), "sort-descending"))
            describe(starts[-1], "Rank", "Vary each number alone, to see which moves the rate most.")
        stop = icon_button("stop", "Stop", sweeps.stop)
        add = icon_button("plus", "Add a number", lambda: _pick_number(self.session, add))
        more = menu_button("bookmark-outline", "Keep or export", self._fill_menu, text=False)
        self.add_row("", *starts, STRETCH, stop, add, more)
        self.on_refresh(lambda: stop.setVisible(sweeps.is_running))

    def _fill_menu(self, menu: QMenu) -> None:
        menu.addAction("Keep in the stage", self._sweeps.asked.keep)
        export = partial(export_results, self, self.session, self._sweeps, "sweep")
        menu.addAction("Export the results…", export).setEnabled(self._sweeps.result is not None)
        if self._sweeps.asked.kept():
            menu.addSeparator()
            _fill_kept(self._sweeps, menu)


def _fill_kept(sweeps: Sweeps, menu: QMenu) -> None:
    if not (kept := sweeps.asked.kept()):
        menu.addAction("This stage keeps none").setEnabled(False)
        return
    for name, question in kept.items():
        menu.addAction(theme.icon("play"), name.replace("&", "&&"), partial(sweeps.run_kept, question))
    removals = menu.addMenu("Remove")
    for name in kept:
        removals.addAction(name.replace("&", "&&"), partial(sweeps.asked.forget, name))


def _pick_number(session: Session, anchor: QWidget) -> None:
    def choose(name: str) -> None:
        try:
            sweeps.sweep_number(name, as_well=True)
        except Mistake as mistake:
            session.notify(str(mistake), Severity.WARNING)

    sweeps = session.model(Sweeps)
    choices = [Choice(name, partial(choose, name)) for name in sweeps.asked.numbers()]
    popup = SearchPopup(anchor.window(), "Find a number", by_title(choices))
    popup.open_at(anchor.mapToGlobal(anchor.rect().bottomLeft()))
