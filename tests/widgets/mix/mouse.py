from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea

LEFT = Qt.MouseButton.LeftButton


def surface(widget):
    return widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget


def click(widget, at=None):
    widget = surface(widget)
    QTest.mouseClick(widget, LEFT, pos=QPointF(at or widget.rect().center()).toPoint())


def drag(widget, start, end, steps=4):
    widget = surface(widget)
    start, end = QPointF(start), QPointF(end)
    QTest.mousePress(widget, LEFT, pos=start.toPoint())
    for step in range(1, steps + 1):
        QTest.mouseMove(widget, (start + (end - start) * step / steps).toPoint())
    QTest.mouseRelease(widget, LEFT, pos=end.toPoint())


def turn(knob, pixels):
    middle = QPointF(knob.width() / 2, 30)
    drag(knob, middle, middle - QPointF(0, pixels))


def drag_handle(plot, name, x=None, y=None):
    handle = plot.handles[name]
    drag(
        plot,
        plot.pixel_of(handle.x, handle.y),
        plot.pixel_of(handle.x if x is None else x, handle.y if y is None else y),
    )


def type_line(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def choose(button, *titles):
    """Pick a line of a button's menu, down through its submenus."""
    menu = button.menu()
    menu.aboutToShow.emit()
    for title in titles:
        action = next(action for action in menu.actions() if action.text() == title)
        menu = action.menu()
    action.trigger()
