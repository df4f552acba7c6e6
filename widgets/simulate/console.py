"""The commands of `playbench run`, typed at the tick under the cursor."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from engine.editor.simulate.console import Console
from engine.project.session import Session
from widgets import theme
from widgets.parts import column, configured

_MAX_LINES = 5_000


class ConsolePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._console = session.model(Console)
        self._typed: list[str] = []
        self._recalled = 0
        font = theme.font(theme.TEXT_PIXELS - 1, mono=True)
        self.log = configured(
            QPlainTextEdit(), readOnly=True, maximumBlockCount=_MAX_LINES, font=font, accessibleName="Log"
        )
        self.log.setPlaceholderText("Type help to list the commands.")
        self.prompt = configured(
            QLineEdit(), placeholderText="dump_ai:guard", font=font, accessibleName="Command"
        )
        self.prompt.returnPressed.connect(self._run_typed)
        self.setFocusProxy(self.prompt)
        self.setLayout(column(self.log, self.prompt, margin=theme.GAP // 2, gap=theme.GAP // 2))

    def _run_typed(self) -> None:
        if text := self.prompt.text().strip():
            self._typed.append(text)
            self._recalled = len(self._typed)
            self.prompt.clear()
            self.log.appendPlainText("\n".join([f"› {text}", *self._console.run(text)]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            moved = self._recalled + (1 if event.key() == Qt.Key.Key_Down else -1)
            self._recalled = min(max(moved, 0), len(self._typed))
            self.prompt.setText([*self._typed, ""][self._recalled])
        else:
            super().keyPressEvent(event)
