"""The base of the desk's pictures."""

from abc import abstractmethod

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from widgets import theme
from widgets.mix.painting import draw_playhead, fill_rounded, smooth


class Backdrop(QWidget):
    """A picture that is costly to draw, kept while a playhead or a reading moves over it."""

    def __init__(self) -> None:
        super().__init__()
        self.playhead: int | None = None
        self._kept: tuple[object, QPixmap] | None = None
        self.setMinimumHeight(60)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @abstractmethod
    def draw_backdrop(self, painter: QPainter) -> None:
        """What is kept between paints."""

    def draw_marks(self, painter: QPainter) -> None:
        """What changes too often to be kept."""

    def redraw(self) -> None:
        self._kept = None
        self.update()

    def move_playhead(self, x: float | None) -> None:
        before, self.playhead = self.playhead, None if x is None or not 0 <= x <= self.width() else round(x)
        if before != self.playhead:
            for place in (before, self.playhead):
                if place is not None:
                    self.update(QRect(place - 2, 0, 4, self.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self.size(), self.devicePixelRatioF(), theme.name()
        if self._kept is None or self._kept[0] != look:
            picture = QPixmap(self.size() * self.devicePixelRatioF())
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            picture.fill(Qt.GlobalColor.transparent)
            with smooth(picture) as painter:
                fill_rounded(painter, QRectF(self.rect()), theme.colour("sunken"))
                self.draw_backdrop(painter)
            self._kept = look, picture
        with smooth(self) as painter:
            painter.drawPixmap(0, 0, self._kept[1])
            self.draw_marks(painter)
            if self.playhead is not None:
                draw_playhead(painter, self.playhead, 0, self.height())
