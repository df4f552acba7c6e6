"""The workbench's navmesh: finished, or as any stage of the bake left it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.progress import Progress
from engine.project.navigation import cells
from engine.project.navigation.layers.mesh import MESH_BIAS, MeshLayer, polygons, walls
from engine.project.navigation.view import ViewModel
from engine.project.session import Session
from engine.view.creases import creases
from engine.view.drawing import Colour, Drawing, Lines, Note, Ruling, Shades, Triangles
from engine.view.layer import Choice

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake


class _Look(NamedTuple):
    caption: str
    roles: tuple[str, ...] = ()
    """A colour for each line of the stage's legend."""


STAGES = {
    "Slope": _Look(
        "Triangles that face up and are flat enough may be floor.", ("navmesh", "level", "purple", "red")
    ),
    "Voxels": _Look("The level as columns of solid cells.", ("navmesh", "level")),
    "Walkable": _Look(
        "The top of each column, and what rules it out.", ("navmesh", "faint", "purple", "orange", "red")
    ),
    "Eroded": _Look("The agent's radius is taken off every edge.", ("navmesh", "orange")),
    "Regions": _Look("The floor is split into simple regions, tile by tile."),
    "Outlines": _Look(
        "Each region's outline, straightened by up to the max error.", ("white", "yellow", "navmesh")
    ),
    "Polygons": _Look(""),
    "Tiles": _Look("An obstacle or a moved box rebuilds only its own tiles."),
    "Islands": _Look("No path leads from one island to another."),
}
MOST_TRIANGLES = 400_000
"""Of a larger stage, only the part around the view's centre is shown."""
_OF_THE_MESH = {"Polygons": None, "Tiles": "tile", "Islands": "island"}
_WALL_COLOUR = Shades(("navmesh", "text"), 0.6)
_JOB = "bake stage"


class StagesLayer(MeshLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.stage = Choice("Stage of the bake", list(STAGES), list(STAGES).index("Polygons"))
        self._jobs, self._camera = session.jobs, session.model(ViewModel).camera
        self._asked: tuple[Bake, str] | None = None
        self._made: list[Drawing] = []
        self._around: tuple[Vec3, float] | None = None
        self._camera.changed.connect(self._follow_camera)

    @property
    def choices(self) -> Sequence[Choice]:  # type: ignore[override]
        return [self.stage] if self._navigation.site.recipe else []

    def _draw_mesh(self) -> Iterator[Drawing]:
        navigator, name = self._navigation.navigator, self.stage.chosen
        if navigator is None:
            return
        if name in _OF_THE_MESH:
            yield polygons(navigator.mesh, _OF_THE_MESH[name])
            yield walls(navigator.mesh, _WALL_COLOUR)
        else:
            self._ask(navigator.bake, name)
            yield from self._made
        if caption := STAGES[name].caption:
            yield Note(caption)

    def _ask(self, bake: "Bake", name: str) -> None:
        if self._asked != (bake, name):
            is_other_stage = self._asked is None or self._asked[1] != name
            self._asked, self._around = (bake, name), None
            self._made = [] if is_other_stage else self._made
            work = partial(_draw_stage, bake, name, self._camera.lens.target)
            self._jobs.start(_JOB, f"Finding the {name.lower()}", work, self._take, interrupt=is_other_stage)

    def _take(self, made: tuple[list[Drawing], tuple[Vec3, float] | None]) -> None:
        self._made, self._around = made
        self.redraw()

    def _follow_camera(self) -> None:
        if self._around and self._asked and self.stage.chosen == self._asked[1]:
            centre, reach = self._around
            if np.abs(np.subtract(self._camera.lens.target, centre)[::2]).max() > reach / 2:
                self._around = None
                work = partial(_draw_stage, *self._asked, self._camera.lens.target)
                self._jobs.start(_JOB, "", work, self._take)


def _draw_stage(
    bake: "Bake", name: str, centre: Vec3, progress: Progress
) -> tuple[list[Drawing], tuple[Vec3, float] | None]:
    """The drawings, and if they leave something out, the centre and the reach of what they show."""
    from engine.nav.bake.stages import Stage, stage_view

    view = stage_view(bake, Stage[name.upper()], progress)
    roles = STAGES[name].roles
    legend = [Note(view.legend[label], roles[label]) for label in np.unique(view.labels)] if roles else []
    if len(view.lines):
        return [Lines(view.lines, _colour(roles, view.labels), 2, bias=MESH_BIAS), *legend], None
    if len(view.triangles):
        colour, edges = _colour(roles, view.labels), creases(view.triangles)
        return [Triangles(view.triangles, colour, lit=True, edges=edges, is_level=True), *legend], None
    is_solid = name == "Voxels"
    each = 12 if is_solid else 2
    kept, reach = _nearest(view.boxes, centre, MOST_TRIANGLES // each)
    batch = Triangles(
        (cells.solids if is_solid else cells.tops)(view.boxes[kept]),
        _colour(roles, view.labels[kept].repeat(each)),
        lit=is_solid,
        ruling=Ruling(bake.settings.cell_size, bake.lattice.origin),
        opacity=1.0 if is_solid else 0.85,
    )
    if reach is None:
        return [batch, *legend], None
    return [batch, *legend, Note(f"Shown within {reach:.0f} m of the view's centre.")], (centre, reach)


def _colour(roles: Sequence[str], labels: Array) -> Colour:
    return Shades(roles, labels) if roles else Shades.distinct(labels)


def _nearest(boxes: Array, centre: Vec3, most: int) -> tuple[Array | slice, float | None]:
    if len(boxes) <= most:
        return slice(None), None
    away = np.abs(boxes.mean(1) - centre)[:, ::2].max(1)
    kept = np.argpartition(away, most)[:most]
    return kept, float(away[kept].max())
