"""A text box with line numbers, problems written beside their lines, and help with indentation."""

from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from engine.ogt.problems import Problem
from engine.view.colours import SEVERITY_ROLES, Role
from widgets import messages, theme
from widgets.text.highlighter import utf16_length

_MOST_UNDERLINES = 200
_TAB_COLUMNS = 4


class CodeView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, undoRedoEnabled=False)
        self.indentation_step = ""  # the pane gives each file's own
        self.problems: Mapping[int, Sequence[Problem]] = {}
        self.marked_lines = range(0)
        self._gutter = _Gutter(self)
        self.setFont(theme.font(theme.TEXT_PIXELS - 1, mono=True))
        self.setTabStopDistance(_TAB_COLUMNS * self.fontMetrics().horizontalAdvance(" "))
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(lambda: self._gutter.update())
        self._fit_gutter()

    def show_problems(self, problems: Mapping[int, Sequence[Problem]]) -> None:
        self.problems = problems
        found = [problem for on_line in problems.values() for problem in on_line][:_MOST_UNDERLINES]
        self.setExtraSelections([self._underline(problem) for problem in found])
        self.viewport().update()

    def mark_lines(self, lines: range) -> None:
        self.marked_lines = lines
        self.viewport().update()

    def cursor_at(self, line: int, column: int = 1) -> QTextCursor:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + utf16_length(block.text()[: column - 1]))
        return cursor

    def visible_lines(self) -> Iterator[tuple[int, QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        while block.isValid():
            area = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if area.top() > self.height():
                return
            yield block.blockNumber() + 1, block, area
            block = block.next()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            for line, block, area in self.visible_lines():
                row = QRectF(0, area.top(), self.viewport().width(), block.layout().boundingRect().height())
                if line in self.marked_lines:
                    painter.fillRect(
                        row, theme.colour("accent", 0.16 if line == self.marked_lines[0] else 0.06)
                    )
                if problems := self.problems.get(line):
                    role = SEVERITY_ROLES[problems[0].severity]
                    painter.fillRect(row, theme.colour(role, 0.08))
                    row.setLeft(area.left() + block.layout().lineAt(0).naturalTextWidth() + 3 * theme.GAP)
                    painter.setPen(theme.colour(role))
                    messages.draw_line(painter, row, problems[0].message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        margin, step = before[: len(before) - len(before.lstrip(" \t"))], self.indentation_step
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.insertPlainText("\n" + margin + (step if before.rstrip().endswith(("{", "[")) else ""))
        elif event.key() == Qt.Key.Key_Tab and not event.modifiers():
            self.insertPlainText(step)
        elif (
            event.text() in ("}", "]")
            and before == margin
            and step
            and margin.endswith(step)
            and not cursor.hasSelection()
        ):
            cursor.movePosition(QTextCursor.MoveOperation.Left, QTextCursor.MoveMode.KeepAnchor, len(step))
            cursor.insertText("}")
        else:
            super().keyPressEvent(event)

    def _underline(self, problem: Problem) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        cursor = self.cursor_at(problem.line, problem.column)
        word = cursor.block().text()[problem.column - 1 :].partition(" ")[0]
        cursor.setPosition(cursor.position() + utf16_length(word), QTextCursor.MoveMode.KeepAnchor)
        wave = QTextCharFormat()
        wave.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        wave.setUnderlineColor(theme.colour(problem.severity.value))
        selection.cursor, selection.format = cursor, wave
        return selection

    def _fit_gutter(self) -> None:
        width = (
            self.fontMetrics().horizontalAdvance("0" * max(len(str(self.blockCount())), 2)) + 2 * theme.GAP
        )
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(0, 0, width, self.height())


class _Gutter(QWidget):
    def __init__(self, view: CodeView) -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("sunken"))
            painter.setFont(view.font())
            for line, _, area in view.visible_lines():
                problems = view.problems.get(line)
                plain: Role = "text" if line in view.marked_lines else "faint"
                painter.setPen(theme.colour(SEVERITY_ROLES[problems[0].severity] if problems else plain))
                row = QRectF(QPointF(0, area.top()), QPointF(self.width() - theme.GAP, area.bottom()))
                painter.drawText(row, Qt.AlignmentFlag.AlignRight, str(line))
