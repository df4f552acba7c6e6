"""The past and future of one document."""

from collections.abc import Hashable
from itertools import count
from typing import NamedTuple

from engine.ogt.document import Document
from engine.ogt.parser import loads

MAX_REMEMBERED_CHARACTERS = 64 << 20

_serials = count()


class Joint:
    """A gesture whose edits, to however many files, are undone as one."""


class UndoStep(NamedTuple):
    label: str
    text: str
    """The text on the other side of this step."""
    serial: int
    """Rises with time, across all stacks, so that one Undo can serve several files."""
    joint: Joint | None


class UndoStack:
    """Named steps between versions of a document. It keeps whole texts, so undoing is exact."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        self._gesture: Hashable = None

    def commit(self, label: str, document: Document, gesture: Hashable = None) -> None:
        """Move to a new version. Commits of one `gesture`, such as a drag, make one step."""
        if document.text == self.document.text:
            return
        if gesture is None or gesture != self._gesture:
            joint = gesture if isinstance(gesture, Joint) else None
            self.done.append(UndoStep(label, self.document.text, next(_serials), joint))
        self.document, self._gesture = document, gesture
        self.undone.clear()
        if self.done[-1].text == document.text:  # the gesture ended where it began
            self.done.pop()
            self._gesture = None
        while len(self.done) * len(document.text) > MAX_REMEMBERED_CHARACTERS:
            del self.done[0]

    def undo(self) -> None:
        self._cross(self.done, self.undone)

    def redo(self) -> None:
        self._cross(self.undone, self.done)

    def _cross(self, source: list[UndoStep], target: list[UndoStep]) -> None:
        if source:
            step = source.pop()
            target.append(step._replace(text=self.document.text, serial=next(_serials)))
            self.document, self._gesture = loads(step.text, self.document.file), None
