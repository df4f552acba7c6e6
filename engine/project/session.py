"""One open project, and all that the panels share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from psygnal import Signal

from engine.ogt.parser import is_document
from engine.ogt.problems import Refused, Severity
from engine.project.jobs import Jobs
from engine.project.listing import real_path
from engine.project.preferences import Preferences
from engine.project.problem_list import ProblemList
from engine.project.project import Project
from engine.project.selection import Selection
from engine.project.view_state import ViewState
from engine.view.ids import PanelId, WorkspaceId

Model = TypeVar("Model")

SAVE_INPUTS, DISCARD = "Save into the stage", "Discard"
AWAKE_SECONDS = 1.0
"""How long beats go on after a `wake`. A model that waits for a pause in the work must wait less."""
_ABOUT_A_WHOLE_FILE = ("encoding", "unreadable", "too-large")


class Question(NamedTuple):
    title: str
    text: str
    answers: tuple[str, ...]
    """The first is the default. The user can always cancel."""


class Session:
    """It has no Qt in it, so a script or a test can drive all that the window does."""

    opened = Signal(Path)
    """The user asked for a file. A model made later finds the request in `last_opened`."""
    frame = Signal(float)
    """The window's timer, with the real seconds since its last beat. Beats are rare while `is_idle`."""
    housekeeping = Signal(float)
    """As `frame`, but before all else, so that no failure elsewhere stops the journal."""
    woken = Signal()
    """Beats are wanted. It may come from any thread."""
    noticed = Signal(str, object)
    """A sentence for the user, and its `Severity` if it is bad news."""
    editor_wanted = Signal(Path)
    """Asks the window to bring a file's editor to the front."""
    panel_wanted = Signal(str)
    """Asks the window to bring a panel to the front."""
    workspace_wanted = Signal(str)
    focus_changed = Signal(bool)
    """The application came to the front, or left it."""
    ground_baked = Signal(str, object)
    """The running stage's file and its bake, on which routes can be checked."""
    layers_changed = Signal()
    closing = Signal()
    """Time to let go of devices and threads."""

    def __init__(self, path: Path, preferences: Preferences | None = None) -> None:
        self.project = Project(path)
        self.preferences = preferences or Preferences()
        self.view_state = ViewState(self.project.folder)
        self.problems = ProblemList()
        self.selection = Selection()
        self.jobs = Jobs()
        self.ask: Callable[[Question], str | None] = lambda question: None
        """Returns the user's answer, or None for Cancel, which is all that there is with no window."""
        self.layers: tuple[Callable[[Session], Any], ...] = ()
        """The models that draw in the 3D view, which the workspace chooses."""
        self._models: dict[Callable[[Session], Any], Any] = {}
        self.opened_files: list[Path] = []
        """The latest first."""
        self.jobs.refused.connect(self.complain)
        self.preferences.unwritable.connect(self.complain)
        self.view_state.unwritable.connect(self.complain)
        self.project.moved.connect(self._follow_move)
        self.project.unreadable.connect(self._report_unreadable)
        self._is_woken, self._quiet_seconds = True, 0.0
        project = self.project
        for signal in (
            *(project.file_changed, project.listing_changed, project.state_changed, project.history.changed),
            *(self.opened, self.layers_changed, self.ground_baked, self.noticed),
            *(self.jobs.started, self.preferences.changed),
        ):
            signal.connect(self.wake)

    def model(self, kind: Callable[["Session"], Model]) -> Model:
        """This session's one model of a class, made when it is first asked for."""
        if kind not in self._models:
            self._models[kind] = kind(self)
        return self._models[kind]

    def open(self, path: Path, line: int | None = None, column: int | None = None) -> None:
        """Show a file in whichever editor suits it. One that cannot be read is listed as a problem."""
        path = real_path(path)
        if is_document(path):
            try:
                self.project.open(path)
            except Refused as refusal:
                self.problems.publish(path, refusal.problems)
                self.complain(refusal)
                return
        self._select(path)
        self.editor_wanted.emit(self.opened_files[0])  # opening a model opens its navmesh file in turn
        if line:
            self.selection.pick_line(path, line, column=column)

    def _select(self, path: Path) -> None:
        self.opened_files = [path, *(other for other in self.opened_files if other != path)]
        self.selection.pick_file(path)
        self.selection.inspect(path)
        self.opened.emit(path)

    def _follow_move(self, source: Path, target: Path) -> None:
        self.opened_files = [target if path == source else path for path in self.opened_files]
        if self.selection.file == source and is_document(target) and target.exists():
            with self.complaining():
                self._select(self.project.open(target).path)

    def last_opened(self, *kinds: str) -> Path | None:
        return next((path for path in self.opened_files if self.project.kind(path) in kinds), None)

    def may_start_afresh(self, stage: Path) -> bool:
        """Ask what becomes of a stage's recorded inputs before a run without them."""
        inputs = self.project.inputs
        if stage in inputs.by_stage:
            text = f"A new run starts without the {inputs.describe(stage)}."
            answer = self.ask(Question("Recorded inputs", text, (SAVE_INPUTS, DISCARD)))
            with self.complaining():
                if answer == SAVE_INPUTS:
                    inputs.write_into(stage)
                elif answer == DISCARD:
                    inputs.discard(stage)
        return stage not in inputs.by_stage

    def show_layers(self, layers: tuple[Callable[["Session"], Any], ...]) -> None:
        self.layers = layers
        self.layers_changed.emit()

    def show_panel(self, panel: PanelId) -> None:
        self.panel_wanted.emit(panel)

    def show_workspace(self, workspace: WorkspaceId) -> None:
        self.workspace_wanted.emit(workspace)

    def notify(self, text: str, severity: Severity | None = None) -> None:
        self.noticed.emit(text, severity)

    def complain(self, refusal: Refused) -> None:
        first = refusal.problems[0]
        text, name = first.advice, Path(first.file).name
        is_nameless = first.code in _ABOUT_A_WHOLE_FILE and name not in text
        self.notify(f"{name}: {text}" if is_nameless else text, Severity.ERROR)

    def _report_unreadable(self, refusal: Refused) -> None:
        first = refusal.problems[0]
        text = f"Another program changed {Path(first.file).name}. {first.advice}"
        self.notify(text, Severity.ERROR)

    @contextmanager
    def complaining(self) -> Iterator[None]:
        """Show a refusal raised inside as a notice."""
        try:
            yield
        except Refused as refusal:
            self.complain(refusal)

    def wake(self) -> None:
        """Ask, from any thread, for `AWAKE_SECONDS` of beats. What plays or moves asks again on each."""
        if not self._is_woken:
            self._is_woken = True
            self.woken.emit()

    @property
    def is_idle(self) -> bool:
        """Whether nothing has played, changed or loaded for a while."""
        return not self._is_woken and self._quiet_seconds >= AWAKE_SECONDS

    def advance(self, seconds: float) -> None:
        """One beat of the window's timer."""
        is_busy, self._is_woken = self._is_woken or self.jobs.is_busy() or self.jobs.compiling, False
        self._quiet_seconds = 0 if is_busy else self._quiet_seconds + seconds
        self.housekeeping.emit(seconds)
        self.jobs.deliver()
        self.frame.emit(seconds)

    def close(self) -> None:
        self.jobs.cancel_all()
        self.view_state.flush()
        self.closing.emit()
        self.preferences.flush()
