"""The window of one project."""

import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from app import dialogs
from app.actions import all_actions
from app.docks import Docks
from app.importing import can_import, import_files
from app.menus import Menus
from app.top_bar import TopBar
from app.workspace import Panel, WindowAction, Workspace
from app.workspaces import behaviour, mix, navmesh, simulate
from engine.editor.resume import Resume
from engine.editor.sharing.recording_format import is_recording
from engine.editor.sharing.recording_reader import read_recording
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.resume import ResumeRun
from engine.ogt.assets import Assets
from engine.ogt.parser import is_document
from engine.project.autosave import Autosave
from engine.project.file_watcher import FileWatcher
from engine.project.listing import is_shown
from engine.project.session import Question, Session
from engine.project.validation import Validation
from engine.view.ids import PanelId, WorkspaceId
from widgets.forms.inspector import InspectorPanel
from widgets.parts import column, follow
from widgets.project.banners import Banners
from widgets.project.problems import ProblemsPanel
from widgets.project.status import StatusBar
from widgets.project.tree import ProjectPanel

WORKSPACES = behaviour.WORKSPACE, navmesh.WORKSPACE, simulate.WORKSPACE, mix.WORKSPACE
PAGES = [page for workspace in WORKSPACES for page in workspace.pages]
PANELS = (
    Panel("project", "Project", ProjectPanel),
    Panel("inspector", "Inspector", lambda session: InspectorPanel(session, PAGES)),
    Panel("problems", "Problems", ProblemsPanel),
    *(panel for workspace in WORKSPACES for panel in workspace.panels),
)

_FRAME_MILLISECONDS = 16
_IDLE_MILLISECONDS = 2000
"""An idle window still stores where its cameras stand, and lets notices expire."""
_IMPORT, _OPEN_ALONE = "Import", "Open it in its own project"
_FIRST_SIZE = QSize(1600, 960)


class Window(QMainWindow):
    project_wanted = Signal(Path)
    """The user opened something outside this project, and has dealt with unsaved work."""
    recording_wanted = Signal(object)
    """The same, for an `OpenedRecording`."""
    _woken = Signal()
    """Qt carries it from any thread to the window's."""

    def __init__(
        self, session: Session, workspace_id: WorkspaceId | None = None, file: Path | None = None
    ) -> None:
        """With no workspace, it shows the one that edits `file`, or else the last one used."""
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session
        session.ask = partial(dialogs.ask, self)
        for service in (Autosave, Resume, ResumeRun, Validation, FileWatcher, RecordedInputs):
            session.model(service)
        self.workspace = WORKSPACES[0]
        self._may_close = False
        self._centre = QWidget()
        self.docks = Docks(self._centre, session, PANELS)
        self.top_bar = TopBar(self, WORKSPACES)
        self.banners = Banners(session)
        self.status = StatusBar(session)
        layout = column(self.top_bar, self.banners, gap=0)
        layout.addWidget(self.docks.manager, 1)
        self._centre.setLayout(layout)
        self.setCentralWidget(self._centre)
        self.setStatusBar(self.status)
        self.menus = Menus(self, self.menuBar(), all_actions(WORKSPACES, PANELS), self.docks.holders)
        self.docks.manager.floatingWidgetCreated.connect(self.menus.share_shortcuts)
        self._add_recent_menu()
        self.panel("project").menu.offer_new_files(self.menus.menu("File/New"))
        self._restore_geometry()
        editor = _editor_of(session.project.kind(file)) if file else None
        last_used = session.preferences.get("workspace", "")
        usual = next((each for each in WORKSPACES if each.id == last_used), simulate.WORKSPACE)
        self.show_workspace(workspace_id or (editor or usual).id)
        if file and not workspace_id:
            self.show_editor(file)
        follow(self, session.editor_wanted, self.show_editor)
        follow(self, session.panel_wanted, self.show_panel)
        follow(self, session.workspace_wanted, self.show_workspace)
        follow(self, session.project.state_changed, self._show_title)
        self._show_title()
        self._last_beat = time.monotonic()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()
        self._woken.connect(self._set_pace)
        follow(self, session.woken, lambda: self._woken.emit())

    def panel(self, panel_id: PanelId) -> Any:
        return self.docks.holders[panel_id].built()

    def all_actions(self) -> Iterable[WindowAction]:
        return self.menus.actions.values()

    def show_panel(self, panel_id: PanelId, workspace_id: WorkspaceId | None = None) -> None:
        if workspace_id:
            self.show_workspace(workspace_id)
        self.docks.show(panel_id)

    def show_workspace(self, workspace_id: WorkspaceId) -> None:
        self.workspace = next(workspace for workspace in WORKSPACES if workspace.id == workspace_id)
        self.session.show_layers(self.workspace.layers)
        self.docks.arrange(self.workspace, self.size())
        self._centre.setFocus()  # else the first button would have it, and take Space
        self.top_bar.tabs[self.workspace.id].setChecked(True)
        self.session.preferences.set("workspace", self.workspace.id)

    def reset_layout(self) -> None:
        self.docks.arrange(self.workspace, self.size(), afresh=True)

    def open_path(self, path: Path) -> None:
        """Open a file of this project here, and anything else as the project that it belongs to."""
        path = path.resolve()
        if is_recording(path):
            self._leave_for_recording(path)
        elif self._needs_importing(path):
            self._offer_import(path) if is_shown(path) else import_files(self, [path])
        elif path.is_file() and path.is_relative_to(self.session.project.folder):
            self.session.open(path)
        else:
            self._leave_for(path)

    def _needs_importing(self, path: Path) -> bool:
        """It is outside the project, or of a format that must be converted."""
        is_own = is_shown(path) and path.resolve().is_relative_to(self.session.project.folder)
        return path.is_file() and can_import(path) and not is_own

    def _reopen(self, path: Path) -> None:
        """A recent project may be a loose model, which is not one to import."""
        self.open_path(path) if path.is_relative_to(self.session.project.folder) else self._leave_for(path)

    def _offer_import(self, path: Path) -> None:
        project = self.session.project
        text = f"{path.name} is outside {project.name}. Import a copy of it?"
        answer = self.session.ask(Question("Import", text, (_IMPORT, _OPEN_ALONE)))
        if answer == _IMPORT:
            import_files(self, [path])
        elif answer == _OPEN_ALONE:
            self._leave_for(path)

    def _leave_for(self, path: Path) -> None:
        if Assets.around(path).project != self.session.project.folder and dialogs.may_close(self):
            self._may_close = True
            self.project_wanted.emit(path)

    def _leave_for_recording(self, path: Path) -> None:
        with self.session.complaining():
            recording = read_recording(path)
            if dialogs.may_close(self):
                self._may_close = True
                self.recording_wanted.emit(recording)

    def show_editor(self, path: Path) -> None:
        kind = self.session.project.kind(path)
        editor = _editor_of(kind)
        if editor and kind not in self.workspace.opens:
            self.show_workspace(editor.id)
        elif not editor and is_document(path):
            self.show_panel("text")

    def _add_recent_menu(self) -> None:
        recent = self.menus.menu("File/Open recent")
        self.menus.menu("File").insertMenu(self.menus.items["save"], recent)
        for path in self.session.preferences.recent_projects:
            recent.addAction(str(path).replace("&", "&&"), partial(self._reopen, path))

    def _restore_geometry(self) -> None:
        remembered = self.session.preferences.get("geometry", "")
        if not self.restoreGeometry(QByteArray.fromBase64(remembered.encode())):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_FIRST_SIZE))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _show_title(self) -> None:
        project = self.session.project
        self.setWindowTitle(f"{project.name}{' •' if project.has_unsaved_work else ''} — Playbench")

    def _beat(self) -> None:
        before, self._last_beat = self._last_beat, time.monotonic()
        self.session.advance(self._last_beat - before)
        self._set_pace()

    def _set_pace(self) -> None:
        interval = _IDLE_MILLISECONDS if self.session.is_idle else _FRAME_MILLISECONDS
        if interval != self._timer.interval():
            self._last_beat = time.monotonic()  # or what starts to play would make up for the sleep
            self._timer.setInterval(interval)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt would pass the keyboard from a hidden panel to some text field, where Space replaces a name."""
        if (holder := self.focusWidget()) and not holder.isVisible():
            holder.clearFocus()
            return True
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.source() is None and bool(_dropped(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _dropped(event)
        imports = list(filter(self._needs_importing, paths))
        import_files(self, imports)
        for path in (path for path in paths if path not in imports):
            may_leave = path.is_dir() or is_document(path) or is_recording(path)
            self.open_path(path) if may_leave else self.session.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._may_close or dialogs.may_close(self))
        if event.isAccepted():
            self.shut_down()

    def shut_down(self) -> None:
        """Let go of the project without asking."""
        self._may_close = True
        if self._timer.isActive():
            self._timer.stop()
            self.docks.remember()
            self.docks.manager.hideManagerAndFloatingWidgets()
            self.session.preferences.set("geometry", self.saveGeometry().toBase64().toStdString())
            self.session.close()


def _editor_of(kind: str) -> Workspace | None:
    return next((workspace for workspace in WORKSPACES if kind in workspace.opens), None)


def _dropped(event: QDropEvent) -> list[Path]:
    paths = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    return [
        path for path in paths if path.is_dir() or is_shown(path) or can_import(path) or is_recording(path)
    ]
