"""What a bake came to: its figures, its findings, and the floor that a change of settings won and lost."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from psygnal import Signal

from engine.arrays import Vec3
from engine.editor.navmesh.wording import Answer
from engine.editor.viewport.ground import GroundModel
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.session import Session
from engine.sim.stage.description import Stage
from engine.world.records import NOBODY

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.bake.changes import FloorChanges
    from engine.nav.bake.findings import Finding

_TITLES = {
    "empty-bake": "No floor",
    "odd-level": "Odd level",
    "hidden-slope": "Hidden slope limit",
    "off-mesh": "Off the mesh",
    "cut-off": "Cut off",
    "narrow-door": "Door closed by rounding",
    "sealed-floor": "Floor sealed in a solid",
    "island": "Island",
    "idle-link": "Link joins nothing",
    "idle-area": "Area marks nothing",
}
_REVIEWING, _COMPARING = "review", "floor changes"


class Figures(NamedTuple):
    area: float
    islands: int
    polygons: int


class ReviewModel:
    """It works only while the workbench is shown."""

    changed = Signal()
    fell_behind = Signal()
    chosen_changed = Signal()

    def __init__(self, session: Session) -> None:
        self.figures: Figures | None = None
        self.findings: list[Finding] = []
        self.chosen: Finding | None = None
        self.is_behind = False
        """Whether all this is of an earlier bake, and a new review is on its way."""
        self._jobs, self._ground = session.jobs, session.model(GroundModel)
        self._asked: tuple[Bake | None, dict[str, Vec3]] | None = None
        self._ground.loaded_changed.connect(self._give_way)
        self._ground.changed.connect(self._review)
        self._ground.chosen.changed.connect(self._review)
        self._review()

    @property
    def warnings(self) -> "list[Finding]":
        return [finding for finding in self.findings if finding.is_warning]

    @property
    def answer(self) -> Answer | None:
        """The chosen finding in full."""
        chosen = self.chosen
        return chosen and Answer(
            title_of(chosen), "warning" if chosen.is_warning else "text", chosen.message, chosen.fix
        )

    def choose(self, finding: "Finding | None") -> None:
        self.chosen = finding
        self.chosen_changed.emit()

    def _give_way(self) -> None:
        """A bake is about to start, which needs the cores more."""
        if self._jobs.is_busy(_REVIEWING):
            self._jobs.cancel(_REVIEWING)
            self._asked = None

    def _review(self) -> None:
        ground = self._ground
        bake, points = ground.bake, points_of(ground.chosen.stage)
        if not ground.chosen.at_workbench or (bake, points) == self._asked:
            return
        self._asked = bake, points
        if bake:
            self._jobs.start(
                _REVIEWING, "", partial(_review, bake, points), self._take, needs_kernels=GROUND_KERNELS
            )
            self.is_behind = True
            self.fell_behind.emit()
        else:
            self._jobs.cancel(_REVIEWING)
            self._take((None, []))

    def _take(self, review: "tuple[Figures | None, list[Finding]]") -> None:
        (self.figures, self.findings), self.is_behind = review, False
        if self.chosen not in self.findings:
            self.choose(None)
        self.changed.emit()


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


def title_of(finding: "Finding") -> str:
    return _TITLES[finding.code]


def points_of(stage: Stage | None) -> dict[str, Vec3]:
    """Where a stage's agents start and where their routes lead, each with a name for the report."""
    if stage is None:
        return {}
    points = {
        f"{entity.name}'s spawn": entity.components["Transform"].get("position", (0.0, 0.0, 0.0))
        for entity in stage.entities
        if "NavAgent" in entity.components and entity.parent == NOBODY
    }
    for path, behaviour in stage.behaviours.items():
        for route in behaviour.routes.values():
            for number, point in enumerate(route.points, 1):
                points[f"{route.name} {number} ({path.name})"] = point
    return points


def _review(bake: "Bake", points: dict[str, Vec3], progress: Progress) -> "tuple[Figures, list[Finding]]":
    from engine.nav.bake.findings import review
    from engine.nav.mesh.surface import islands

    found = islands(bake.mesh)
    figures = Figures(sum(island.area for island in found), len(found), len(bake.mesh.polygons))
    return figures, review(bake, points, progress)


def _floor_changes(before: "Bake", after: "Bake", progress: Progress) -> "FloorChanges":
    from engine.nav.bake.changes import floor_changes

    return floor_changes(before, after)
