"""An `.ogt` file being edited."""

from collections.abc import Hashable
from pathlib import Path

from psygnal import Signal

from engine.ogt import edits
from engine.ogt.document import Document
from engine.ogt.parser import load, loads
from engine.ogt.saving import write_file
from engine.ogt.undo import UndoStack


class OpenFile:
    """Every edit, from a graph, a form, a fader or the text pane, takes one route through here."""

    changed = Signal()
    """The document is a new one."""
    state_changed = Signal()
    """It was saved, or came into or out of conflict with the disk."""

    def __init__(self, path: Path, document: Document, *, on_disk: bool = True) -> None:
        self.path = path
        self.history = UndoStack(document)
        self.saved_text = document.text if on_disk else None
        """None for a file that is not on disk."""
        self.conflict: Document | None = None
        """What another program wrote while there were unsaved edits."""

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def modified(self) -> bool:
        return self.document.text != self.saved_text

    def edit(self, label: str, *changes: edits.Edit, gesture: Hashable = None) -> None:
        """Apply splices as one named undo step. Edits of one `gesture`, such as a drag, merge."""
        self.replace(label, edits.apply(self.document, *changes), gesture)

    def set_text(self, label: str, text: str, gesture: Hashable = None) -> None:
        self.replace(label, loads(text, str(self.path)), gesture)

    def replace(self, label: str, document: Document, gesture: Hashable = None) -> None:
        if document.text != self.document.text:
            self.history.commit(label, document, gesture)
            self.changed.emit()

    def undo(self) -> None:
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.history.redo()
        self.changed.emit()

    def save(self) -> None:
        """Raises `Refused`, with the old file and the edits both whole."""
        write_file(self.path, self.document.text.encode())
        self.saved_text, self.conflict = self.document.text, None
        self.state_changed.emit()

    def follow_disk(self) -> None:
        """Take in an outside change, or note the conflict if there are edits. Raises `Refused`."""
        if not self.path.exists():
            self.saved_text = None  # it may come back, as in a `git checkout`; if not, Save restores it
        elif (outside := load(self.path)).text != self.saved_text:
            is_clean = not self.modified or (self.saved_text is None and not self.history.done)
            self.conflict = outside
            if is_clean or outside.text == self.document.text:
                self.settle_conflict(reload=True)
        else:
            self.conflict = None
        self.state_changed.emit()

    def settle_conflict(self, *, reload: bool) -> None:
        """Reloading is an undo step, so neither choice loses the edits."""
        if outside := self.conflict:
            self.saved_text, self.conflict = outside.text, None
            if reload:
                self.replace("Reload", outside)
            self.state_changed.emit()
