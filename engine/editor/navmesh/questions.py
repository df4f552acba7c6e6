"""Questions about the ground: a path between two pins, the nearest point, and why there is no floor."""

import math
from abc import abstractmethod
from collections.abc import Container, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from psygnal import Signal

from engine.arrays import Array, Vec3
from engine.editor.navmesh.filters import FilterEditor
from engine.editor.navmesh.wording import TRYING, Answer, count
from engine.editor.viewport.cells import on_plane
from engine.editor.viewport.ground import GroundModel
from engine.level.grid import BLOCKED, Grid
from engine.nav.components import NAV_FILTER, area_filter
from engine.nav.markup import AREA_IDS, NO_FILTER, AreaFilter
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.stage.description import StageEntity
from engine.view.geometry import as_point

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.bake.gaps import Gap
    from engine.nav.bake.reasons import Cause
    from engine.nav.bake.tried_fixes import TriedFix
    from engine.nav.bake.why import Why

START, END = 0, 1
_GAP, _PATH_FIX, _POINT_FIX = "gap", "fix for a path", "fix for a point"
_SEARCHES = {"astar": "A*", "jps": "Jump point search"}
_SMOOTHING = "Smoothing ignores costs and may cut across dear cells, unless the agent has `smooth false`."
_REASONS = {
    "slope": "Too steep",
    "facing": "It faces down",
    "headroom": "Too little headroom",
    "ledge": "A ledge",
    "eroded": "Too near an edge",
    "bounds": "Outside the bounds",
    "obstacle": "Under an obstacle",
    "no-geometry": "Nothing to stand on",
}


class PathTest:
    """It is found again whenever a pin moves or the ground changes."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.pins: list[Vec3] = []
        self.path: Any = None
        """The navmesh's or the grid's; None while there is no answer, or if a pin is too far from both."""
        self.gap: Gap | None = None
        self.filter = NO_FILTER
        self._fix: TriedFix | None = None
        self._jobs, self._ground = session.jobs, session.model(GroundModel)
        self._ground.changed.connect(self._search)
        self._ground.moved.connect(self.clear)
        self._ground.moved.connect(lambda: self.set_filter(NO_FILTER))

    def place(self, pin: int, point: Vec3) -> None:
        self.pins[min(pin, len(self.pins)) : pin + 1] = [point]
        self._search()

    @property
    def filters(self) -> FilterEditor:
        return FilterEditor(self._ground, [lambda: self.filter], [self.set_filter])

    def set_filter(self, new: AreaFilter, gesture: Hashable = None) -> None:
        self.filter = new
        self._search()

    def walkers(self) -> dict[str, StageEntity]:
        """The stage's entities that have a filter or a profile of their own, by name."""
        entities = self._ground.chosen.stage.entities if self._ground.chosen.stage else ()
        return {
            it.name: it for it in entities if it.name and (it.profile or NAV_FILTER.name in it.components)
        }

    def walk_as(self, name: str) -> None:
        """Take an entity's filter and profile. With a name that none has, every area costs the same."""
        if entity := self.walkers().get(name):
            self._ground.show_profile(entity.profile or "")
        self.set_filter(area_filter(entity.components.get(NAV_FILTER.name, {})) if entity else NO_FILTER)

    def clear(self) -> None:
        self.pins = []
        self._search()

    @property
    def answer(self) -> Answer | None:
        ground = self._ground
        if len(self.pins) < 2 or not (ground.query or ground.grid_query):
            return None
        if self.path is None:
            return self._about_stray_pin()
        return self._about_mesh_path() if ground.query else self._about_grid_path()

    def _about_stray_pin(self) -> Answer:
        message = "A pin is more than 4 cells from any open one."
        if query := self._ground.query:
            message = (
                f"The {'end' if query.snap(self.pins[START]) else 'start'} is over 2 m from the navmesh."
            )
        return Answer("No path", "failure", message, "Drag it onto the floor.")

    def _about_mesh_path(self) -> Answer:
        path = self.path
        if self.gap:
            answer = self._outcome(self.gap.message, self.gap.cause.untried)
            return answer._replace(fix=self._fix.text, settings=self._fix.settings) if self._fix else answer
        query = self._ground.query
        assert query
        free = None if path.complete else query.find_path(self.pins[START], self.pins[END])
        if free and free.complete:
            names = self._names(query.mesh.polygons["area"][free.corridor], self.filter.excluded)
            return self._outcome("Every way leads through an area that it keeps out of.", f"Allow {names}.")
        message = f"{self._corners}, in a corridor of {count(len(path.corridor), 'polygon')}."
        if path.links:
            message += f" It takes {count(len(path.links), 'link')}."
        if names := self._names(query.mesh.polygons["area"][path.corridor], range(1, AREA_IDS)):
            message += f" It crosses {names}."
        return self._outcome(message)

    def _names(self, areas: Array, among: Container[int]) -> str:
        titles = self.filters.titles
        return ", ".join(titles.get(it, f"Area {it}") for it in dict.fromkeys(areas.tolist()) if it in among)

    def _about_grid_path(self) -> Answer:
        path = self.path
        search = f"{_SEARCHES[path.algorithm]} looked at {count(path.expanded, 'cell')}."
        if len(path.points) == 1 and not path.complete:
            return Answer("No route", "failure", f"Blocked cells part the pins. {search}")
        return self._outcome(f"{self._corners}. {search}", _SMOOTHING if path.algorithm == "astar" else "")

    @property
    def _corners(self) -> str:
        corners = len(self.path.points) - 2
        return count(corners, "corner") if corners > 0 else "A straight line"

    def _outcome(self, message: str, fix: str = "") -> Answer:
        path = self.path
        if path.complete:
            return Answer(f"Reached in {path.length:.2f} m", "success", message, fix)
        short = math.dist(path.points[-1], self.pins[END])
        return Answer(f"Stops {short:.2f} m short, after {path.length:.2f} m", "warning", message, fix)

    def _search(self) -> None:
        self._jobs.cancel(_PATH_FIX)
        self._fix = None
        query, cells, self.path = self._ground.query, self._ground.grid_query, None
        if query and self.pins[END:]:
            self.path = query.find_path(self.pins[START], self.pins[END], self.filter)
        elif cells and self.pins[END:]:
            self.path = cells.find_path(self.pins[START], self.pins[END])
        if query and self.path and not self.path.complete:
            work = partial(_find_gap, query.bake, dict(query.obstacles), self.pins[START], self.pins[END])
            self._jobs.start(_GAP, "", work, self._take_gap, interrupt=False)
        else:
            self._jobs.cancel(_GAP)
            self.gap = None
        self.changed.emit()

    def _take_gap(self, gap: "Gap | None") -> None:
        self.gap, query = gap, self._ground.query
        if gap and gap.cause.settings and query and self.pins[END:] and not self._jobs.is_busy(_GAP):
            ends = self.pins[START], self.pins[END]
            work = partial(_fix_path, query.bake, dict(query.obstacles), gap.cause, ends, self.filter)
            self._jobs.start(_PATH_FIX, TRYING, work, self._take_fix)
        self.changed.emit()

    def _take_fix(self, fix: "TriedFix") -> None:
        self._fix = fix
        self.changed.emit()


class PointQuestion:
    """A question about one point, asked again after each bake."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.point: Vec3 | None = None
        self.answer: Answer | None = None
        self._jobs, self._ground = session.jobs, session.model(GroundModel)
        self._ground.changed.connect(self._refresh)
        self._ground.moved.connect(self.clear)

    def place(self, point: Vec3 | None) -> None:
        self.point = point
        self._refresh()

    def clear(self) -> None:
        self.place(None)

    def _refresh(self) -> None:
        if self.point is None:
            self._jobs.cancel(self)
            self._take(None)
        else:
            self._ask(self.point)

    @abstractmethod
    def _ask(self, point: Vec3) -> None:
        """Work out the answer, and give it to `_take`."""

    def _take(self, answer: Answer | None) -> None:
        self.answer = answer
        self.changed.emit()


class WhyNotHere(PointQuestion):
    """The cause comes at once, and the settings that mend it once they have been tried."""

    def _refresh(self) -> None:
        self._jobs.cancel(_POINT_FIX)
        super()._refresh()

    def _take_why(self, why: "Why") -> None:
        def take_fix(fix: "TriedFix") -> None:
            self._take(answer._replace(fix=fix.text, settings=fix.settings))

        title, ground = "Walkable" if why.walkable else _REASONS[why.reason], self._ground
        answer = Answer(title, "success" if why.walkable else "failure", why.message, why.cause.untried)
        if why.cause.settings and ground.bake and not self._jobs.is_busy(self):
            work = partial(_fix_point, ground.bake, why, dict(ground.obstacles))
            self._jobs.start(_POINT_FIX, TRYING, work, take_fix)
        self._take(answer)

    def _ask(self, point: Vec3) -> None:
        ground = self._ground
        if bake := ground.bake:
            work = partial(_why_not, bake, point, dict(ground.obstacles))
            self._jobs.start(self, "", work, self._take_why, interrupt=False)
            self.changed.emit()
        else:
            cells, place = ground.grid_query, on_plane(point, ground.flat)
            self._take(_about_cell(cells.grid, cells.costs, *place) if cells else None)


class NearestPoint(PointQuestion):
    found: Vec3 | None = None

    def _ask(self, point: Vec3) -> None:
        query = self._ground.query
        spot = query.nearest(point) if query else None
        self.found = as_point(spot.point) if spot else None
        if query and spot:
            polygon = query.mesh.polygons[spot.polygon]
            where = ", ".join(f"{lane:.2f}" for lane in spot.point)
            message = f"It is at {where}, on polygon {spot.polygon} of tile {polygon['tile']}."
            self._take(
                Answer(f"Nearest floor is {math.dist(point, spot.point):.2f} m away", "accent", message)
            )
        else:
            message = "`nearest` looks 2 m each way by default, and answers null here."
            self._take(Answer("No floor is near", "failure", message) if query else None)


def _find_gap(bake: "Bake", obstacles: Any, start: Vec3, end: Vec3, progress: Progress) -> "Gap | None":
    from engine.nav.bake.gaps import find_gap
    from engine.nav.mesh.query import MeshQuery

    query = MeshQuery(bake)  # the window's is not for another thread
    query.set_obstacles(obstacles)
    return find_gap(query, start, end)


def _fix_path(
    bake: "Bake",
    obstacles: Any,
    cause: "Cause",
    ends: tuple[Vec3, Vec3],
    costs: AreaFilter,
    progress: Progress,
) -> "TriedFix":
    from engine.nav.bake.tried_fixes import trial_of_path

    return trial_of_path(cause, ends, obstacles, costs).run(bake, progress)


def _why_not(bake: "Bake", point: Vec3, obstacles: Any, progress: Progress) -> "Why":
    from engine.nav.bake.why import why_not

    return why_not(bake, point, obstacles)


def _fix_point(bake: "Bake", why: "Why", obstacles: Any, progress: Progress) -> "TriedFix":
    from engine.nav.bake.tried_fixes import trial_of_point

    return trial_of_point(why.cause, why.point, obstacles).run(bake, progress)


def _about_cell(grid: Grid, costs_now: Array, u: float, v: float) -> Answer:
    x, y, inside = grid.cell_at(u, v)
    if not inside:
        message = f"The grid has {grid.width} × {grid.height} cells, and this would be cell {x}, {y}."
        return Answer("Outside the grid", "failure", message, "Make it larger, or move its origin.")
    if grid.costs[y, x] == BLOCKED:
        return Answer("Blocked", "failure", f"Cell {x}, {y} has the cost 0.", "Paint it open.")
    if grid.walking_costs[y, x] == BLOCKED:
        message = f"Cell {x}, {y} is within {count(grid.inflate, 'cell')} of a blocked one."
        return Answer("Too near a wall", "failure", message, "Lower `inflate`.")
    if costs_now[y, x] == BLOCKED:
        return Answer(
            _REASONS["obstacle"], "failure", f"One overlaps cell {x}, {y}.", "Move it or remove it."
        )
    return Answer("Walkable", "success", f"Cell {x}, {y} costs {grid.costs[y, x]} to enter.")
