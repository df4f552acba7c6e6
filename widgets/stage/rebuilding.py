"""A form whose rows come and go with the stage's text."""

from abc import abstractmethod
from collections.abc import Callable, Hashable

from PySide6.QtWidgets import QWidget

from engine.editor.stage.editor import StageEditor
from engine.project.session import Session
from widgets.parts import column, follow


class StageForm(QWidget):
    """It is rebuilt only when its `shape` changes, so a control keeps the keyboard while its value does."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.stage_editor = session, session.model(StageEditor)
        self.refreshers: list[Callable[[], object]] = []
        """`build` adds one for each control that shows a value."""
        self._shape: Hashable = object()
        self._content = QWidget()
        self._frame = column(self._content)
        self.setLayout(self._frame)
        follow(self, self.stage_editor.changed, self.refresh)

    @abstractmethod
    def shape(self) -> Hashable:
        """Whatever decides which controls there are."""

    @abstractmethod
    def build(self) -> QWidget:
        """The controls for the present shape."""

    def refresh(self) -> None:
        if (shape := self.shape()) != self._shape:
            self._shape, self.refreshers = shape, []
            old, self._content = self._content, self.build()
            self._frame.replaceWidget(old, self._content)
            old.hide()
            old.deleteLater()
        for refresher in self.refreshers:
            refresher()
