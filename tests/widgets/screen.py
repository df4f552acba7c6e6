"""What is really on the screen, which `QWidget.grab` would paint afresh."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QImage, QPixmap, QRegion


def pixels_of(picture):
    """As rows of RGB."""
    image = picture.toImage() if isinstance(picture, QPixmap) else picture
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def on_screen(widget):
    corner = widget.mapToGlobal(QPoint())
    return pixels_of(widget.screen().grabWindow(0, corner.x(), corner.y(), widget.width(), widget.height()))


def assert_screen_is_fresh(widget, qtbot):
    """The parts that were repainted add up to the picture that a whole repaint gives."""
    qtbot.wait(20)
    if renderer := getattr(getattr(widget, "canvas", None), "renderer", None):
        qtbot.waitUntil(lambda: not renderer.is_draft)
        qtbot.wait(20)
    pieced = on_screen(widget)
    widget.window().update()
    qtbot.wait(20)
    assert np.abs(pieced - on_screen(widget)).max() <= 2


class Repaints(QObject):
    """Gathers the parts of a widget that are painted."""

    def __init__(self, widget):
        super().__init__(widget)
        self.region = QRegion()
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint:
            self.region += event.region()
        return False
