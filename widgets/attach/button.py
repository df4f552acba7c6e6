"""The top bar's Attach button, whose menu drives the game."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu, QSpinBox, QWidget

from engine.editor.attach.model import Address, Attachment
from engine.editor.attach.predictions import Predictions
from engine.editor.attach.saving import save_game_recording
from engine.editor.sharing.recording_format import SUFFIX
from engine.link.comparing.comparison import Comparison
from engine.link.probe import MAX_PORT
from engine.project.session import Session
from widgets import theme
from widgets.exporting import ask_where_to_export
from widgets.parts import button, column, describe, follow, holding, label
from widgets.popups import add_action, menu_button, pop_up

_FORM_WIDTH = 300
_FINDINGS_WIDTH = 440
_NOT_ATTACHED = "Attach to a game first."
_NOT_SHOWN = "Attach to a game, or show its recording, first."


class AttachButton(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._game = session, session.model(Attachment)
        self.button = menu_button("lan-connect", "Attach", self._fill)
        self.button.setParent(self)
        follow(self, self._game.changed, self._show_state)
        self._show_state()

    def sizeHint(self) -> QSize:
        words = self.fontMetrics().horizontalAdvance("Attaching…")
        return self.minimumSizeHint() + QSize(words + theme.GAP, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.ICON_SIZE + 2 * theme.GAP, self.button.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a small screen, its words give way to the transport."""
        styles, has_room = Qt.ToolButtonStyle, self.width() >= self.sizeHint().width()
        self.button.setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if has_room else styles.ToolButtonIconOnly
        )
        self.button.resize(self.size())

    def _show_state(self) -> None:
        game = self._game
        text = "Attached" if game.is_attached else "Attaching…" if game.link else "Attach"
        self.button.setText(text)
        self.button.setIcon(theme.icon("lan-connect", "green" if game.is_attached else "text"))
        describe(self.button, text, "Watch and drive the game that `og dev` runs on this machine.")

    def _fill(self, menu: QMenu) -> None:
        game, predictions = self._game, self._session.model(Predictions)
        add, shown = partial(add_action, menu), game.shown
        unless_attached, unless_shown = _NOT_ATTACHED * (not game.is_attached), _NOT_SHOWN * (not shown)
        if game.link:
            add("Detach", game.detach)
        else:
            add(f"Attach to the game on port {game.address.port}", game.attach)
            add("Another port or output folder…", lambda: pop_up(self.button, AddressForm(game)))
        every_tick = menu.addAction("Record every tick (slows the game)")
        every_tick.setCheckable(True)
        every_tick.setChecked(game.every_tick)
        every_tick.triggered.connect(game.record_every_tick)
        menu.addSeparator()
        add("Take a snapshot", game.take_snapshot, unless_attached)
        for snapshot in reversed(game.snapshots):
            add(f"Go back to tick {snapshot.tick}", partial(game.go_back, snapshot))
        menu.addSeparator()
        add("Make a stage from here", predictions.make_stage, unless_shown)
        start = f" from tick {predictions.start_of(shown)[1]}" if shown else ""
        add(f"Compare with the prediction{start}", predictions.compare, unless_shown)
        if shown and (comparison := shown.comparison):
            add("What the comparison found…", lambda: pop_up(self.button, _findings(comparison)))
        add("Save the recording…", self._save, unless_shown)
        menu.addSeparator()
        for run in filter(None, [game.live, *reversed(game.earlier)]):
            ticks = f"Show the recording of ticks {run.timeline.first_tick} to {run.timeline.last_tick}"
            if run is not shown:
                add("Show the game" if run.is_live else ticks, partial(game.show, run))

    def _save(self) -> None:
        offered, live = self._session.project.folder / f"game{SUFFIX}", self._game.shown
        if live and (path := ask_where_to_export(self, "Save the recording", offered, {SUFFIX: "Recording"})):
            with self._session.complaining():
                save_game_recording(self._session, live, path)


def _findings(comparison: Comparison) -> QWidget:
    caveats = (label(each, "dim", wrap=True) for each in comparison.caveats)
    card = holding(column(label(comparison.verdict, wrap=True), *caveats))
    card.setFixedWidth(_FINDINGS_WIDTH)
    return card


class AddressForm(QWidget):
    def __init__(self, game: Attachment) -> None:
        super().__init__()
        self._game = game
        self.port = QSpinBox(minimum=1, maximum=MAX_PORT, value=game.address.port)
        self.out = QLineEdit(game.address.out)
        describe(self.port, "Port", "As given to `og dev --port`.")
        describe(self.out, "Output folder", "Where the game writes its dumps, from the project's folder.")
        self.out.returnPressed.connect(self._attach)
        self.port.lineEdit().returnPressed.connect(self._attach)
        fields = QFormLayout()
        fields.addRow(label("Port"), self.port)
        fields.addRow(label("Output folder"), self.out)
        self.setMinimumWidth(_FORM_WIDTH)
        self.setLayout(column(fields, button("Attach", self._attach, primary=True)))
        self.setFocusProxy(self.port)
        self.port.selectAll()  # the field is full, so it would ignore typed digits

    def _attach(self) -> None:
        if self.isVisible():  # a spin box reports Enter twice
            self.port.interpretText()
            self._game.address = Address(self.port.value(), self.out.text().strip())
            self._game.attach()
            self.window().close()
