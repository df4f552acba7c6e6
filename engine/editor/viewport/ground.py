"""What agents walk on, kept loaded and baked while its files change."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from psygnal import Signal

from engine.arrays import Vec3
from engine.editor.viewport import ground_loader
from engine.editor.viewport.chosen_ground import NO_GROUND, ChosenGround
from engine.editor.viewport.ground_loader import LoadedGround
from engine.editor.viewport.obstacles import ObstacleStates
from engine.nav.components import NAV_AGENT
from engine.nav.grid.obstacles import with_obstacles
from engine.nav.markup import NO_MARKUP, Markup
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Shape
from engine.ogt.problems import Problem, Refused, Report
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.session import Session
from engine.sim.stage.description import StageEntity
from engine.view.geometry import as_point

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.grid.query import GridQuery
    from engine.nav.mesh.query import MeshQuery

Queries: TypeAlias = "tuple[dict[str, Bake], GridQuery | None]"

QUICK_MILLISECONDS = 250
"""A bake this quick finishes before the next begins, so that the mesh follows a drag."""
LOADING, BAKING = "level", "bake"
_LANDING_REACHES = (0.6, 1.0, 0.6), (0.6, 1e4, 0.6), (2.0, 1e4, 2.0)


class GroundModel:
    moved = Signal()
    """Another level has loaded, rather than a new version of the same."""
    loaded_changed = Signal()
    changed = Signal()
    """The bake, its obstacles or the grid's navigator changed, or a refusal came in their place."""
    profile_changed = Signal()
    """The mesh is about to be another agent's."""

    def __init__(self, session: Session) -> None:
        self.loaded = LoadedGround()
        self.flat = self._is_2d_project = session.project.settings.flat
        self.query: MeshQuery | None = None
        self.grid_query: GridQuery | None = None
        """Each is on the ground as the stage's obstacles leave it."""
        self.obstacles: dict[str, Shape] = {}
        """Those that are closed at the tick under the cursor."""
        self.open_obstacles: dict[str, Shape] = {}
        self.bakes: dict[str, Bake] = {}
        """By the name of each agent profile, the default first. `query` is on the one that is shown."""
        self.refusal: Problem | None = None
        self.chosen = ChosenGround(session)
        self._session, self._states = session, session.model(ObstacleStates)
        self._asked, self._wanted_profile = NO_GROUND, ""
        self._loaded_path: Path | None = None
        self._ready: LoadedGround | None = self.loaded
        self.chosen.changed.connect(self._follow_ground)
        self.chosen.changed.connect(self._follow_entity)
        session.project.file_changed.connect(self._follow_file)
        self._states.changed.connect(self._follow_obstacles)
        session.selection.entity_changed.connect(self._follow_entity)
        self._follow_ground()

    @property
    def bake(self) -> "Bake | None":
        return self.query.bake if self.query else None

    @property
    def profile(self) -> str:
        """The name of the agent profile that is shown."""
        names = [each.name for each in self.loaded.navmesh.profiles] if self.loaded.navmesh else [""]
        return self._wanted_profile if self._wanted_profile in names else names[0]

    @property
    def settings(self) -> BakeSettings | None:
        """Of that profile, as the file has them now. The bake may still be catching up."""
        return self.loaded.navmesh.for_agent(self.profile).settings if self.loaded.navmesh else None

    @property
    def markup(self) -> Markup:
        return self.loaded.navmesh.markup if self.loaded.navmesh else NO_MARKUP

    def show_profile(self, name: str) -> None:
        """It may be one that is still being loaded. With a name that none has, the default is shown."""
        before, self._wanted_profile = self.profile, name
        if self.profile != before:
            self.profile_changed.emit()
            self._query_profile()
            self._place_obstacles()
            self.changed.emit()

    def walks_here(self, entity: StageEntity) -> bool:
        """Whether an entity has a NavAgent, on the profile that is shown."""
        default = self.loaded.navmesh.profiles[0].name if self.loaded.navmesh else ""
        return NAV_AGENT.name in entity.components and (entity.profile or default) == self.profile

    @property
    def is_working(self) -> bool:
        return self._session.jobs.is_busy(LOADING) or self._session.jobs.is_busy(BAKING)

    @property
    def is_stale(self) -> bool:
        """Whether work was cancelled, which left the mesh behind its file."""
        return self._ready is not self.loaded and not self.is_working and not self.refusal

    def snap(self, point: Vec3) -> Vec3:
        """The nearest point of the navmesh, or the point itself if none is near."""
        spot = self.query.nearest(point) if self.query else None
        return as_point(spot.point) if spot else point

    def land(self, point: Vec3) -> Vec3:
        """Where something that walks would stand: on the floor at a point, or else above or below it."""
        if self.grid_query:
            return self.grid_query.nearest(point if self.flat else (point[0], 0.0, point[2])) or point
        for reach in _LANDING_REACHES:
            if self.query and (spot := self.query.nearest(point, reach)):
                return as_point(spot.point)
        return point

    def reload(self) -> None:
        self._ready = None
        work = partial(_read, ground_loader.loader(self.chosen, self._session.project, self.loaded.level))
        title = "" if self.chosen.path == self._loaded_path else "Loading the level"
        self._session.jobs.start(
            LOADING,
            title,
            work,
            self._take_loaded,
            self._take_unreadable,
            needs_kernels=False,
            interrupt=False,
        )

    def _follow_ground(self) -> None:
        before, self._asked = self._asked, self.chosen.key
        if self._asked.path != before.path:
            self._session.jobs.cancel(LOADING)
            self._session.jobs.cancel(BAKING)
        if self._asked != before:
            self.reload()
        self._follow_obstacles()

    def _follow_entity(self) -> None:
        """Away from the workbench, the mesh in view is the one that the selected agent walks on."""
        stage, name = self.chosen.stage, self._session.selection.entity
        if stage and name in stage.indices and not self.chosen.at_workbench:
            entity = stage.entities[stage.indices[name]]
            if NAV_AGENT.name in entity.components:
                self.show_profile(entity.profile or "")

    def _follow_file(self, path: Path) -> None:
        """A stage's edits come through `chosen`. After a refusal, any other file may be the mended one."""
        is_used = path == self.chosen.path or path in self.loaded.files
        if (is_used or self.refusal) and self._session.project.kind(path) != "stage":
            self.reload()

    def _take_loaded(self, result: tuple[LoadedGround, Report]) -> None:
        loaded, report = result
        self._session.problems.publish(LOADING, report)
        self._show(loaded)
        is_slow = self.bake is None or self.bake.milliseconds > QUICK_MILLISECONDS
        title, work = "Baking" if loaded.navmesh else "", partial(_make_ready, loaded, self.flat)
        if loaded.navmesh or loaded.grid:
            done = partial(self._take_ready, loaded)
            self._session.jobs.start(
                BAKING, title, work, done, self._take_refusal, needs_kernels=GROUND_KERNELS, interrupt=is_slow
            )
        else:
            self._session.jobs.cancel(BAKING)
            self._take_ready(loaded, ({}, None))

    def _show(self, loaded: LoadedGround) -> None:
        stage = self.chosen.stage
        flat = stage.flat if stage else bool(loaded.grid or (self._is_2d_project and not loaded.navmesh))
        has_moved = (self.chosen.path, flat) != (self._loaded_path, self.flat)
        self.loaded, self.flat, self._loaded_path = loaded, flat, self.chosen.path
        if has_moved:
            self.query = self.grid_query = self.refusal = None
            self.bakes = {}
        self.loaded_changed.emit()
        if has_moved:
            self.moved.emit()
            self.changed.emit()

    def _take_ready(self, loaded: LoadedGround, queries: Queries) -> None:
        self._session.problems.publish(BAKING, ())
        self._ready, self.refusal = loaded, None
        shown = next((name for name, bake in self.bakes.items() if bake is self.bake), self.profile)
        if shown != self.profile:
            self.profile_changed.emit()
        self.bakes, self.grid_query = queries
        self._query_profile()
        self._place_obstacles(is_new=True)
        self.changed.emit()

    def _query_profile(self) -> None:
        self.query = None
        if self.bakes:
            from engine.nav.mesh.query import MeshQuery

            self.query = MeshQuery(self.bakes.get(self.profile) or next(iter(self.bakes.values())))

    def _take_unreadable(self, refusal: Refused) -> None:
        self._session.jobs.cancel(BAKING)
        self._session.problems.publish(LOADING, ())
        self._take_refusal(refusal)

    def _take_refusal(self, refusal: Refused) -> None:
        """The level stays in sight, so that a slip while typing does not blank the view."""
        self._session.problems.publish(BAKING, refusal.problems)
        if self.chosen.path != self._loaded_path:
            self._show(LoadedGround())
        self.refusal, self.query, self.grid_query = refusal.problems[0], None, None
        self.bakes = {}
        self.changed.emit()

    def _follow_obstacles(self) -> None:
        if self._place_obstacles():
            self.changed.emit()

    def _place_obstacles(self, is_new: bool = False) -> bool:
        """Say whether any has changed. They are where the file has them, so the mesh follows a drag."""
        written = self.chosen.stage.obstacles if self.chosen.stage else ()
        is_closed = {each.name: each.closed for each in written} | self._states.closed
        shapes = {each.name: each.shape for each in written}
        before = self.obstacles, self.open_obstacles
        self.obstacles = {name: shape for name, shape in shapes.items() if is_closed[name]}
        self.open_obstacles = {name: shape for name, shape in shapes.items() if not is_closed[name]}
        if self.query and self.query.obstacles != self.obstacles:
            self.query.set_obstacles(self.obstacles)
        has_changed = (self.obstacles, self.open_obstacles) != before
        if (cells := self.grid_query) and (has_changed or is_new):
            grid = cells.grid
            cells.set_costs(with_obstacles(grid.walking_costs, grid, self.obstacles.values(), self.flat))
        return has_changed


def _read(load: Callable[[Report], LoadedGround], progress: Progress) -> tuple[LoadedGround, Report]:
    report = Report()
    return load(report), report


def _make_ready(loaded: LoadedGround, flat: bool, progress: Progress) -> Queries:
    for piece in loaded.level.pieces:
        piece.prepare_rays()
    if navmesh := loaded.navmesh:
        from engine.sim.bakes import shared_bakes

        names = (profile.name for profile in navmesh.profiles)
        return dict(zip(names, shared_bakes(navmesh, loaded.triangles, progress), strict=True)), None
    from engine.nav.grid.query import GridQuery

    return {}, GridQuery(loaded.grid, flat) if loaded.grid else None
