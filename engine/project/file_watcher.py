"""Takes in what other programs do to a project's files."""

import atexit
import threading
from collections.abc import Callable
from pathlib import Path

from engine.project.project import Stamps
from engine.project.session import Session

_SURVEY = "survey"
_QUIET_MILLISECONDS = 100
"""A burst of changes, such as a checkout, is over when there has been none for this long."""
_LONGEST_WAIT_MILLISECONDS = 1000


class FileWatcher:
    """The system says when something happened, and a survey of the project then finds out what."""

    def __init__(self, session: Session) -> None:
        self._session, self._project = session, session.project
        self._is_due = True
        self._watch: _Watch | None = None
        session.housekeeping.connect(self._beat)
        session.focus_changed.connect(self._note_change)  # a network drive may never say
        session.opened.connect(self._note_opened)
        session.closing.connect(self._stop)
        self._project.history.changed.connect(self._start_over)

    def survey(self) -> None:
        project, self._is_due = self._project, False

        def work(_: object) -> tuple[Stamps, set[Path]]:
            folders: set[Path] = set()
            stamps = project.survey_disk(folders.add)
            elsewhere = (*filter(Path.is_symlink, stamps), *project.open_files)
            return stamps, folders | {path.resolve().parent for path in elsewhere if path in stamps}

        self._session.jobs.start(_SURVEY, "", work, lambda found: self._take(*found), needs_kernels=False)

    def _take(self, stamps: Stamps, folders: set[Path]) -> None:
        if not (self._watch and self._watch.is_alive() and self._watch.folders == folders):
            self._stop()
            self._watch = _Watch(folders, self._note_change)
        self._project.follow_disk(stamps)

    def _note_change(self) -> None:
        self._is_due = True
        self._session.wake()

    def _note_opened(self, path: Path) -> None:
        if self._watch and path.parent not in self._watch.folders:
            self._is_due = True

    def _start_over(self) -> None:
        """A survey under way may have missed a file that the step moved."""
        if self._session.jobs.is_busy(_SURVEY):
            self._session.jobs.cancel(_SURVEY)
            self._is_due = True

    def _beat(self) -> None:
        if self._is_due and not self._session.jobs.is_busy(_SURVEY):
            self.survey()

    def _stop(self) -> None:
        if self._watch:
            self._watch.stop()


class _Watch(threading.Thread):
    """Each folder is watched by itself, which keeps the system out of hidden and generated ones."""

    def __init__(self, folders: set[Path], changed: Callable[[], object]) -> None:
        super().__init__(name="Watching files", daemon=True)
        self.folders, self._changed, self._stopping = folders, changed, threading.Event()
        atexit.register(self.stop)
        self.start()

    def run(self) -> None:
        try:
            self._listen(force_polling=None)
        except FileNotFoundError:  # a folder went while the watch was being set up
            self._changed()
        except (OSError, RuntimeError):  # the system has no more watches to give
            self._listen(force_polling=True)

    def _listen(self, force_polling: bool | None) -> None:
        from watchfiles import watch

        batches = watch(
            *self.folders,
            watch_filter=lambda _, path: not Path(path).name.startswith("."),
            debounce=_LONGEST_WAIT_MILLISECONDS,
            step=_QUIET_MILLISECONDS,
            stop_event=self._stopping,
            rust_timeout=_LONGEST_WAIT_MILLISECONDS,
            yield_on_timeout=True,
            force_polling=force_polling,
            poll_delay_ms=_LONGEST_WAIT_MILLISECONDS,
            recursive=False,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(batches if self.folders else ()):
            if changes or number == 0:  # the first covers the gap between the survey and the watch
                self._changed()

    def stop(self) -> None:
        self._stopping.set()
        self.join()
        atexit.unregister(self.stop)
