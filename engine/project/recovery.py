"""Unsaved edits, kept outside the project so that they outlive a crash."""

import contextlib
import json
import uuid
from pathlib import Path

import platformdirs
import xxhash
from filelock import FileLock, Timeout

from engine.ogt.problems import Refused
from engine.ogt.saving import write_file
from engine.project.project import Project

VERSION = 1


class Recovery:
    """Each running window locks a journal of its own, so an unlocked one is from a window that died."""

    def __init__(self, project: Project) -> None:
        self._project = project
        name = xxhash.xxh3_64_hexdigest(bytes(project.folder))
        self._folder = platformdirs.user_state_path("playbench") / "unsaved" / name
        self._journal = self._folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self._journal)
        self._kept: dict[str, str] = {}
        self._orphans = [journal for journal in self._journals() if _is_abandoned(journal)]

    def _journals(self) -> list[Path]:
        return sorted(self._folder.glob("*.json"), key=lambda journal: journal.stat().st_mtime)

    def keep(self) -> None:
        """Bring the journal up to date. Raises `Refused` once if it cannot be written."""
        texts = {str(file.path): file.document.text for file in self._project.modified}
        if texts != self._kept:
            self._kept = texts
            with contextlib.suppress(OSError):  # writing says what is wrong
                self._lock.acquire()
            write_file(self._journal, json.dumps({"version": VERSION, "files": texts}).encode())

    def lost_edits(self) -> dict[Path, str]:
        """The texts that earlier runs never saved."""
        texts: dict[Path, str] = {}
        for journal in self._orphans:
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                texts |= {
                    Path(path): text for path, text in json.loads(journal.read_bytes())["files"].items()
                }
        return {path: text for path, text in texts.items() if text != self._text_on_disk(path)}

    def _text_on_disk(self, path: Path) -> str | None:
        try:
            return self._project.open(path).saved_text
        except Refused:
            return None

    def restore(self) -> None:
        """Bring the edits back as undo steps. Nothing is saved."""
        for path, text in self.lost_edits().items():
            if self._text_on_disk(path) is None and path not in self._project.open_files:
                self._project.create(path, text)
            else:
                self._project.open(path).set_text("Restore unsaved edits", text)
        self.keep()
        self.discard()

    def discard(self) -> None:
        for journal in self._orphans:
            _remove(journal)
        self._orphans = []

    def close(self) -> None:
        """The user has saved the edits or given them up."""
        self._lock.release(force=True)
        _remove(self._journal)


def _lock_of(journal: Path) -> FileLock:
    return FileLock(journal.with_suffix(".lock"), blocking=False)


def _is_abandoned(journal: Path) -> bool:
    try:
        with _lock_of(journal):
            return True
    except (Timeout, OSError):
        return False


def _remove(journal: Path) -> None:
    with contextlib.suppress(OSError):
        journal.unlink(missing_ok=True)
        journal.with_suffix(".lock").unlink(missing_ok=True)
