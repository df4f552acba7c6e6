"""Play, step, speed and the clock, in the top bar."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from engine.editor.simulate import transport
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.pacing import FLAT_OUT
from engine.project.session import Session
from widgets import theme
from widgets.parts import configured, describe, follow, icon_button, label, row

SPEEDS = {0.1: "0.1×", 0.25: "0.25×", 0.5: "0.5×", 1: "1×", 2: "2×", 4: "4×", 16: "16×", FLAT_OUT: "Max"}


class Transport(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run = run = session.model(SimulationModel)
        self.buttons = {
            "reset": icon_button("restore", "Reset (Shift+Space)", partial(transport.reset, session)),
            "previous": icon_button(
                "skip-previous", "Previous change (<)", partial(transport.seek_change, session, -1)
            ),
            "back": icon_button("step-backward", "Back a tick (,)", partial(run.step, -1)),
            "play": icon_button("play", "Play or pause (Space)", partial(transport.play_or_pause, session)),
            "forward": icon_button("step-forward", "Forward a tick (.)", run.step),
            "next": icon_button("skip-next", "Next change (>)", partial(transport.seek_change, session, 1)),
        }
        for name in ("back", "forward"):
            self.buttons[name].setAutoRepeat(True)
        self.buttons["play"].setMinimumWidth(6 * theme.GAP)
        self.buttons["play"].setProperty("primary", True)
        self.speed = configured(QComboBox(), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.speed.addItems(list(SPEEDS.values()))
        self.speed.activated.connect(lambda index: run.set_speed(list(SPEEDS)[index]))
        describe(self.speed, "Speed")
        self.clock = label(role="dim")
        # Unless its size is fixed, each new text lays the whole window out again.
        self.clock.setFixedSize(self.clock.fontMetrics().size(0, "tick 000000   0000.00 s"))
        self.seed = label(role="dim")
        self.leave = icon_button("close", "", self._leave)
        self.leave.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.leave.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the cross follows the words
        self.leave.setCheckable(True)
        self.setLayout(row(row(*self.buttons.values(), gap=2), self.speed, self.clock, self.seed, self.leave))
        for signal in (run.transport_changed, run.rebuilt):
            follow(self, signal, self._show_state)
        follow(self, run.ticked, self._show_clock)
        follow(self, run.stopped, lambda stop: session.notify(f"Breakpoint: {stop.sentence}"))
        self._show_state()

    def _show_state(self) -> None:
        run = self._run
        for button in self.buttons.values():
            button.setEnabled(run.source is not None)
        self.buttons["play"].setIcon(theme.icon("pause" if run.playing else "play", "on_accent"))
        self.speed.setCurrentText(SPEEDS.get(run.speed, ""))
        is_live = bool(run.source and run.source.is_live)
        self.speed.setEnabled(not is_live)
        describe(self.speed, "Speed", "A live game keeps its own time." if is_live else "")
        self._show_seed()
        self._show_clock()

    def _show_seed(self) -> None:
        """A run that is not the stage as written stands out, and one click leaves it."""
        run, is_recording = self._run, bool(self._run.source and not self._run.history)
        seed = "" if run.source is None or run.source.seed is None else f"seed {run.source.seed}"
        is_live = bool(run.source and run.source.is_live)
        noun = "game" if is_live else run.source.noun if run.source else ""
        if is_live:
            describe(self.leave, "Leave the game", "Go back to the stage's own run. The game stays attached.")
        elif is_recording:
            which = f"It is of {seed}. " if seed else ""
            describe(self.leave, f"Leave the {noun}", f"{which}Go back to the stage's own run.")
        else:
            describe(
                self.leave, "Leave this seed", "It varies places and times. Go back to the stage as written."
            )
        self.leave.setText((noun if is_recording else seed).capitalize())
        self.leave.setChecked(True)
        self.leave.setVisible(is_recording or run.is_varied)
        self.seed.setText(seed)
        self.seed.setVisible(not (is_recording or run.is_varied))

    def _leave(self) -> None:
        if self._run.history:
            transport.start_over(self._session)
        else:
            self._run.show_source(None)

    def _show_clock(self) -> None:
        run = self._run
        waiting = "Loading…" if run.loader.is_busy else "No stage"
        self.clock.setText(f"tick {run.tick}   {run.seconds:.2f} s" if run.source else waiting)
        self.clock.setFixedWidth(max(self.clock.width(), self.clock.sizeHint().width()))
