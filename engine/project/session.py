"""One open project, and all that the panels share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from psygnal import Signal

from engine.ogt.problems import Refused, Severity
from engine.project.jobs import Jobs
from engine.project.listing import is_ogt
from engine.project.preferences import Preferences
from engine.project.problem_list import ProblemList
from engine.project.project import Project
from engine.project.selection import Selection
from engine.project.view_state import ViewState

Model = TypeVar("Model")


class Session:
    """It has no Qt in it, so a script or a test can drive all that the window does."""

    opened = Signal(Path)
    """The user asked for a file. A model made later finds the request in `last_opened`."""
    frame = Signal(float)
    """The window's timer, with the real seconds since its last beat."""
    housekeeping = Signal(float)
    """As `frame`, but before all else, so that no failure elsewhere stops the journal."""
    noticed = Signal(str, object)
    """A sentence for the user, and its `Severity` if it is bad news."""
    panel_wanted = Signal(str)
    """Asks the window to bring a panel to the front."""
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
        self.layers: tuple[Callable[[Session], Any], ...] = ()
        """The models that draw in the 3D view, which the workspace chooses."""
        self._models: dict[Callable[[Session], Any], Any] = {}
        self._opened: list[Path] = []
        self.jobs.refused.connect(self.complain)
        self.preferences.unwritable.connect(self.complain)
        self.view_state.unwritable.connect(self.complain)
        self.project.unreadable.connect(self._report_unreadable)

    def model(self, kind: Callable[["Session"], Model]) -> Model:
        """This session's one model of a class, made when it is first asked for."""
        if kind not in self._models:
            self._models[kind] = kind(self)
        return self._models[kind]

    def open(self, path: Path, line: int | None = None) -> None:
        """Show a file in whichever editor suits it. One that cannot be read is listed as a problem."""
        path = path.resolve()
        if is_ogt(path):
            try:
                self.project.open(path)
            except Refused as refusal:
                self.problems.publish(path, refusal.problems)
                self.complain(refusal)
                return
        self._opened = [path, *(other for other in self._opened if other != path)]
        self.selection.pick_file(path)
        self.selection.inspect(path)
        self.opened.emit(path)
        if line:
            self.selection.pick_line(path, line)

    def last_opened(self, *kinds: str) -> Path | None:
        return next((path for path in self._opened if self.project.kind(path) in kinds), None)

    def show_layers(self, layers: tuple[Callable[["Session"], Any], ...]) -> None:
        self.layers = layers
        self.layers_changed.emit()

    def notify(self, text: str, severity: Severity | None = None) -> None:
        self.noticed.emit(text, severity)

    def complain(self, refusal: Refused) -> None:
        first = refusal.problems[0]
        self.notify(f"{first.message} {first.fix}".strip(), Severity.ERROR)

    def _report_unreadable(self, refusal: Refused) -> None:
        first = refusal.problems[0]
        text = f"Another program changed {Path(first.file).name}. {first.message} {first.fix}"
        self.notify(text, Severity.ERROR)

    @contextmanager
    def complaining(self) -> Iterator[None]:
        """Show a refusal raised inside as a notice."""
        try:
            yield
        except Refused as refusal:
            self.complain(refusal)

    def advance(self, seconds: float) -> None:
        """One beat of the window's timer."""
        self.housekeeping.emit(seconds)
        self.jobs.deliver()
        self.frame.emit(seconds)

    def close(self) -> None:
        self.jobs.cancel_all()
        self.view_state.flush()
        self.closing.emit()
        self.preferences.flush()
