"""The steps of a bake as drawings with a legend."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.editor.viewport import cells
from engine.editor.viewport.layers.mesh import MESH_BIAS
from engine.progress import Progress
from engine.view.colours import Role
from engine.view.creases import creases
from engine.view.drawing import Colour, Drawing, Lines, Note, Ruling, Shades, Triangles

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake

MOST_TRIANGLES = 400_000
"""Of a larger step, only the part around the view's centre is shown."""


class StepStyle(NamedTuple):
    caption: str
    roles: tuple[Role, ...] = ()
    """A colour for each line of the step's legend."""
    replaces_level: bool = False


STEPS = {
    "Slope": StepStyle(
        "Triangles that face up and are flat enough may be floor.",
        ("navmesh", "level", "purple", "red"),
        True,
    ),
    "Voxels": StepStyle("The level as columns of solid cells.", ("navmesh", "level"), True),
    "Walkable": StepStyle(
        "The top of each column, and what rules it out.", ("navmesh", "faint", "purple", "orange", "red")
    ),
    "Eroded": StepStyle("", ("navmesh", "orange")),
    "Regions": StepStyle("The floor is split into simple regions, tile by tile."),
    "Outlines": StepStyle(
        "Each region's outline, straightened by up to the max error.", ("text", "yellow", "navmesh")
    ),
    "Polygons": StepStyle(""),
    "Tiles": StepStyle("An obstacle or a moved box rebuilds only its own tiles."),
    "Islands": StepStyle("No path leads from one island to another."),
}
_ONLY_BLOCKS = 1


class StepDrawing(NamedTuple):
    step: str
    drawings: list[Drawing]
    centre: Vec3
    reach: float = np.inf
    """How far from the centre it is whole."""


def draw_step(bake: "Bake", step: str, centre: Vec3, progress: Progress) -> StepDrawing:
    from engine.nav.bake.debug_draw import BakeStep, step_view

    view, roles = step_view(bake, BakeStep[step.upper()], progress), STEPS[step].roles
    legend = [Note(view.legend[label], roles[label]) for label in np.unique(view.labels)] if roles else []
    batch: Drawing
    kept, reach = _nearest(view.boxes, centre, MOST_TRIANGLES // (12 if step == "Voxels" else 2))
    if len(view.lines):
        batch = Lines(view.lines, _colour(roles, view.labels), 2, bias=MESH_BIAS)
    elif len(view.triangles):
        colour, edges = _colour(roles, view.labels), creases(view.triangles)
        batch = Triangles(view.triangles, colour, lit=True, edges=edges, is_level=True)
    else:
        draw = _voxels if step == "Voxels" else _floors
        batch = draw(
            view.boxes[kept], view.labels[kept], roles, Ruling(bake.settings.cell_size, bake.lattice.origin)
        )
    if reach < np.inf:
        legend.append(Note(f"Shown within {reach:.0f} m of the view's centre."))
    return StepDrawing(step, [batch, *legend], centre, reach)


def _voxels(boxes: Array, labels: Array, roles: Sequence[Role], ruling: Ruling) -> Triangles:
    """Only the top of a column can be floor, so its sides stay grey."""
    by_triangle = np.where(cells.IS_TOP, labels[:, None], _ONLY_BLOCKS).ravel()
    return Triangles(cells.solids(boxes), Shades(roles, by_triangle), lit=True, ruling=ruling)


def _floors(boxes: Array, labels: Array, roles: Sequence[Role], ruling: Ruling) -> Triangles:
    return Triangles(cells.tops(boxes), _colour(roles, labels.repeat(2)), ruling=ruling, opacity=0.75)


def _colour(roles: Sequence[Role], labels: Array) -> Colour:
    return Shades(roles, labels) if roles else Shades.distinct(labels)


def _nearest(boxes: Array, centre: Vec3, most: int) -> tuple[Array | slice, float]:
    if len(boxes) <= most:
        return slice(None), np.inf
    away = np.abs(boxes.mean(1) - centre)[:, ::2].max(1)
    kept = np.argpartition(away, most)[:most]
    return kept, float(away[kept].max())
