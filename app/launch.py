"""Starting the application, and moving from one project's window to the next."""

import contextlib
import logging
import sys
import threading
import time
from functools import cached_property
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QSurfaceFormat
from PySide6.QtWidgets import QApplication

import resources
from app.window import Window
from engine.editor.sharing.recording_format import is_recording
from engine.editor.sharing.recording_reader import OpenedRecording, read_recording
from engine.editor.sharing.recordings import show_recording
from engine.editor.simulate.model import SimulationModel
from engine.ogt.problems import Severity
from engine.project.compiling import Compiler
from engine.project.jobs import ALL_KERNELS
from engine.project.preferences import Preferences
from engine.project.session import Session
from engine.project.starters import copy_of_demo
from engine.view.ids import WorkspaceId
from widgets import theme
from widgets.exporting import save_picture
from widgets.viewport.support import wanted_format

_log = logging.getLogger("playbench")

_LOG_BYTES = 1 << 20
_COMPILER_POLL_MILLISECONDS = 100
_TURN_SECONDS = 0.02
_QUIET_TURNS = 20
"""With no job for this long, all is loaded."""


class Launcher(QObject):
    """Holds what outlives a project: the preferences, the compiler and the log."""

    _failed = Signal(str)
    """Qt carries it from any thread to the window's."""

    def __init__(self, application: QApplication) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.window: Window | None = None
        self.has_failed = False
        self._poller = QTimer(interval=_COMPILER_POLL_MILLISECONDS)
        self._poller.timeout.connect(self._poll_compiler)
        self._log_file = _start_log()
        self._failed.connect(self._show_failure)
        sys.excepthook = lambda kind, error, trace: self._report(error)
        threading.excepthook = lambda raised: self._report(raised.exc_value)
        sys.unraisablehook = lambda raised: self._report(
            raised.exc_value
        )  # as in the sound device's callback
        theme.apply(self.preferences.get("theme", theme.name()))
        application.setWindowIcon(QIcon(str(resources.ICON)))
        application.applicationStateChanged.connect(self._note_focus)

    def open(self, path: Path, workspace: WorkspaceId | None = None) -> Window:
        """Raises `Refused` for a recording that cannot be read."""
        if is_recording(path):
            return self.open_recording(read_recording(path), workspace)
        self.preferences.note_project(path.resolve())
        return self._show(path, workspace)

    def open_recording(self, recording: OpenedRecording, workspace: WorkspaceId | None = None) -> Window:
        window = self._show(recording.stage, workspace or "simulate")
        show_recording(window.session, recording)
        return window

    def _show(self, path: Path, workspace: WorkspaceId | None) -> Window:
        if old := self.window:
            old.shut_down()
        session = Session(path, self.preferences)
        session.jobs.compiling = frozenset(ALL_KERNELS)
        if file := path.resolve() if path.is_file() else None:
            session.open(file)
        window = self.window = Window(session, workspace, file)
        window.project_wanted.connect(self.open)
        window.recording_wanted.connect(self.open_recording)
        window.show()
        self._poller.start()
        if old:
            old.close()
            old.deleteLater()
        return window

    @cached_property
    def _compiler(self) -> Compiler:
        """Made once the window is up, since it reads the engine's sources."""
        return Compiler()

    def _poll_compiler(self) -> None:
        assert self.window
        self._compiler.hurry(self.window.workspace.kernels)
        if self._compiler.poll():
            self._poller.stop()
        self.window.session.jobs.compiling = self._compiler.pending
        self.window.status.compiled = self._compiler.fraction

    def _note_focus(self, state: Qt.ApplicationState) -> None:
        if self.window:
            self.window.session.focus_changed.emit(state is Qt.ApplicationState.ApplicationActive)

    def _report(self, error: BaseException | None) -> None:
        """An unexpected exception ends what raised it and nothing else, so work can still be saved."""
        if error is not None:
            self.has_failed = True
            _log.error("Unexpected exception in %s", threading.current_thread().name, exc_info=error)
            cause = error.__cause__ or error
            self._failed.emit(f"{type(cause).__name__}: {cause}".splitlines()[0])

    def _show_failure(self, summary: str) -> None:
        if self.window:
            text = (
                f"Something went wrong ({summary}). You can still save. The details are in {self._log_file}."
            )
            self.window.session.notify(text, Severity.ERROR)


def make_application() -> QApplication:
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)  # the 3D view may be undocked
    QSurfaceFormat.setDefaultFormat(wanted_format())  # or macOS cannot share contexts, and the view is black
    application = QApplication(["playbench"])
    application.setDesktopFileName("playbench")
    return application


def launch(
    path: Path | None, workspace: WorkspaceId | None, screenshot: Path | None, ticks: int, seed: int | None
) -> int:
    """Run the window, and answer the exit code."""
    application = make_application()
    launcher = Launcher(application)
    path = path or next(iter(launcher.preferences.recent_projects), None) or copy_of_demo(resources.DEMO)
    window = launcher.open(path, workspace)
    run = window.session.model(SimulationModel)
    if is_recording(path) and seed is None:
        run.seek(ticks or run.tick)
    elif run.chosen.path and (ticks or seed is not None or screenshot):  # a picture never resumes a run
        run.start(run.chosen.path, seed, ticks)
    if not screenshot:
        return application.exec()
    settle(window)
    picture = window.grab()
    window.shut_down()
    save_picture(picture, screenshot)
    return int(launcher.has_failed)


def settle(window: Window) -> None:
    """Run the event loop until nothing is loading."""
    jobs, quiet_turns = window.session.jobs, 0
    while quiet_turns < _QUIET_TURNS:
        QApplication.processEvents()
        time.sleep(_TURN_SECONDS)
        quiet_turns = 0 if jobs.compiling or jobs.is_busy() else quiet_turns + 1


def _start_log() -> Path:
    path = platformdirs.user_log_path("playbench") / "playbench.log"
    _log.handlers = [logging.StreamHandler()]
    with contextlib.suppress(OSError):  # a full or read-only home is no reason not to start
        path.parent.mkdir(parents=True, exist_ok=True)
        _log.addHandler(RotatingFileHandler(path, "a", _LOG_BYTES, 1, "utf-8"))
    for handler in _log.handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    return path
