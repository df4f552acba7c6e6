"""A headline with its explanation and its fix."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from engine.editor.navmesh.wording import Answer
from widgets import theme
from widgets.parts import column, label, restyle, row


class AnswerCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.message = label(wrap=True, bold=True), label(wrap=True)
        self.fix = label(role="dim", wrap=True)
        for text in (self.message, self.fix):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setObjectName("card")
        self._heading = row(self.title)
        self._heading.setStretch(0, 1)
        self.setLayout(column(self._heading, self.message, self.fix, margin=theme.GAP, gap=2))
        self.hide()

    def add_button(self, button: QWidget) -> None:
        self._heading.addWidget(button, alignment=Qt.AlignmentFlag.AlignTop)

    def show_answer(self, answer: Answer | None) -> None:
        if answer:
            self.title.setText(answer.title)
            restyle(self.title, role=answer.role)
            self.message.setText(answer.message)
            self.message.setVisible(bool(answer.message))
            self.fix.setText(answer.fix)
            self.fix.setVisible(bool(answer.fix))
        self.setVisible(answer is not None)
