"""Which ground the editor shows, and the files that it is kept in."""

from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.grounds import MAP_KINDS
from engine.editor.viewport import new_files
from engine.ogt import edits
from engine.ogt.problems import Refused
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.sim.stage.description import Ground, NavmeshGround, Stage, TilemapGround

OPENED_KINDS = ("navmesh", "mesh", *MAP_KINDS)


class GroundKey(NamedTuple):
    """Equal for as long as a stage's edits leave its ground alone."""

    path: Path | None
    flat: bool = False
    text: str = ""


NO_GROUND = GroundKey(None)


class ChosenGround:
    """It is the running stage's. At the workbench, a navmesh or a map that was opened since comes first."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.path: Path | None = None
        """The navmesh file, model, map or stage that says what the ground is."""
        self.stage: Stage | None = None
        """The running stage, if it is set on this ground."""
        self.at_workbench = False
        self._session, self._chosen_stage = session, session.model(ChosenStage)
        self._opened: Path | None = None
        self._required: Path | None = None
        session.opened.connect(self._follow_opened)
        session.project.moved.connect(self._follow_move)
        session.project.listing_changed.connect(self._follow_listing)
        self._chosen_stage.changed.connect(self._choose)
        if last := session.last_opened("stage", *OPENED_KINDS):
            self._follow_opened(last)
        self._choose()

    @property
    def line(self) -> Ground | None:
        """What the stage says that its ground is."""
        return self.stage.ground if self.stage else None

    @property
    def key(self) -> GroundKey:
        line = self.line
        text = "" if line is None or isinstance(line, NavmeshGround) else edits.source(line.entry)
        return GroundKey(self.path, self.stage is not None and self.stage.flat, text)

    @property
    def file(self) -> OpenFile | None:
        """The navmesh file, if that is what the ground is and it can be read."""
        project, path = self._session.project, self.path
        try:
            return project.open(path) if path and project.kind(path) == "navmesh" else None
        except Refused:
            return None

    @property
    def stage_file(self) -> OpenFile | None:
        return self._session.project.open(Path(self.stage.file)) if self.stage else None

    def set_at_workbench(self, at_workbench: bool) -> None:
        self.at_workbench = at_workbench
        self._choose()

    def require_stage(self) -> OpenFile | None:
        """A stage on this ground, which is where obstacles and costs are kept. It is made if need be."""
        project, path, chosen = self._session.project, self.path, self._chosen_stage
        if self._required and self._required == chosen.path and not chosen.stage:
            return project.open(self._required)  # it is still being read
        if self.stage or path is None:
            return self.stage_file
        stage = self._required = new_files.stage_for(path, project, is_map=project.kind(path) in MAP_KINDS)
        self.run_stage(stage)
        self._session.notify(
            f"Obstacles, costs and flow targets are kept in a stage: {stage.parent.name}/{stage.name}."
        )
        return project.open(stage)

    def run_stage(self, stage: Path) -> None:
        """Show a stage's ground without leaving the workbench."""
        self._chosen_stage.choose(stage)
        self._opened = None
        self._choose()

    def _follow_opened(self, path: Path) -> None:
        kind = self._session.project.kind(path)
        if kind == "mesh":
            with self._session.complaining():
                self._session.open(new_files.navmesh_for(path, self._session.project))
        elif kind == "stage" or kind in OPENED_KINDS:
            self._opened = None if kind == "stage" else path
            self._choose()

    def _follow_move(self, source: Path, target: Path) -> None:
        if source == self._opened:
            self._opened = target
            self._choose()

    def _follow_listing(self) -> None:
        is_gone = self._session.project.is_gone
        if self._opened and is_gone(self._opened):
            self._opened = None
        if self.path is None or is_gone(self.path):
            self._choose()

    def _choose(self) -> None:
        """While a stage is still being read, the present ground stays."""
        stage = self._chosen_stage.stage
        if stage and _path_of(stage) == self._opened:
            self._opened = None
        if self._opened and (self.at_workbench or stage is None):
            self.path, self.stage = self._opened, None
        elif stage:
            self.path, self.stage = _path_of(stage), stage
        elif self._chosen_stage.path is None:
            self.path, self.stage = next(iter(self._session.project.files("navmesh")), None), None
        self.changed.emit()


def _path_of(stage: Stage) -> Path:
    return stage.ground.path if isinstance(stage.ground, NavmeshGround | TilemapGround) else Path(stage.file)
