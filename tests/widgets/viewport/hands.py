"""Works a 3D view as a user does, with points of the world in place of pixels."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.widgets.screen import pixels_of

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Hands:
    def __init__(self, panel):
        self.panel, self.view = panel, panel.view

    def pixel(self, point):
        if isinstance(point, QPoint):
            return point
        return QPoint(*self.view.camera.lens.project(point)[0].round().astype(int).tolist())

    def click(self, point, button=LEFT, keys=PLAIN):
        QTest.mouseClick(self.panel, button, keys, self.pixel(point))

    def drag(self, start, end, button=LEFT, keys=PLAIN, release=True):
        start, end = self.pixel(start), self.pixel(end)
        QTest.mousePress(self.panel, button, keys, start)
        for share in (0.25, 0.5, 0.75, 1):
            QTest.mouseMove(self.panel, start + (end - start) * share)
        if release:
            QTest.mouseRelease(self.panel, button, keys, end)

    def press(self, key):
        QTest.keyClick(self.panel, key)

    def picture(self):
        """What GL draws now, as rows of RGB."""
        return pixels_of(self.panel.canvas.grabFramebuffer())

    def colour(self, point):
        at = self.pixel(point) * self.panel.devicePixelRatioF()
        return self.picture()[at.y(), at.x()]
