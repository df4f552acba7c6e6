"""Asks which level a model goes into, how large it is and which way is up."""

from collections.abc import Hashable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from engine.editor.navmesh.import_draft import ImportDraft
from engine.project.session import Session
from widgets import theme
from widgets.forms.form import Form
from widgets.parts import STRETCH, button, column, follow, label, row

_WIDTH = 420


class _Choices(Form):
    def __init__(self, session: Session, draft: ImportDraft) -> None:
        super().__init__(session)
        self._draft = draft
        self.watch(draft.changed)

    def shape(self) -> Hashable:
        return self._draft.level, self._draft.replaced, self._draft.is_fitted

    def build(self) -> None:
        self.add_all(self._draft.bindings())


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, source: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a model")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self.draft = session, ImportDraft(session, source)
        self.summary, self.fault = label(wrap=True), label(role="error", wrap=True)
        self.warnings, self.hint = label(role="warning", wrap=True), label(role="warning", wrap=True)
        self.choices = _Choices(session, self.draft)
        self.suggestion = button("", self.draft.take_suggestion, "auto-fix")
        self.confirm, cancel = button("Import", self._finish, primary=True), button("Cancel", self.reject)
        for each in (self.suggestion, cancel, self.confirm):
            each.setAutoDefault(False)  # Enter takes a typed number
        name = label(source.name, bold=True, wrap=True)
        name.setFixedWidth(_WIDTH)
        parts = name, self.summary, self.fault, self.choices, self.hint, self.suggestion, self.warnings
        layout = column(*parts, row(STRETCH, cancel, self.confirm), margin=2 * theme.GAP)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.finished.connect(lambda: self.draft.close())
        follow(self, self.draft.changed, self._show)
        self._show()

    def _show(self) -> None:
        draft, tried = self.draft, self.draft.suggestion
        texts = draft.summary, draft.fault, draft.warnings, tried.message if tried else ""
        for line, text in zip((self.summary, self.fault, self.warnings, self.hint), texts, strict=True):
            line.setText(text)
            line.setVisible(bool(text))
        self.suggestion.setText(tried.action if tried else "")
        self.suggestion.setVisible(tried is not None)
        self.choices.setVisible(not draft.fault)
        self.confirm.setEnabled(draft.model is not None)

    def _finish(self) -> None:
        self.confirm.setFocus()  # a field takes what was typed when the keyboard leaves it
        with self._session.complaining():
            self.draft.finish()
        self.accept()


def import_models(parent: QWidget, session: Session, sources: list[Path]) -> None:
    """One after another, until the user cancels."""
    if sources:
        dialog = ImportDialog(parent, session, sources[0])
        dialog.accepted.connect(lambda: import_models(parent, session, sources[1:]))
        dialog.open()
