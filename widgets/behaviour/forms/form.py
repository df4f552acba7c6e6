"""The rows that every form of a behaviour is made of."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QToolButton, QWidget

from engine.ai.editing.change import Change
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.operands import Operands
from widgets import theme
from widgets.behaviour.forms.fields import Names, WordField
from widgets.parts import STRETCH, holding, icon_button, label, row

Subject = TypeVar("Subject")

_TITLE_WIDTH = 72


class Form(QWidget, Generic[Subject]):
    """Built for one shape of its subject. While that holds, `show_subject` only changes the values."""

    def __init__(self, model: BehaviourModel, subject: Subject) -> None:
        super().__init__()
        self.model, self.subject = model, subject
        self.operands = model.session.model(Operands).names
        self.refreshers: list[Callable[[Subject], object]] = []
        self._is_retired = False
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(theme.GAP)
        self._grid.setVerticalSpacing(theme.GAP // 2)
        self._grid.setColumnStretch(1, 1)

    def show_subject(self, subject: Subject) -> None:
        self.subject = subject
        for refresh in self.refreshers:
            refresh(subject)

    def attempt(self, action: Callable[[], object]) -> None:
        if not self._is_retired:
            with self.model.session.complaining():
                action()

    def retire(self) -> None:
        """Its subject may be of an older text, so a field that loses the keyboard must write nothing."""
        self._is_retired = True
        self.hide()
        self.deleteLater()  # one of its own controls may have caused this

    def edit(self, change: Callable[[], Change], gesture: Hashable = None) -> None:
        """The selection stays, and so does this form."""
        self.attempt(lambda: self.model.apply(change(), gesture, select=False))

    def add_row(self, title: str, *controls: QWidget | QLayout | None) -> None:
        """With no title, the controls take the whole width."""
        at, line = self._grid.rowCount(), row(*controls, gap=2)
        if title:
            heading = label(title, "dim")
            heading.setMinimumSize(_TITLE_WIDTH, theme.ROW_HEIGHT)
            self._grid.addWidget(heading, at, 0, Qt.AlignmentFlag.AlignTop)
        self._grid.addLayout(line, at, bool(title), 1, 1 if title else 2)

    def add_heading(self, title: str, *buttons: QWidget) -> None:
        heading = holding(row(label(title, bold=True), STRETCH, *buttons, gap=2))
        heading.setContentsMargins(0, theme.GAP if self._grid.count() else 0, 0, 0)
        self.add_row("", heading)

    def add_note(self, text: str) -> None:
        note = label(text, "dim", wrap=True)
        note.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.add_row("", note)

    def word_field(
        self,
        name: str,
        help_text: str,
        read: Callable[[Subject], str],
        write: Callable[[str], object],
        names: Names | None = None,
        placeholder: str = "",
    ) -> WordField:
        field = WordField(name, help_text, names, placeholder)
        field.entered.connect(lambda text: self.attempt(lambda: write(text)))
        self.refreshers.append(lambda subject: field.show_text(read(subject)))
        return field

    def edit_button(self, icon: str, name: str, change: Callable[[], Change]) -> QToolButton:
        return icon_button(icon, name, lambda: self.edit(change))
