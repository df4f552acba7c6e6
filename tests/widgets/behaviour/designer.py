"""Works the behaviour editor with mouse and keys alone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from widgets.forms.inspector import InspectorPanel

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
HEADER = "type behaviour\nversion 1\n---\n"


def write_behaviour(path, shorthand):
    """`a { b; c }` stands for a block of lines."""
    lines = shorthand.replace("{ ", "{;").replace(" }", ";}").split(";")
    path.parent.mkdir(exist_ok=True)
    path.write_text(HEADER + "".join(line.strip() + "\n" for line in lines), encoding="utf-8")


def _names(widget):
    return widget.accessibleName(), widget.text() if isinstance(widget, QPushButton) else None


class Designer:
    def __init__(self, window, panel):
        self.window, self.panel = window, panel
        self.canvas, self.model = panel.canvas, panel.model
        self.session = self.model.session
        self.notices = []
        self.session.noticed.connect(lambda text, severity: severity and self.notices.append(text))

    @property
    def body(self):
        """The file's entries on one line, with `;` between them."""
        lines = self.model.file.document.text.removeprefix(HEADER).splitlines()
        return "; ".join(line.strip() for line in lines).replace("{;", "{").replace("; }", " }")

    @property
    def focus(self):
        popup = QApplication.activePopupWidget()
        return (popup.focusWidget() or popup) if popup else self.window.focusWidget()

    def type(self, text):
        for letter in text:
            QTest.keyClick(self.focus, Qt.Key.Key_Return if letter == "\n" else letter)

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(self.focus, keys.key(), keys.keyboardModifiers())

    def card(self, text):
        return next(card for card in self.model.diagram.cards if card.text.startswith(text))

    def pixel(self, place):
        """Of a card's title, or of a point of the diagram."""
        place = self.card(place) if isinstance(place, str) else place
        point = place if isinstance(place, complex) else complex(place.box.centre.real, place.box.top + 20)
        return self.canvas.pixel_of(point)

    def click(self, place, modifier=PLAIN):
        QTest.mouseClick(self.canvas, LEFT, modifier, self.pixel(place))

    def double_click(self, place):
        self.click(place)
        QTest.mouseDClick(self.canvas, LEFT, PLAIN, self.pixel(place))

    def drag(self, start, end, release=True):
        start, end = self.pixel(start), self.pixel(end)
        QTest.mousePress(self.canvas, LEFT, PLAIN, start)
        for share in (0.5, 1):
            QTest.mouseMove(self.canvas, start + (end - start) * share)
        self.canvas.repaint()
        if release:
            QTest.mouseRelease(self.canvas, LEFT, PLAIN, end)

    def control(self, name, index=-1):
        QApplication.processEvents()
        for scope in (self.window.findChild(InspectorPanel), self.window):  # the top bar has a Speed too
            named = [each for each in scope.findChildren(QWidget) if name in _names(each)]
            if shown := [each for each in named if each.isVisible()]:
                break
        assert shown, f"no {name} in sight, with {self.model.current} selected in {self.body}; {self.notices}"
        return shown[index]

    def push(self, name, index=-1):
        QTest.mouseClick(self.control(name, index), LEFT)

    def fill(self, name, text, index=-1):
        field = self.control(name, index)
        QTest.mouseClick(field.findChild(QLineEdit) or field, LEFT)
        QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClicks(field, text)
        if popup := QApplication.activePopupWidget():
            popup.close()
        QTest.keyClick(field, Qt.Key.Key_Return)

    def pick(self, name, text, index=-1):
        box = self.control(name, index)
        box.setFocus()
        for _ in range(box.findText(text) - box.currentIndex()):
            QTest.keyClick(box, Qt.Key.Key_Down)
        assert box.currentText() == text
