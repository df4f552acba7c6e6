"""A bus's strip, and the master's loudness readout."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from engine.audio.analysis.levels import SILENCE_DB, decibels, level_text
from engine.audio.analysis.report import SAFE_TRUE_PEAK
from engine.audio.components import FIRST_USER_BUS, MASTER_BUS
from engine.audio.mix.description import Bus
from engine.editor.mix.faders import Faders
from engine.editor.mix.metering import Metering
from engine.editor.mix.model import MixModel
from engine.editor.mix.switches import EQUALISER, is_on
from engine.view.colours import Role
from widgets import theme
from widgets.mix.chips import Chip
from widgets.mix.controls import Fader
from widgets.mix.meter import MeterBar
from widgets.mix.painting import LEFT, RIGHT, TINY_TEXT_PIXELS, caption, fill_rounded, pen, smooth
from widgets.parts import column, describe, row

STRIP_WIDTH = 76

_HEAD = 53
_ROUTE = QRectF(0, 41, STRIP_WIDTH, 13)
_LAMPS: tuple[tuple[str, Role, tuple[str, ...]], ...] = (
    ("V", "pink", ("effect", "distortion")),
    ("F", "teal", ("highpass", "lowpass", EQUALISER)),
    ("C", "orange", ("threshold",)),
    ("D", "purple", ("duck",)),
    ("R", "blue", ("reverb", "delay")),
)


def bus_role(number: int) -> Role:
    return "grey" if number == MASTER_BUS else theme.hue(number - 1)


class Strip(QWidget):
    """Any click on it selects its bus."""

    def __init__(self, mixing: MixModel, faders: Faders, name: str) -> None:
        super().__init__()
        self._mixing, self._faders, self.name = mixing, faders, name
        self._number = mixing.editor.mix.bus_names.index(name)
        self._bus, self._is_selected, self._is_dynamic = Bus(name), False, False
        self.fader = Fader(
            f"{name} volume", "The level in the game state that is lit. It acts before the effects."
        )
        self.fader.more_actions = self._fill_menu
        self.fader.edited.connect(self._set_volume)
        self.fader.installEventFilter(self)
        self.meter = MeterBar(f"{name} level")
        self.meter.setParent(self.fader)
        self.meter.cleared.connect(lambda: mixing.metering.clear())
        self.mute = Chip("M", lambda: mixing.monitor.toggle_mute(name), "red")
        self.solo = Chip("S", lambda: mixing.monitor.toggle_solo(name), "running")
        for chip, title in ((self.mute, "Mute"), (self.solo, "Solo")):
            describe(chip, f"{title} {name}", "For listening only: it is not saved, and not rendered.")
            chip.setFixedSize(32, 18)
        self.solo.setEnabled(self._number != MASTER_BUS)
        layout = column(self.fader, row(self.mute, self.solo, gap=4), gap=3)
        layout.setContentsMargins(0, _HEAD, 0, 4)
        self.setLayout(layout)
        self.setFixedWidth(STRIP_WIDTH)
        self._is_lacking = self._number >= FIRST_USER_BUS and not mixing.editor.mix.is_late
        lacking = "* Not in Origin 0.1.0, which has four buses. " * self._is_lacking
        lamps = "The letters: Voice or distortion, Filters or equaliser, Compressor, Duck, Reverb or echo."
        describe(self, f"{name} bus", f"{lacking}Click to edit its effects. {lamps}")

    def show_bus(self, bus: Bus) -> None:
        monitor = self._mixing.monitor
        self._bus, self._is_selected = bus, bus.name == self._mixing.editor.bus.name
        self._is_dynamic = is_on(bus, "threshold") or is_on(bus, "duck")
        listening = monitor.listening
        is_heard = listening.gain_of(bus.name) and (
            self._number == MASTER_BUS or listening.passes_solo(bus.name)
        )
        self.fader.shared = bus.settings["volume"] if self._faders.has_own_level(bus.name) else None
        self.fader.show_value(self._faders.level(bus), bus_role(self._number) if is_heard else "faint")
        self.mute.light(bus.name in monitor.muted_buses)
        self.solo.light(bus.name in monitor.soloed)
        self.update()

    def show_readings(self) -> None:
        metering = self._mixing.metering
        reduction, duck = metering.dynamics(self._number) if self._is_dynamic else (0, 1)
        meter = metering.meter(None if self._number == MASTER_BUS else self._number)
        self.meter.show_levels(meter, reduction - decibels(duck))

    def _set_volume(self, volume: float, gesture: Hashable) -> None:
        self._faders.set_level(self.name, volume, gesture)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.MouseButtonPress:
            self._mixing.editor.select_bus(self.name)
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._mixing.editor.select_bus(self.name)
        is_on_route = event.button() is Qt.MouseButton.LeftButton and _ROUTE.contains(event.position())
        if is_on_route and self._number >= FIRST_USER_BUS:
            self._fill_parents(menu := self._new_menu())
            menu.popup(self.mapToGlobal(_ROUTE.bottomLeft().toPoint()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._fill_menu(menu := self._new_menu())
        menu.popup(event.globalPos())

    def _new_menu(self) -> QMenu:
        menu = QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _fill_menu(self, menu: QMenu) -> None:
        editor = self._mixing.editor
        if self._faders.has_own_level(self.name):
            title = f"Use the bus's own level in {self._faders.state.name}"
            menu.addAction(title, partial(self._faders.follow_bus, self.name))
        menu.addSeparator()
        if self._number >= FIRST_USER_BUS:
            self._fill_parents(menu.addMenu("Feed into"))
        title = "Reset bus" if editor.keeps(self.name) else "Remove bus"
        menu.addAction(title, lambda: editor.remove_bus(self.name)).setEnabled(self._bus.declared)

    def _fill_parents(self, menu: QMenu) -> None:
        editor = self._mixing.editor
        for name in (
            bus.name for bus in editor.buses_in_use if bus.name in editor.mix.parents_for(self.name)
        ):
            action = menu.addAction(name, partial(editor.set_bus, self.name, {"parent": name}))
            action.setCheckable(True)
            action.setChecked(name == editor.mix.bus_name(self._bus.settings["parent"]))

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
            caption(painter, self.width() / 2, 17, name + "*" * self._is_lacking, "text")
            if self._number != MASTER_BUS:
                painter.setFont(theme.font(TINY_TEXT_PIXELS))
                parent, is_free = self._bus.settings["parent"], self._number >= FIRST_USER_BUS
                route = f"→ {self._mixing.editor.mix.bus_name(parent)}"
                route = painter.fontMetrics().elidedText(
                    route, Qt.TextElideMode.ElideRight, self.width() - 18
                )
                ink = bus_role(parent) if parent else "dim" if is_free else "faint"
                caption(painter, self.width() / 2, _ROUTE.center().y() + 1, route + " ▾" * is_free, ink)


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
