"""A bus's strip, and the master's loudness readout."""

from collections.abc import Hashable

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from engine.audio.analysis.levels import SILENCE_DB, decibels, level_text
from engine.audio.analysis.report import SAFE_TRUE_PEAK
from engine.audio.components import MASTER_BUS, ORIGIN_BUSES
from engine.audio.mix.description import BUS, Bus
from engine.editor.mix.metering import Metering
from engine.editor.mix.model import MixModel
from engine.editor.mix.switches import is_on
from engine.view.colours import Role
from widgets import theme
from widgets.mix.chips import Chip
from widgets.mix.controls import Fader
from widgets.mix.meter import MeterBar
from widgets.mix.painting import LEFT, RIGHT, caption, fill_rounded, pen, smooth
from widgets.parts import column, describe, row

STRIP_WIDTH = 76

_HEAD = 42
_LAMPS: tuple[tuple[str, Role, tuple[str, ...]], ...] = (
    ("V", "pink", ("effect",)),
    ("F", "teal", ("highpass", "lowpass")),
    ("C", "orange", ("threshold",)),
    ("D", "purple", ("duck",)),
    ("R", "blue", ("reverb",)),
)


def bus_role(number: int) -> Role:
    return "grey" if number == MASTER_BUS else theme.hue(number - 1)


class Strip(QWidget):
    """Any click on it selects its bus."""

    def __init__(self, mixing: MixModel, name: str) -> None:
        super().__init__()
        self._mixing, self.name = mixing, name
        self._number = mixing.editor.mix.bus_names.index(name)
        self._bus, self._is_selected, self._is_dynamic = Bus(name), False, False
        self.fader = Fader(f"{name} volume", BUS.by_name["volume"].help)
        self.fader.edited.connect(self._set_volume)
        self.fader.installEventFilter(self)
        self.meter = MeterBar(f"{name} level")
        self.meter.setParent(self.fader)
        self.meter.cleared.connect(lambda: mixing.metering.clear())
        self.mute = Chip("M", lambda: mixing.monitor.toggle_mute(name), "red")
        self.solo = Chip("S", lambda: mixing.monitor.toggle_solo(name), "running")
        for chip, title in ((self.mute, "Mute"), (self.solo, "Solo")):
            describe(chip, f"{title} {name}", "For listening only: it is not saved, and not rendered.")
            chip.setFixedWidth(32)
        self.solo.setEnabled(self._number != MASTER_BUS)
        layout = column(self.fader, row(self.mute, self.solo, gap=4), gap=4)
        layout.setContentsMargins(0, _HEAD, 0, 5)
        self.setLayout(layout)
        self.setFixedWidth(STRIP_WIDTH)
        lacking = "" if name in ORIGIN_BUSES else "* Not in Origin 0.1.0, which has four buses. "
        lamps = "The letters light for its Voice effect, Filters, Compressor, Duck and Reverb."
        describe(self, f"{name} bus", f"{lacking}Click to edit its effects. {lamps}")

    def show_bus(self, bus: Bus) -> None:
        monitor = self._mixing.monitor
        self._bus, self._is_selected = bus, bus.name == self._mixing.editor.bus.name
        self._is_dynamic = is_on(bus, "threshold") or is_on(bus, "duck")
        listening = monitor.listening
        is_heard = listening.gain_of(bus.name) and (
            self._number == MASTER_BUS or listening.passes_solo(bus.name)
        )
        self.fader.show_value(bus.settings["volume"], bus_role(self._number) if is_heard else "faint")
        self.mute.light(bus.name in monitor.muted_buses)
        self.solo.light(bus.name in monitor.soloed)
        self.update()

    def show_readings(self) -> None:
        metering = self._mixing.metering
        reduction, duck = metering.dynamics(self._number) if self._is_dynamic else (0, 1)
        meter = metering.meter(None if self._number == MASTER_BUS else self._number)
        self.meter.show_levels(meter, reduction - decibels(duck))

    def _set_volume(self, volume: float, gesture: Hashable) -> None:
        self._mixing.editor.set_bus(self.name, {"volume": volume}, gesture)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.MouseButtonPress:
            self._mixing.editor.select_bus(self.name)
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._mixing.editor.select_bus(self.name)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        editor, menu = self._mixing.editor, QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        title = "Reset Bus" if editor.keeps(self.name) else "Remove Bus"
        menu.addAction(title, lambda: editor.remove_bus(self.name)).setEnabled(self._bus.declared)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        top = round(self.fader.height_of(self.fader.scale.high))
        self.meter.setGeometry(Fader.TRACK_X + 15, top, 20, round(self.fader.travel()))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with smooth(self) as painter:
            painter.setPen(pen("accent", 1.5) if self._is_selected else pen("line"))
            painter.setBrush(theme.colour("raised"))
            painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
            fill_rounded(
                painter, QRectF(5, 4, self.width() - 10, 3), theme.colour(bus_role(self._number)), 1.5
            )
            for place, (letter, role, effects) in enumerate(_LAMPS):
                is_lit = any(is_on(self._bus, effect) for effect in effects)
                lamp = QRectF(6 + 13 * place, 27, 12, 13)
                fill_rounded(
                    painter, lamp, theme.colour(role if is_lit else "sunken", 1 if is_lit else 0.5), 2
                )
                caption(
                    painter, lamp.center().x(), lamp.center().y(), letter, "on_accent" if is_lit else "faint"
                )
            painter.setFont(theme.font(theme.TEXT_PIXELS - 1, bold=True))
            name = painter.fontMetrics().elidedText(self.name, Qt.TextElideMode.ElideRight, self.width() - 10)
            caption(painter, self.width() / 2, 17, name + "*" * (self.name not in ORIGIN_BUSES), "text")


class LoudnessReadout(QWidget):
    _ROWS = (("Integrated", "LUFS"), ("Short-term", "LUFS"), ("Momentary", "LUFS"), ("True peak", "dBTP"))

    def __init__(self, mixing: MixModel) -> None:
        super().__init__()
        self._mixing = mixing
        self.readings = (SILENCE_DB,) * len(self._ROWS)
        self.setFixedWidth(STRIP_WIDTH + 8)
        describe(
            self,
            "Loudness",
            "Over all that has played, the last 3 s and the last 0.4 s. Click to start afresh.",
        )

    def show_readings(self, metering: Metering) -> None:
        meter = metering.loudness
        levels = meter.integrated, meter.short_term, meter.momentary, meter.true_peak
        if (readings := tuple(round(level, 1) for level in levels)) != self.readings:
            self.readings = readings
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._mixing.metering.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.height() / len(self._ROWS)
        with smooth(self) as painter:
            fill_rounded(painter, QRectF(self.rect()), theme.colour("sunken"))
            for place, ((title, unit), level) in enumerate(zip(self._ROWS, self.readings, strict=True)):
                middle, right = (place + 0.5) * height, self.width() - theme.GAP
                is_hot = unit == "dBTP" and level > SAFE_TRUE_PEAK
                painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS - 1))
                caption(painter, theme.GAP, middle - 10, title, "dim", LEFT)
                caption(painter, right + 3, middle + 9, unit, "faint", RIGHT)
                painter.setFont(theme.font(theme.TITLE_PIXELS, bold=True))
                caption(
                    painter, theme.GAP - 1, middle + 7, level_text(level), "red" if is_hot else "text", LEFT
                )
