"""What agents walk on, kept loaded and baked while its files change."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from psygnal import Signal

from engine.arrays import Vec3
from engine.nav.recipe import Bounds
from engine.ogt import edits
from engine.ogt.problems import Problem, Refused, Report
from engine.progress import Progress
from engine.project.listing import is_ogt
from engine.project.navigation import adoption, sites
from engine.project.navigation.sites import Site
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.project.simulation.model import SimulationModel
from engine.sim.stage.description import FloorGround, GridGround, NavmeshGround, Stage, TilemapGround
from engine.view.geometry import as_point

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.grid.navigator import GridNavigator
    from engine.nav.mesh.navigator import Navigator

Ready: TypeAlias = "Navigator | GridNavigator | None"

MAP_KINDS = ("tilemap", "tiles")
OPENED_KINDS = ("navmesh", "mesh", *MAP_KINDS)
QUICK_MILLISECONDS = 250
"""A bake this quick finishes before the next begins, so that the mesh follows a drag."""
LOADING, BAKING = "level", "bake"


class _Wanted(NamedTuple):
    path: Path | None
    """The file that says what the ground is."""
    stage: Stage | None
    """The running stage, if it is set here."""

    @property
    def key(self) -> Hashable:
        """Equal for as long as the stage's edits leave its ground alone."""
        stage = self.stage
        if stage is None or stage.ground is None or isinstance(stage.ground, NavmeshGround):
            return self.path, stage is not None and stage.flat
        return self.path, stage.flat, edits.source(stage.ground.entry)


class NavigationModel:
    """The ground is the running stage's. At the workbench it is the file last opened, if that is newer."""

    moved = Signal()
    """Another level has loaded, rather than a new version of the same."""
    site_changed = Signal()
    changed = Signal()
    """The bake, its obstacles or the grid's navigator changed, or a refusal came in their place."""
    stage_changed = Signal()

    def __init__(self, session: Session) -> None:
        self.site = Site()
        self.flat = self._is_2d_project = session.project.settings.flat
        self.navigator: Navigator | None = None
        """On the mesh as the stage's obstacles leave it."""
        self.grid_navigator: GridNavigator | None = None
        self.obstacles: dict[str, Bounds] = {}
        """Those that are closed at the tick under the cursor."""
        self.refusal: Problem | None = None
        self._session, self._simulation = session, session.model(SimulationModel)
        self._opened: Path | None = None
        self._required: Path | None = None
        self.at_workbench = False
        self._wanted = _Wanted(None, None)
        self._loaded_path: Path | None = None
        self._ready_site: Site | None = self.site
        session.opened.connect(self._follow_opened)
        session.project.file_changed.connect(self._follow_file)
        self._simulation.stage_changed.connect(self._choose)
        self._simulation.rebuilt.connect(self._follow_obstacles)
        self._simulation.ticked.connect(self._follow_obstacles)
        if last := session.last_opened("stage", *OPENED_KINDS):
            self._follow_opened(last)
        self._choose()

    @property
    def path(self) -> Path | None:
        """The navmesh file, model, map or stage that says what the ground is."""
        return self._wanted.path

    @property
    def stage(self) -> Stage | None:
        """The running stage, if it is set on this ground."""
        return self._wanted.stage

    @property
    def file(self) -> OpenFile | None:
        """The navmesh file, if that is what the ground is."""
        project, path = self._session.project, self.path
        if path is None or not is_ogt(path) or project.kind(path) != "navmesh":
            return None
        try:
            return project.open(path)
        except Refused:  # `refusal` says why
            return None

    @property
    def stage_file(self) -> OpenFile | None:
        return self._session.project.open(Path(self.stage.file)) if self.stage else None

    @property
    def bake(self) -> "Bake | None":
        return self.navigator.bake if self.navigator else None

    @property
    def is_working(self) -> bool:
        return self._session.jobs.is_busy(LOADING) or self._session.jobs.is_busy(BAKING)

    @property
    def is_stale(self) -> bool:
        """Whether work was cancelled, which left the mesh behind its file."""
        return self._ready_site is not self.site and not self.is_working and not self.refusal

    def snap(self, point: Vec3) -> Vec3:
        """The nearest point of the navmesh, or the point itself if none is near."""
        spot = self.navigator.nearest(point) if self.navigator else None
        return as_point(spot.point) if spot else point

    def set_at_workbench(self, at_workbench: bool) -> None:
        self.at_workbench = at_workbench
        self._choose()

    def require_stage(self) -> OpenFile | None:
        """A stage on this ground, which is where obstacles and costs are kept. It is made if need be."""
        project, path = self._session.project, self.path
        if self._required and self._required == self._simulation.stage_path and not self._simulation.stage:
            return project.open(self._required)
        if self.stage or path is None:
            return self.stage_file
        stage = self._required = adoption.stage_for(path, project, is_map=project.kind(path) in MAP_KINDS)
        self.run_stage(stage)
        self._session.notify(f"That is kept in the stage {stage.name}, which now runs on {path.name}.")
        return project.open(stage)

    def run_stage(self, stage: Path) -> None:
        """Show a stage's ground without leaving the workbench."""
        self._simulation.choose_stage(stage)
        self._opened = None
        self._choose()

    def reload(self) -> None:
        self._ready_site = None
        load = self._loader()
        work = partial(_read, load)
        title = "" if self.path == self._loaded_path else "Loading the level"
        self._session.jobs.start(
            LOADING, title, work, self._take_site, self._take_unreadable, needs_kernels=False, interrupt=False
        )

    def _follow_opened(self, path: Path) -> None:
        kind = self._session.project.kind(path)
        if kind == "mesh":
            with self._session.complaining():
                self._session.open(adoption.navmesh_for(path, self._session.project))
        elif kind == "stage" or kind in OPENED_KINDS:
            self._opened = None if kind == "stage" else path
            self._choose()

    def _follow_file(self, path: Path) -> None:
        is_mine = path == self.path and not self._is_stage(path)
        if is_mine or path in self.site.files or (self.refusal and not self._is_stage(path)):
            self.reload()

    def _is_stage(self, path: Path) -> bool:
        return self._session.project.kind(path) == "stage"

    def _choose(self) -> None:
        before, self._wanted = self._wanted, self._find_wanted()
        path, stage = self._wanted
        if path != before.path:
            self._session.jobs.cancel(LOADING)
            self._session.jobs.cancel(BAKING)
        if self._wanted.key != before.key:
            self.reload()
        if self._place_obstacles() or _boxes(stage) != _boxes(before.stage):
            self.changed.emit()
        self.stage_changed.emit()

    def _find_wanted(self) -> _Wanted:
        stage, opened = self._simulation.stage, self._opened
        if stage and _ground_path(stage) == opened:
            opened = self._opened = None
        if opened and (self.at_workbench or stage is None):
            return _Wanted(opened, None)
        if stage:
            return _Wanted(_ground_path(stage), stage)
        if self._simulation.stage_path:  # it is still being read
            return self._wanted
        return _Wanted(next(iter(self._session.project.files("navmesh")), None), None)

    def _loader(self) -> Callable[[Report], Site]:
        path, project, level = self.path, self._session.project, self.site.level
        assets, ground = project.assets, self.stage and self.stage.ground
        flat = self.stage is None or self.stage.flat
        if isinstance(ground, FloorGround):
            return lambda report: sites.floor_site(ground)
        if isinstance(ground, GridGround):
            return lambda report: Site(grid=ground.grid)
        if path is None or self._is_stage(path):
            return lambda report: Site()
        if isinstance(ground, TilemapGround):
            return lambda report: sites.map_site(path, assets, report, ground, flat)
        if project.kind(path) in MAP_KINDS:
            return lambda report: sites.map_site(path, assets, report, None, flat)
        return lambda report: sites.navmesh_site(path, assets, report, level)

    def _take_site(self, loaded: tuple[Site, Report]) -> None:
        site, report = loaded
        self._session.problems.publish(LOADING, report)
        self._show(site)
        is_slow = self.bake is None or self.bake.milliseconds > QUICK_MILLISECONDS
        title, work = "Baking" if site.recipe else "", partial(_make_ready, site, self.flat)
        if site.recipe or site.grid:
            done = partial(self._take_ready, site)
            self._session.jobs.start(BAKING, title, work, done, self._take_refusal, interrupt=is_slow)
        else:
            self._session.jobs.cancel(BAKING)
            self._take_ready(site, None)

    def _show(self, site: Site) -> None:
        flat = self.stage.flat if self.stage else bool(site.grid or (self._is_2d_project and not site.recipe))
        has_moved = (self.path, flat) != (self._loaded_path, self.flat)
        self.site, self.flat, self._loaded_path = site, flat, self.path
        if has_moved:
            self.navigator = self.grid_navigator = self.refusal = None
        self.site_changed.emit()
        if has_moved:
            self.moved.emit()
            self.changed.emit()

    def _take_ready(self, site: Site, ready: Ready) -> None:
        self._session.problems.publish(BAKING, ())
        self._ready_site, self.refusal = site, None
        self.navigator, self.grid_navigator = (None, ready) if site.grid else (ready, None)
        self._place_obstacles()
        self.changed.emit()

    def _take_unreadable(self, refusal: Refused) -> None:
        self._session.jobs.cancel(BAKING)
        self._session.problems.publish(LOADING, ())
        self._take_refusal(refusal)

    def _take_refusal(self, refusal: Refused) -> None:
        """The level stays in sight, so that a slip while typing does not blank the view."""
        self._session.problems.publish(BAKING, refusal.problems)
        if self.path != self._loaded_path:
            self._show(Site())
        self.refusal, self.navigator, self.grid_navigator = refusal.problems[0], None, None
        self.changed.emit()

    def _follow_obstacles(self) -> None:
        if self._place_obstacles():
            self.changed.emit()

    def _place_obstacles(self) -> bool:
        """Boxes are where the file has them now, so the mesh follows a drag before the simulation does."""
        running = self._simulation.simulation
        is_closed = {obstacle.name: closed for obstacle, closed in running.obstacles} if running else {}
        before, self.obstacles = (
            self.obstacles,
            {
                obstacle.name: Bounds(*obstacle.box.corners)
                for obstacle in (self.stage.obstacles if self.stage else ())
                if is_closed.get(obstacle.name, obstacle.closed)
            },
        )
        if self.navigator and self.navigator.obstacles != self.obstacles:
            self.navigator.set_obstacles(self.obstacles)
        return self.obstacles != before


def _ground_path(stage: Stage) -> Path:
    return stage.ground.path if isinstance(stage.ground, NavmeshGround | TilemapGround) else Path(stage.file)


def _boxes(stage: Stage | None) -> list[tuple[Vec3, Vec3]]:
    return [obstacle.box.corners for obstacle in stage.obstacles] if stage else []


def _read(load: Callable[[Report], Site], progress: Progress) -> tuple[Site, Report]:
    report = Report()
    return load(report), report


def _make_ready(site: Site, flat: bool, progress: Progress) -> Ready:
    for piece in site.level.pieces:
        piece.prepare_rays()
    if recipe := site.recipe:
        from engine.nav.mesh.navigator import Navigator
        from engine.sim.bakes import shared_bake

        file, line = recipe.file, recipe.cell_size_line
        bake = shared_bake(
            site.triangles, recipe.settings, recipe.bounds, file=file, line=line, progress=progress
        )
        return Navigator(bake)
    from engine.nav.grid.navigator import GridNavigator

    return GridNavigator(site.grid, flat) if site.grid else None
