"""What a bake came to: its figures, and its findings by their kind."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from psygnal import Signal

from engine.arrays import Array, Vec3
from engine.editor.navmesh.model_lines import ModelLine
from engine.editor.navmesh.wording import TRYING, Answer, count
from engine.editor.viewport.ground import GroundModel
from engine.level.fit import size_in_words
from engine.nav.navmesh_file import ModelSource
from engine.nav.settings import BakeSettings
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.session import Session
from engine.view.geometry import as_point
from engine.world.records import NOBODY

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.bake.findings import Finding
    from engine.nav.bake.fitting import TriedFit
    from engine.nav.bake.tried_fixes import TriedFix

_TITLES = {
    "empty-bake": "No floor",
    "odd-level": "Odd level",
    "hidden-slope": "Hidden slope limit",
    "off-mesh": "Off the mesh",
    "cut-off": "Cut off",
    "narrow-door": "Door closed by rounding",
    "narrow-gap": "Gap closed by rounding",
    "sealed-floor": "Floor sealed in a solid",
    "island": "Island",
    "idle-link": "Link joins nothing",
    "idle-area": "Area marks nothing",
}
_REVIEWING, _FIXING = "review", "fix for a finding"


class Figures(NamedTuple):
    area: float
    islands: int
    polygons: int


Review: TypeAlias = "tuple[Figures | None, list[Finding]]"


class ReportRow(NamedTuple):
    """A finding, or the group of several of one kind."""

    key: tuple[str, int | None]
    title: str
    text: str
    is_warning: bool
    finding: "Finding | None" = None
    members: "tuple[ReportRow, ...]" = ()

    @property
    def tip(self) -> str:
        return f"{self.text}\n{self.finding.fix if self.finding else ''}".strip()


class ReviewModel:
    """It works only while the workbench is shown."""

    changed = Signal()
    fell_behind = Signal()
    chosen_changed = Signal()
    answer_changed = Signal()
    refitted = Signal()
    """The level has loaded at the scale or axis that was offered."""

    def __init__(self, session: Session) -> None:
        self.figures: Figures | None = None
        self.findings: list[Finding] = []
        """Less those that are hidden."""
        self.chosen: Finding | None = None
        self.is_behind = False
        """Whether all this is of an earlier bake, and a new review is on its way."""
        self.start: Vec3 | None = None
        """What cannot be reached from here is hidden."""
        self.reached: tuple[Bake, Array] | None = None
        """The polygons that can."""
        self._session, self._jobs, self._ground = session, session.jobs, session.model(GroundModel)
        self._asked: tuple[object, dict[str, Vec3]] | None = None
        self._reviewed: Bake | None = None
        self._all: list[Finding] = []
        self._fix: TriedFix | None = None
        self._is_refitting = False
        self._ground.loaded_changed.connect(self._finish_refit)
        self._ground.loaded_changed.connect(self._give_way)
        self._ground.moved.connect(self._forget_start)
        self._ground.changed.connect(self._review)
        self._ground.chosen.changed.connect(self._review)
        self._review()

    @property
    def warnings(self) -> "list[Finding]":
        return [finding for finding in self.findings if finding.is_warning]

    @property
    def rows(self) -> list[ReportRow]:
        kinds = dict.fromkeys(finding.code for finding in self.findings)
        return [_row([each for each in self.findings if each.code == code]) for code in kinds]

    @property
    def summary(self) -> str:
        figures, bounds = self.figures, self._ground.loaded.level.bounds
        if self.is_behind:
            return "Looking over the new bake…"
        if figures is None and self.findings:
            return "It cannot be baked as it is."
        if figures is None:
            return "After each bake of a navmesh, what deserves a look is listed here."
        parts = [f"{figures.area:,.1f} m² of floor in {count(figures.polygons, 'polygon')}"]
        parts += [count(figures.islands, "island")]
        parts += [count(len(self.warnings), "warning") if self.warnings else "no warnings"]
        if self.start:
            parts += [
                f"{len(self._all) - len(self.findings)} hidden" if self.reached else "start off the mesh"
            ]
        return ", ".join(parts) + (f". Level: {size_in_words(as_point(bounds.size))}" if bounds else "")

    @property
    def answer(self) -> Answer | None:
        """The chosen finding in full. Settings that mend it come once they have been tried."""
        if (chosen := self.chosen) is None:
            return None
        fix, settings = self._fix or (chosen.fix, {})
        return Answer(
            title_of(chosen), "warning" if chosen.is_warning else "text", chosen.message, fix, settings
        )

    @property
    def fit(self) -> "TriedFit | None":
        """The scale or axis to offer. It was tried on the whole level, so that must be only models."""
        navmesh = self._ground.loaded.navmesh
        if self.is_behind or self._ground.is_working or not (navmesh and self._ground.chosen.file):
            return None
        is_models = not navmesh.bounds and all(isinstance(each, ModelSource) for each in navmesh.sources)
        return next((finding.fit for finding in self._all if finding.fit and is_models), None)

    def apply_fit(self) -> None:
        tried, file, project = self.fit, self._ground.chosen.file, self._session.project
        if tried and file:
            with self._session.complaining(), project.history.holding_news(), project.step(tried.action):
                for line in ModelLine.all(project, file):
                    line.apply_fit(tried.fit)
                self._is_refitting = True

    def choose(self, finding: "Finding | None") -> None:
        self.chosen = finding
        self._jobs.cancel(_FIXING)
        if finding and finding.trial and self._reviewed and not self.is_behind:
            self._jobs.start(
                _FIXING,
                TRYING,
                partial(finding.trial.run, self._reviewed),
                self._take_fix,
                needs_kernels=GROUND_KERNELS,
            )
        self._take_fix(None)
        self.chosen_changed.emit()

    def hide_unreachable(self, start: Vec3 | None) -> None:
        """With no point, all is shown again."""
        self.start, self.reached, self.findings = start, None, self._all
        if start and (bake := self._reviewed):
            from engine.nav.mesh.reach import reachable_polygons

            if len(polygons := reachable_polygons(bake, start)):
                islands = set(bake.mesh.polygons["island"][polygons].tolist())
                self.reached = bake, polygons
                self.findings = [each for each in self._all if not each.islands or each.islands & islands]
        if self.chosen not in self.findings:
            self.choose(None)
        self.changed.emit()

    def _take_fix(self, fix: "TriedFix | None") -> None:
        self._fix = fix
        self.answer_changed.emit()

    def _finish_refit(self) -> None:
        if self._is_refitting:
            self._is_refitting, self.start = False, None
            self.refitted.emit()

    def _forget_start(self) -> None:
        self.start = None

    def _give_way(self) -> None:
        """A bake is about to start, which needs the cores more."""
        self._jobs.cancel(_FIXING)
        self._take_fix(None)
        if self._jobs.is_busy(_REVIEWING):
            self._jobs.cancel(_REVIEWING)
            self._asked = None

    def _review(self) -> None:
        ground = self._ground
        bake, points = ground.bake, dict(_places_of(ground))
        is_too_large = ground.refusal is not None and ground.refusal.code == "too-many-columns"
        asked = ground.loaded if is_too_large else bake, points
        if not ground.chosen.at_workbench or asked == self._asked:
            return
        self._asked = asked
        if bake:
            work = partial(_review, bake, points)
        elif is_too_large and ground.settings:
            work = partial(_review_size, ground.loaded.triangles, ground.settings)
        else:
            self._jobs.cancel(_REVIEWING)
            self._take(None, (None, []))
            return
        self._jobs.start(_REVIEWING, "", work, partial(self._take, bake), needs_kernels=GROUND_KERNELS)
        self.is_behind = True
        self.fell_behind.emit()

    def _take(self, bake: "Bake | None", review: "Review") -> None:
        self._reviewed, (self.figures, self._all), self.is_behind = bake, review, False
        self.hide_unreachable(self.start)


def title_of(finding: "Finding") -> str:
    return _TITLES[finding.code]


def _row(alike: "list[Finding]") -> ReportRow:
    from engine.nav.bake.findings import MAX_ROWS

    first = alike[0]
    rows = tuple(
        ReportRow((each.code, at), title_of(each), each.message, each.is_warning, each)
        for at, each in enumerate(alike)
    )
    if len(rows) == 1:
        return rows[0]
    text = f"{'Any more are not listed. ' * (len(rows) >= MAX_ROWS)}The first: {first.message}"
    return ReportRow(
        (first.code, None), f"{title_of(first)} ({len(rows)})", text, first.is_warning, None, rows
    )


def _places_of(ground: GroundModel) -> Iterator[tuple[str, Vec3]]:
    """Where the agents of the shown mesh start and where their routes lead, each with a name."""
    if (stage := ground.chosen.stage) is None:
        return
    walkers = [entity for entity in stage.entities if ground.walks_here(entity)]
    for entity in walkers:
        if entity.parent == NOBODY:
            yield f"{entity.name}'s spawn", entity.components["Transform"].get("position", (0.0, 0.0, 0.0))
    elsewhere = {each.behaviour for each in stage.entities if "NavAgent" in each.components}
    elsewhere -= {each.behaviour for each in walkers}
    for path, behaviour in stage.behaviours.items():
        for route in behaviour.routes.values() if path not in elsewhere else ():
            for number, point in enumerate(route.points, 1):
                yield f"{route.name} {number} ({path.name})", point


def _review(bake: "Bake", points: dict[str, Vec3], progress: Progress) -> "Review":
    from engine.nav.bake.findings import review
    from engine.nav.mesh.surface import islands

    found = islands(bake.mesh)
    figures = Figures(sum(island.area for island in found), len(found), len(bake.mesh.polygons))
    return figures, review(bake, points, progress)


def _review_size(triangles: Array, settings: BakeSettings, progress: Progress) -> "Review":
    from engine.nav.bake.findings import find_misfit

    return None, find_misfit(triangles, settings, progress)
