"""The selected file as text. Typing edits the one document that the graph and the forms show."""

import time
from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QKeySequence, QShowEvent, QTextCursor
from PySide6.QtWidgets import QToolTip

from engine.ai import grammar
from engine.editor.text import difference, picked_lines, retyped, shown_text, typing_step
from engine.ogt.problems import Problem, Refused
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.project.validation import Validation
from widgets import messages, theme
from widgets.parts import follow, tip
from widgets.text.code_view import CodeView
from widgets.text.highlighter import Highlighter, utf16_length

PAUSE_SECONDS = 1.0
"""Typing with no longer a pause than this is one undo step."""


class TextPane(CodeView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.file: OpenFile | None = None
        self._shown = ""
        self._is_following = False
        self._typing: tuple[Hashable, float] = object(), time.monotonic()
        self._picked = 0
        self._highlighter = Highlighter(self.document())
        self.setAccessibleName("Text of the file")
        self.textChanged.connect(self._take_typing)
        self.cursorPositionChanged.connect(self._announce_line)
        follow(self, session.selection.file_changed, self._catch_up)
        follow(self, session.project.file_changed, lambda _: self._catch_up())
        follow(self, session.selection.line_picked, self._follow_pick)
        follow(self, session.problems.changed, self._gather_problems)
        follow(self, theme.changed, lambda: self._highlighter.rehighlight())

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()
        if self._picked:
            self._go_to(self._picked)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() is QEvent.Type.ShortcutOverride
            and _is_history(event)
        ):
            return False  # the window's Undo serves every editor
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        text = "\n".join(problem.advice for problem in self._problems_at(event.pos()))
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for item in menu.actions():
            item.setVisible(item.objectName() not in ("edit-undo", "edit-redo"))
        for problem in (problem for problem in self._problems_at(event.pos()) if problem.repair):
            repair = partial(self._session.model(Validation).repair, problem)
            menu.addAction(theme.icon("auto-fix"), messages.as_quoted(problem.fix).replace("&", "&&"), repair)
        menu.popup(event.globalPos())

    def _problems_at(self, pixel: QPoint) -> list[Problem]:
        return list(self.problems.get(self.cursorForPosition(pixel).blockNumber() + 1, ()))

    def _catch_up(self) -> None:
        """Only what differs is replaced, so the cursor and the scroll bar stay where they are."""
        if not self.isVisible():
            return
        path = self._session.selection.file
        file = self._session.project.open_files.get(path) if path else None
        text = shown_text(file.document) if file else ""
        is_new, self.file, self._is_following = file is not self.file, file, True
        if is_new or not file:
            self._highlighter.is_behaviour = bool(file and file.document.type == grammar.FILE_TYPE)
            self._highlighter.is_typescript = bool(file and file.document.is_declaration)
            self.setPlainText(text)
            self.setReadOnly(file is None)
            self.setPlaceholderText("" if file else "Open an .ogt file or a declaration to see its text.")
            self.mark_lines(range(0))
        elif text != self._shown:
            start, stop, inserted = difference(self._shown, text)
            cursor = QTextCursor(self.document())
            cursor.setPosition(utf16_length(self._shown[:start]))
            cursor.setPosition(utf16_length(self._shown[:stop]), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(inserted)
            self.mark_lines(range(0))
        self._shown, self._is_following = text, False
        if file:
            self.indentation_step = typing_step(file.document)
        self._gather_problems()

    def _take_typing(self) -> None:
        typed = self.document().toRawText().replace("\u2029", "\n")
        if self.file and not self._is_following and typed != self._shown:
            gesture, last = self._typing
            self._typing = object() if time.monotonic() - last > PAUSE_SECONDS else gesture, time.monotonic()
            self._shown = typed
            try:
                self.file.set_text("Typing", retyped(self.file.document, typed), self._typing[0])
            except Refused as refusal:
                self._session.complain(refusal)
                self._catch_up()
            self._picked = 0
            self._announce_line()

    def _announce_line(self) -> None:
        line = self.textCursor().blockNumber() + 1
        is_in_step = self.file and self.document().characterCount() - 1 == utf16_length(self._shown)
        if not self.file or not is_in_step or self._is_following:
            return
        document = self.file.document
        column = self.textCursor().positionInBlock() + 1
        is_indentation = not self.textCursor().block().text()[:column].strip()
        picked = None if is_indentation or not document.is_declaration else column
        if line != self._picked or document.view_line(line, picked) != document.view_line(
            line, self._session.selection.column
        ):
            self._picked = line
            self.mark_lines(range(line, line + 1))
            self._session.selection.pick_line(self.file.path, line, self, picked)

    def _follow_pick(self, path: Path, line: int, picker: object) -> None:
        if picker is not self:
            self._picked = line
            if self.isVisible():
                self._go_to(line)

    def _go_to(self, line: int) -> None:
        if self.file:
            lines, column = picked_lines(self.file.document, line, self._session.selection.column)
            self._is_following = True
            cursor = self.cursor_at(line, column)
            is_in_sight = self.viewport().rect().contains(self.cursorRect(cursor))
            self.setTextCursor(cursor)
            if not is_in_sight:
                self.centerCursor()
            self._is_following = False
            self.mark_lines(lines)

    def _gather_problems(self) -> None:
        by_line = defaultdict(list)
        if self.file and self.isVisible():
            document = self.file.document
            is_code = document.is_declaration and not document.type  # such as the game's own
            for problem in (() if is_code else document.problems.errors) or self._session.problems.of(
                self.file.path
            ):
                by_line[problem.line].append(problem)
        self.show_problems(dict(by_line))


def _is_history(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
