"""An `.ogt` file being edited."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.ogt import edits
from engine.ogt.document import Document
from engine.ogt.parser import load, loads
from engine.ogt.problems import Refused
from engine.ogt.saving import Stamp, replace_file, stamp_of, write_file
from engine.project.undo import Change, Outdated, UndoHistory


class Conflict(NamedTuple):
    """What another program left on disk while there were unsaved edits."""

    found: Document | Refused
    stamp: Stamp | None
    """Tells one version that cannot be read from the next."""


class OpenFile:
    """Every edit, from a graph, a form, a fader or the text pane, takes one route through here."""

    changed = Signal()
    """The document is a new one."""
    state_changed = Signal()
    """It was saved, or came into or out of conflict with the disk."""
    presence_changed = Signal()
    """It has closed, or is open again."""

    def __init__(
        self,
        path: Path,
        document: Document,
        history: UndoHistory | None = None,
        remove: Callable[[Path], object] = Path.unlink,
    ) -> None:
        """`remove` takes the file off the disk when its creation is undone."""
        self.path, self.document = path, document
        self.history = history or UndoHistory()
        self.is_open = True
        """A closed file is gone from the project. The same object opens again if it comes back."""
        self.saved_text: str | None = document.text
        """The version on disk that the edits start from. None if there is none."""
        self.conflict: Conflict | None = None
        self._overruled: Conflict | None = None
        self._remove = remove

    @property
    def modified(self) -> bool:
        return self.is_open and self.document.text != self.saved_text

    def edit(self, label: str, *changes: edits.Edit, gesture: Hashable = None) -> None:
        """Apply splices as one named undo step. Edits of one `gesture`, such as a drag, merge."""
        self.replace(label, edits.apply(self.document, *changes), gesture)

    def set_text(self, label: str, text: str, gesture: Hashable = None) -> None:
        self.replace(label, loads(text, str(self.path)), gesture)

    def replace(self, label: str, document: Document, gesture: Hashable = None) -> None:
        parsed = [document]  # only the first time, since the history keeps texts and not trees

        def apply(present: str | None, wanted: str | None) -> None:
            self._swap(present, wanted, parsed.pop() if parsed else None)

        if not self.is_open:
            self.follow_disk()
        before = self.document.text if self.is_open else None
        self.history.perform(label, Change((self.path,), before, document.text, apply), gesture)

    def save(self) -> None:
        """Raises `Refused`, with the old file and the edits both whole."""
        self.follow_disk()
        if self.conflict:
            message = f"`{self.path.name}` was changed by another program, so it was not saved."
            raise Refused.file(self.path, "conflict", message, "Choose which version to keep.")
        if self.modified:
            content = self.document.text.encode()
            if self._overruled:
                write_file(self.path, content)
            else:
                replace_file(
                    self.path, content, None if self.saved_text is None else self.saved_text.encode()
                )
            self.saved_text, self._overruled = self.document.text, None
            self.history.announce(self.state_changed.emit)

    def follow_disk(self) -> None:
        """Take in an outside change, or note the conflict if there are edits."""
        outside = self._look()
        if not self.is_open:
            if outside and isinstance(outside.found, Document):
                self._take(outside.found)
        elif outside and self._is_known(outside):
            self.conflict = None
        elif not self.modified:
            self._reload(outside)
        elif not outside:
            self.saved_text, self.conflict = None, None
        elif isinstance(outside.found, Document) and outside.found.text == self.document.text:
            self.saved_text, self.conflict = self.document.text, None
        else:
            self.conflict, self._overruled = outside, None
        self.history.announce(self.state_changed.emit)

    def read_again(self) -> None:
        """The same text, now that a file which it imports constants from has changed."""
        with suppress(Refused):  # checking it says why
            self._show(loads(self.document.text, str(self.path)))

    def settle_conflict(self, *, reload: bool) -> None:
        """Give up the edits for the version on disk, or let the next save replace that version."""
        if conflict := self.conflict:
            self.conflict = None
            if reload:
                self._reload(conflict)
            elif isinstance(conflict.found, Document):
                self.saved_text = conflict.found.text
            else:
                self.saved_text, self._overruled = None, conflict
            self.state_changed.emit()

    def rebase(self, base: str | None) -> None:
        """Say which text on disk the edits started from, if that is known. Any other is a conflict."""
        self.saved_text = base
        self.follow_disk()

    def close(self) -> None:
        self.is_open, self.saved_text, self.conflict, self._overruled = False, None, None, None
        self.history.announce(self.presence_changed.emit)

    def _look(self) -> Conflict | None:
        stamp = stamp_of(self.path)
        try:
            return Conflict(load(self.path), stamp) if stamp else None
        except Refused as refusal:
            return Conflict(refusal, stamp)

    def _is_known(self, outside: Conflict) -> bool:
        if isinstance(outside.found, Document):
            return outside.found.text == self.saved_text
        return self._overruled is not None and self._overruled.stamp == outside.stamp

    def _reload(self, outside: Conflict | None) -> None:
        """No undo step, and the file's earlier steps go: undoing them would undo the other program's work."""
        self.history.forget([self.path])
        if outside and isinstance(outside.found, Document):
            self._take(outside.found)
        else:
            self.close()

    def _take(self, saved: Document) -> None:
        self.saved_text, self.conflict, self._overruled = saved.text, None, None
        self._show(saved)

    def _swap(self, present: str | None, wanted: str | None, parsed: Document | None) -> None:
        """None is no file."""
        if not self.is_open:
            self.follow_disk()
        if present != (self.document.text if self.is_open else None):
            raise changed_outside(self.path)
        if wanted is not None:
            self._show(parsed or loads(wanted, str(self.path)))
            if self.conflict and isinstance(found := self.conflict.found, Document) and found.text == wanted:
                self.saved_text, self.conflict = wanted, None
            return
        if self.saved_text is not None and (outside := self._look()):
            if not self._is_known(outside):
                raise changed_outside(self.path)
            self._remove(self.path)
        self.close()

    def _show(self, document: Document) -> None:
        was_open, self.is_open, self.document = self.is_open, True, document
        if not was_open:
            self.history.announce(self.presence_changed.emit)
        self.history.announce(self.changed.emit)


def changed_outside(path: Path) -> Outdated:
    message = f"`{path.name}` has been changed by another program since that step."
    return Outdated(*Refused.file(path, "conflict", message, "The step has left the history.").problems)
