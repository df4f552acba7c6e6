from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

LEFT = Qt.MouseButton.LeftButton


def click(widget, at=None):
    QTest.mouseClick(widget, LEFT, pos=QPointF(at or widget.rect().center()).toPoint())


def drag(widget, start, end, steps=4):
    start, end = QPointF(start), QPointF(end)
    QTest.mousePress(widget, LEFT, pos=start.toPoint())
    for step in range(1, steps + 1):
        QTest.mouseMove(widget, (start + (end - start) * step / steps).toPoint())
    QTest.mouseRelease(widget, LEFT, pos=end.toPoint())


def turn(knob, pixels):
    middle = QPointF(knob.width() / 2, 30)
    drag(knob, middle, middle - QPointF(0, pixels))


def drag_grip(picture, name, x=None, y=None):
    grip = picture.grips()[name]
    drag(
        picture,
        picture.point(grip.x, grip.y),
        picture.point(grip.x if x is None else x, grip.y if y is None else y),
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
