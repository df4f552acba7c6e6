"""A stereo level meter."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QLinearGradient, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from engine.audio.analysis.levels import Meter, gain_of
from engine.view.colours import Role
from widgets import theme
from widgets.mix.scales import FADER
from widgets.parts import describe

_ZONES: tuple[tuple[float, Role], ...] = ((-18, "green"), (-9, "yellow"), (-3, "orange"), (0, "red"))
_FLOOR = gain_of(-72)
_LAMP = 6
_LANE = 7
_DEEPEST_REDUCTION = 24


class MeterBar(QWidget):
    """RMS is solid, the peak is pale, the held peak is a line, and the lamp at the end shows clipping."""

    cleared = Signal()

    def __init__(self, name: str, orientation: Qt.Orientation = Qt.Orientation.Vertical) -> None:
        super().__init__()
        self._upright = orientation is Qt.Orientation.Vertical
        self._ground: Role = "raised" if self._upright else "window"
        self._trough: Role = "sunken" if self._upright else "line"
        self.lengths = [[0, 0]] * 3
        """The pixels that RMS, peak and held peak reach in each channel."""
        self.clipped = False
        self.turned_down = 0
        """The pixels of the bar that hangs beside an upright meter."""
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or all beneath it repaints with it
        describe(
            self, name, "Solid is RMS, pale is the peak, and the line holds it. Click to clear the lamp."
        )

    def _size(self) -> tuple[int, int]:
        return (self.height(), self.width()) if self._upright else (self.width(), self.height())

    def show_levels(self, meter: Meter, reduction: float = 0.0) -> None:
        """Repaints only if a pixel would change, so a silent meter costs next to nothing."""
        levels = np.array([meter.rms, meter.peak, meter.held])
        lengths = (FADER.share(levels) * (levels > _FLOOR) * self._size()[0]).astype(int).tolist()
        shown = lengths, meter.clipped, round(min(reduction / _DEEPEST_REDUCTION, 1) * self._size()[0])
        if shown != (self.lengths, self.clipped, self.turned_down):
            self.lengths, self.clipped, self.turned_down = shown
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.cleared.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        length, breadth = self._size()
        lane, room = _LANE, length - _LAMP - 1
        colours = QLinearGradient(0, 0, length, 0)
        for level, role in _ZONES:
            colours.setColorAt(FADER.position(gain_of(level)), theme.colour(role))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(self._ground))
            if self._upright:
                painter.setTransform(QTransform(0, -1, 1, 0, 0, length))
            hanging = QRectF(length - self.turned_down, 2 * lane + 3, self.turned_down, breadth)
            painter.fillRect(hanging, theme.colour("purple"))
            lamp = theme.colour("red") if self.clipped else theme.blend(self._trough, "red", 0.14)
            painter.fillRect(QRectF(length - _LAMP, 0, _LAMP, 2 * lane + 1), lamp)
            for channel, (rms, peak, held) in enumerate(zip(*self.lengths, strict=True)):
                side = channel * (lane + 1)
                painter.setOpacity(1)
                painter.fillRect(QRectF(0, side, room, lane), theme.colour(self._trough))
                painter.fillRect(QRectF(0, side, min(rms, room), lane), colours)
                if held:
                    painter.fillRect(QRectF(min(held, room) - 2, side, 2, lane), colours)
                painter.setOpacity(0.55)
                painter.fillRect(QRectF(0, side, min(peak, room), lane), colours)
