"""Unsaved work, kept in a journal outside the project so that it outlives a crash."""

import contextlib
import json
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from engine.ogt.problems import Refused
from engine.ogt.saving import holds, stamp_of, write_file
from engine.project.project import Project
from engine.project.unsaved_inputs import InputList
from engine.project.user_data import user_folder

VERSION = 2


@dataclass
class Journal:
    """Everything is listed by its file's path."""

    version: int = VERSION
    files: dict[str, str] = field(default_factory=dict)
    bases: dict[str, str | None] = field(default_factory=dict)
    """The text on disk that each file's edits started from. Version 1 has none."""
    inputs: dict[str, InputList] = field(default_factory=dict)


class Recovery:
    """Each running window locks a journal of its own, so an unlocked one is from a window that died.

    Those are offered one at a time, the latest first.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        folder = user_folder("unsaved", project.folder)
        self._path = folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self._path)
        self._kept, self._has_failed = Journal(), False
        self._orphans: list[tuple[Path, Journal]] = []
        self.unreadable: list[Path] = []
        """Journals that are damaged, or from a later release. They are left as they are."""
        for path in sorted(folder.glob("*.json"), key=lambda path: stamp_of(path) or (0, 0)):
            if _is_abandoned(path):
                self._adopt(path)

    def _adopt(self, path: Path) -> None:
        try:
            journal = msgspec.convert(json.loads(path.read_bytes()), Journal)
        except (OSError, ValueError, RecursionError, msgspec.ValidationError):
            journal = None
        if journal is None or journal.version > VERSION:
            self.unreadable.append(path)
            return
        journal.files = {
            name: text for name, text in journal.files.items() if not holds(Path(name), text.encode())
        }
        if journal.files or journal.inputs:
            self._orphans.append((path, journal))
        else:
            _remove(path)

    def keep(self) -> None:
        """Bring the journal up to date. It tries every time, and raises `Refused` when it begins to fail."""
        modified = self._project.modified
        journal = Journal(
            files={str(file.path): file.document.text for file in modified},
            bases={str(file.path): file.saved_text for file in modified},
            inputs={str(stage): inputs for stage, inputs in self._project.inputs.by_stage.items()},
        )
        if journal != self._kept:
            had_failed, self._has_failed = self._has_failed, True
            with contextlib.suppress(OSError):  # writing says what is wrong
                self._lock.acquire()
            with contextlib.suppress(*[Refused] * had_failed):
                write_file(self._path, json.dumps(vars(journal)).encode())
                self._kept, self._has_failed = journal, False

    def lost_edits(self) -> dict[Path, str]:
        """The texts that an earlier run never saved."""
        return {Path(name): text for name, text in self._offered.files.items()}

    def lost_inputs(self) -> dict[Path, InputList]:
        return {Path(name): inputs for name, inputs in self._offered.inputs.items()}

    @property
    def _offered(self) -> Journal:
        return self._orphans[-1][1] if self._orphans else Journal()

    def restore(self) -> None:
        """Bring the work back as one undo step, saving nothing. A file changed since is in conflict."""
        project, edits = self._project, self.lost_edits()
        with project.step("Restore unsaved work"):
            for path, text in edits.items():
                project.handle(path).set_text("", text)
            for stage, inputs in self.lost_inputs().items():
                project.inputs.set("", stage, inputs)
        for path in edits:
            project.handle(path).rebase(self._offered.bases.get(str(path)))
        self._has_failed = False  # the old journal may go only once the new one is written
        self.keep()
        self.discard()

    def discard(self) -> None:
        if self._orphans:
            _remove(self._orphans.pop()[0])

    def close(self) -> None:
        """The user has saved the work or given it up."""
        self._lock.release(force=True)
        _remove(self._path)


def _lock_of(journal: Path) -> FileLock:
    return FileLock(journal.with_suffix(".lock"), blocking=False)


def _is_abandoned(journal: Path) -> bool:
    try:
        with _lock_of(journal):
            return True
    except (Timeout, OSError):
        return False


def _remove(journal: Path) -> None:
    with contextlib.suppress(OSError):  # it is then offered once more
        journal.unlink(missing_ok=True)
        journal.with_suffix(".lock").unlink(missing_ok=True)
