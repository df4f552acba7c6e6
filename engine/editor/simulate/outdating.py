"""Whether a result still describes the project's files."""

from collections.abc import Collection
from pathlib import Path

from psygnal import Signal

from engine.ogt.generation import MARKERS
from engine.project.game_fields.reader import is_typescript
from engine.project.listing import real_path
from engine.project.project import Project


class ChangedFiles:
    """The files that have changed since it was made. Its owner keeps it for as long as the result."""

    grew = Signal()

    def __init__(self, project: Project) -> None:
        self._project, self._paths = project, set[Path]()
        project.file_changed.connect(self._note)  # held weakly

    def _note(self, path: Path) -> None:
        if (path := real_path(path)) not in self._paths:
            self._paths.add(path)
            self.grew.emit()

    def bearing_on(self, used: Collection[Path] | None, *kinds: str) -> list[Path]:
        """Those among `used`, those of some kinds, and those that any stage may read. None is all."""

        def is_shared(path: Path) -> bool:
            return (
                self._project.kind(path) in ("import", *kinds) or path.name in MARKERS or is_typescript(path)
            )

        return sorted(path for path in self._paths if used is None or path in used or is_shared(path))
