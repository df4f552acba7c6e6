"""The navmesh, and the stage's obstacles on it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from engine.project.navigation.model import NavigationModel
from engine.project.session import Session
from engine.view import figures
from engine.view.drawing import Colour, Drawing, Lines, Shades, Triangles
from engine.view.geometry import Box, Pose
from engine.view.layer import Layer, Toggle

if TYPE_CHECKING:
    from engine.nav.mesh.tables import NavMesh

MESH_BIAS = 0.35
"""Polygons are flat between their corners, so they dip under steps and bumps by about this much."""
OBSTACLE_ROLE = "orange"


class MeshLayer(Layer):
    """A quiet wash, so that what walks on it carries the colour."""

    scenery = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._navigation = session.model(NavigationModel)
        self.shown, self.obstacles = Toggle("Navmesh"), Toggle("Obstacles")
        self.toggles = self.shown, self.obstacles
        self._navigation.changed.connect(self.redraw)

    def draw(self) -> Iterator[Drawing]:
        if self.shown.on:
            yield from self._draw_mesh()
        if self.obstacles.on:
            yield from self._draw_obstacles()

    def _draw_mesh(self) -> Iterator[Drawing]:
        if navigator := self._navigation.navigator:
            from engine.nav.mesh.surface import triangulate

            yield Triangles(triangulate(navigator.mesh)[0], "navmesh", opacity=0.17, bias=MESH_BIAS)
            yield walls(navigator.mesh, "navmesh", opacity=0.55)

    def _draw_obstacles(self) -> Iterator[Drawing]:
        """Closed ones as boxes, and open ones as dashed outlines."""
        stage, closed = self._navigation.stage, self._navigation.obstacles
        for obstacle in stage.obstacles if stage else ():
            if obstacle.name not in closed:
                pose = Pose(obstacle.box.center, size=obstacle.box.size)
                yield Lines(figures.box_edges(pose), OBSTACLE_ROLE, dashed=True, opacity=0.8)
        for low, high in closed.values():
            pose = Box(low, high).pose
            yield Triangles(figures.box_faces(pose), OBSTACLE_ROLE, opacity=0.25)
            yield Lines(figures.box_edges(pose), OBSTACLE_ROLE)


def polygons(mesh: "NavMesh", colour_by: str | None = None) -> Triangles:
    """With fine lines between them. `colour_by` is a field of theirs, such as `island`."""
    from engine.nav.mesh.surface import triangulate

    corners, numbers = triangulate(mesh)
    colour = Shades.distinct(mesh.polygons[colour_by][numbers]) if colour_by else "navmesh"
    rims = np.broadcast_to([False, True, False], (len(corners), 3))  # each is a fan about its centre
    return Triangles(corners, colour, edges=rims, edge_colour="selected", opacity=0.5, bias=MESH_BIAS)


def walls(mesh: "NavMesh", colour: Colour, opacity: float = 1.0) -> Lines:
    from engine.nav.mesh.surface import edges

    segments, is_wall = edges(mesh)
    return Lines(segments[is_wall], colour, 1.3, opacity=opacity, bias=MESH_BIAS)
