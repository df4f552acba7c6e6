"""What the user has picked. Picking it anywhere picks it everywhere."""

from collections.abc import Hashable
from pathlib import Path

from psygnal import Signal


class Selection:
    file_changed = Signal()
    line_picked = Signal(Path, int, object)
    """A line of a file, and who picked it, so that a view can ignore its own pick."""
    entity_changed = Signal()
    subject_changed = Signal()

    def __init__(self) -> None:
        self.file: Path | None = None
        """The file last opened, which the text pane shows."""
        self.column: int | None = None
        """Of the line last picked, if that is known. A line of TypeScript may hold several entries."""
        self.entity: str | None = None
        """The name of an entity of the running stage."""
        self.subject: Hashable = None
        """What the inspector shows: a file's path, or a small value of a type that has a page."""

    def pick_file(self, path: Path) -> None:
        if path != self.file:
            self.file = path
            self.file_changed.emit()

    def pick_line(self, path: Path, line: int, picker: object = None, column: int | None = None) -> None:
        self.pick_file(path)
        self.column = column
        self.line_picked.emit(path, line, picker)

    def pick_entity(self, name: str | None) -> None:
        if name != self.entity:
            self.entity = name
            self.entity_changed.emit()

    def inspect(self, subject: Hashable) -> None:
        if type(subject) is not type(self.subject) or subject != self.subject:
            self.subject = subject
            self.subject_changed.emit()
