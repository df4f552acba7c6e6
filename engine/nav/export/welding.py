"""The mesh as faces on shared vertices, so that what shares an edge is exactly what agents walk between."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from engine.arrays import Array
from engine.nav.mesh import surface
from engine.nav.mesh.tables import WALL, NavMesh


class Face(NamedTuple):
    vertices: list[int]
    """Anticlockwise from above."""
    polygon: int
    """The mesh's, of which it may be only a part."""


@dataclass(frozen=True, eq=False)
class WeldedMesh:
    vertices: Array
    lattice_points: list[list[int]]
    """Each vertex's x and z in cells, which are exact."""
    faces: list[Face]
    walls: set[tuple[int, int]]

    def cut_up(self, most: int) -> list[Face]:
        """The faces in convex parts of at most that many corners."""
        return [Face(part, face.polygon) for face in self.faces for part in self.parts(face.vertices, most)]

    def parts(self, ring: list[int], most: int) -> Iterator[list[int]]:
        """Corners often lie in a line. No part is flat and every edge is kept, so there is no T-junction."""
        while len(ring) > most:
            cuts = [
                (turned[:size], [turned[0], *turned[size - 1 :]])
                for size in range(most, 2, -1)
                for turned in (ring[start:] + ring[:start] for start in range(len(ring)))
            ]
            part, ring = next((cut for cut in cuts if all(map(self._has_area, cut))), cuts[0])
            yield part
        yield ring

    def _has_area(self, ring: list[int]) -> bool:
        points = [self.lattice_points[vertex] for vertex in ring]
        edges = zip(points, points[1:] + points[:1], strict=True)
        return sum(z * next_x - x * next_z for (x, z), (next_x, next_z) in edges) > 0


def weld(mesh: NavMesh, polygons: Array) -> WeldedMesh:
    """Of some whole islands. Origin joins edges that differ in height; here both get the higher."""
    starts, ends, numbers = surface.edges_of(mesh, polygons)
    _, firsts, labels = np.unique(_joined_corners(mesh)[starts], return_index=True, return_inverse=True)
    vertices = mesh.points[starts[firsts]]
    np.maximum.at(vertices[:, 1], labels, mesh.points[starts, 1])
    vertex_of = np.zeros(len(mesh.corners), int)
    vertex_of[starts] = labels
    rings = np.split(labels, np.flatnonzero(np.diff(numbers)) + 1)
    is_wall = mesh.corners["across"][starts] == WALL
    return WeldedMesh(
        vertices,
        np.column_stack([mesh.corners[axis][starts[firsts]] for axis in "xz"]).tolist(),
        [
            Face([int(ring[0]), *ring[:0:-1].tolist()], number)
            for ring, number in zip(rings, polygons.tolist(), strict=True)
        ],
        set(zip(vertex_of[ends[is_wall]].tolist(), labels[is_wall].tolist(), strict=True)),
    )


def _joined_corners(mesh: NavMesh) -> Array:
    """A label for each corner, which it shares with those that meet it across an edge."""
    corners = mesh.corners
    starts, ends, _ = surface.edges_of(mesh)
    is_open = corners["across"][starts] != WALL
    ours, beyond = np.concatenate([starts[is_open], ends[is_open]]), corners["across"][starts[is_open]]
    neighbours = mesh.polygons[np.tile(beyond, 2)]
    theirs = surface.spread(neighbours["first_corner"], neighbours["corner_count"])
    ours = np.repeat(ours, neighbours["corner_count"])
    meets = (corners["x"][ours] == corners["x"][theirs]) & (corners["z"][ours] == corners["z"][theirs])
    pairs = scipy.sparse.coo_array(
        (np.ones(meets.sum()), (ours[meets], theirs[meets])), shape=(len(corners),) * 2
    )
    return scipy.sparse.csgraph.connected_components(pairs, directed=False)[1]
