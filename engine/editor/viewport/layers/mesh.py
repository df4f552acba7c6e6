"""The navmesh, and the stage's obstacles on it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Array
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.markup import area_names, area_role
from engine.nav.shapes import edges_of, faces_of
from engine.project.session import Session
from engine.view.colours import Role
from engine.view.drawing import Colour, Drawing, Lines, Note, Shades, Triangles
from engine.view.layer import Layer, Toggle

if TYPE_CHECKING:
    from engine.nav.mesh.tables import NavMesh

MESH_BIAS, SLOPE_BIAS = 0.35, 1.3
"""Polygons are flat between their corners, so they dip under bumps, and much deeper under hills."""
_LEVEL_RISE = 0.25
_MOST_IN_LEGEND = 6
OBSTACLE_ROLE: Role = "orange"


class ObstacleLayer(Layer):
    scenery = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self.obstacles = session.model(GroundModel), Toggle("Obstacles")
        self.toggles = (self.obstacles,)
        self._ground.changed.connect(self.redraw)

    def draw(self) -> Iterator[Drawing]:
        """Closed ones as boxes, and open ones as dashed outlines."""
        if not self.obstacles.on:
            return
        if shapes := self._ground.open_obstacles.values():
            yield Lines(np.concatenate([*map(edges_of, shapes)]), OBSTACLE_ROLE, dashed=True, opacity=0.8)
        if shapes := self._ground.obstacles.values():
            yield Triangles(np.concatenate([*map(faces_of, shapes)]), OBSTACLE_ROLE, opacity=0.25)
            yield Lines(np.concatenate([*map(edges_of, shapes)]), OBSTACLE_ROLE)


class MeshLayer(ObstacleLayer):
    """A quiet wash, so that what walks on it carries the colour."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown = Toggle("Navmesh")
        self.toggles = self.shown, self.obstacles

    def draw(self) -> Iterator[Drawing]:
        if self.shown.on:
            yield from self._draw_mesh()
        yield from super().draw()

    def _draw_mesh(self) -> Iterator[Drawing]:
        if query := self._ground.query:
            yield from polygons(query.mesh, "navmesh", 0.17)
            yield from self._draw_areas(query.mesh, 0.35)
            yield walls(query.mesh, "navmesh", opacity=0.55)
            if len(self._ground.bakes) > 1:
                yield Note(f"The mesh of {self._ground.profile or 'the default agent'}", "navmesh")

    def _draw_areas(self, mesh: "NavMesh", opacity: float) -> Iterator[Drawing]:
        names = area_names(self._ground.markup)
        for at, (area, name) in enumerate(names.items()):
            if len(marked := np.flatnonzero(mesh.polygons["area"] == area)):
                yield from polygons(mesh, area_role(area), opacity, only=marked)
            if at < _MOST_IN_LEGEND:
                yield Note(name, area_role(area))
        if len(names) > _MOST_IN_LEGEND:
            yield Note(f"and {len(names) - _MOST_IN_LEGEND} more areas")


def polygons(
    mesh: "NavMesh",
    colour: Role,
    opacity: float,
    *,
    only: Array | None = None,
    colour_by: str | None = None,
    outlined: bool = False,
) -> Iterator[Triangles]:
    """All of the polygons, or `only` some. `colour_by` is a field of theirs, such as `island`."""
    from engine.nav.mesh.surface import triangulate

    corners, numbers = triangulate(mesh, only)
    rise = (mesh.polygons["high"][:, 1] - mesh.polygons["low"][:, 1])[numbers]
    for chosen, bias in ((rise <= _LEVEL_RISE, MESH_BIAS), (rise > _LEVEL_RISE, SLOPE_BIAS)):
        rims = np.broadcast_to([False, outlined, False], (chosen.sum(), 3))  # each is a fan about its centre
        shades = Shades.distinct(mesh.polygons[colour_by][numbers[chosen]]) if colour_by else colour
        yield Triangles(
            corners[chosen], shades, edges=rims, edge_colour="selected", opacity=opacity, bias=bias
        )


def walls(mesh: "NavMesh", colour: Colour, opacity: float = 1.0) -> Lines:
    from engine.nav.mesh.surface import edges

    segments, is_wall = edges(mesh)
    return Lines(segments[is_wall], colour, 1.3, opacity=opacity, bias=MESH_BIAS)
