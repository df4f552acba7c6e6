"""The floor that a change of settings won and lost."""

from functools import partial
from typing import TYPE_CHECKING

from psygnal import Signal

from engine.editor.viewport.ground import GroundModel
from engine.progress import Progress
from engine.project.session import Session

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.bake.changes import FloorChanges

_COMPARING = "floor changes"


class ChangesModel:
    """Compares each bake with the one before the latest edit, so a whole drag counts as one change."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.changes: FloorChanges | None = None
        self._jobs, self._ground = session.jobs, session.model(GroundModel)
        self._before = self._latest = self._ground.bake
        self._edit = self._current_edit()
        self._ground.changed.connect(self._compare)
        self._ground.moved.connect(self._forget)
        self._ground.profile_changed.connect(self._forget)

    def dismiss(self) -> None:
        self._jobs.cancel(_COMPARING)
        self._take(None)

    def _forget(self) -> None:
        self._before = self._latest = None
        self.dismiss()

    def _current_edit(self) -> object:
        file = self._ground.chosen.file
        return file.history.latest(file.path) if file else None

    def _compare(self) -> None:
        bake = self._ground.bake
        if bake is None:
            self.dismiss()
        if bake is None or bake is self._latest:
            return
        if self._current_edit() != self._edit:
            self._before, self._edit = self._latest, self._current_edit()
        self._latest = bake
        if self._before and self._before.settings != bake.settings:
            work = partial(_floor_changes, self._before, bake)
            self._jobs.start(_COMPARING, "", work, self._take, interrupt=False)
        else:
            self.dismiss()

    def _take(self, changes: "FloorChanges | None") -> None:
        self.changes = changes
        self.changed.emit()


def _floor_changes(before: "Bake", after: "Bake", progress: Progress) -> "FloorChanges":
    from engine.nav.bake.changes import floor_changes

    return floor_changes(before, after)
