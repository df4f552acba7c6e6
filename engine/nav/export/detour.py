"""A Detour tile set, as RecastDemo saves it: version 7 tiles, 32-bit references, little-endian."""

import struct
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.arrays import Array
from engine.nav.bake.baker import Bake
from engine.nav.export.welding import Face, WeldedMesh
from engine.nav.markup import Link
from engine.nav.mesh import surface
from engine.nav.mesh.linking import LINK_REACH
from engine.nav.mesh.query import MeshQuery

Cell: TypeAlias = tuple[int, int]

SIGNATURE = rb"TESM.{64}PBNM"
"""The set's magic number, and the first tile's `userId`."""

WALK_FLAG = 1
"""A link's flag is 2, 4, 8 or 16 by its kind. A closed one has none, so no filter lets it through."""

_SET = struct.Struct("<4sii3fffii")
_TILE_ENTRY = struct.Struct("<Ii")
_HEADER = struct.Struct("<4s4i4s9i10f")
_POLYGON = struct.Struct("<I6H6HHBB")
_DETAIL = struct.Struct("<IIBB2x")
_CONNECTION = struct.Struct("<7fHBBI")
_LINK_BYTES = 12

_MOST_CORNERS, _MOST_POLYGONS, _MOST_VERTICES, _INDEX_BITS = 6, 0x7FFF, 0xFFFE, 22
_EXTERNAL, _SAME_TILE, _OFF_MESH = 0x8000, 0xFF, 1 << 6
_SIDES = {(1, 0): 0, (1, 1): 1, (0, 1): 2, (-1, 1): 3, (-1, 0): 4, (-1, -1): 5, (0, -1): 6, (1, -1): 7}
_INWARDS = 0.01  # of the way to its polygon's centre, so that a link's end is never on a tile's border


class TooLarge(Exception):
    """Detour's references cannot number the tiles and their polygons."""


class _Connection(NamedTuple):
    link: Link
    ends: Array
    polygons: tuple[int, int]


@dataclass
class _Tile:
    faces: list[Face] = field(default_factory=list)
    connections: list[_Connection] = field(default_factory=list)


def detour_bytes(bake: Bake, welded: WeldedMesh) -> bytes:
    """Raises `TooLarge`."""
    return _Writer(bake, welded).tile_set()


class _Writer:
    def __init__(self, bake: Bake, welded: WeldedMesh) -> None:
        self.mesh, self.settings, self.welded = bake.mesh, bake.settings, welded
        connections = _connections(bake, {face.polygon for face in welded.faces})
        baked = np.column_stack(np.divmod(self.mesh.polygons["tile"], self.mesh.tiles_wide)[::-1])
        # Detour joins a link only to the eight tiles around its start, so a long one makes tiles larger.
        merged = max([1, *(int(np.ptp(baked[[*each.polygons]], axis=0).max()) for each in connections)])
        self.cells: list[Cell] = [(x, z) for x, z in (baked // merged).tolist()]
        self.side = merged * self.mesh.tile_size * float(self.mesh.cell[0])
        self.tiles = defaultdict[Cell, _Tile](_Tile)
        self.owners: dict[tuple[int, int], tuple[Cell, int]] = {}
        """For each edge that can be crossed: its tile, and its face's number there."""
        for face in welded.cut_up(_MOST_CORNERS):
            faces = self.tiles[cell := self.cells[face.polygon]].faces
            self.owners |= {edge: (cell, len(faces)) for edge in _edges(face) if edge not in welded.walls}
            faces.append(face)
        for connection in connections:
            self.tiles[self.cells[connection.polygons[0]]].connections.append(connection)
        self.link_ends = Counter(self.cells[polygon] for each in connections for polygon in each.polygons)

    def tile_set(self) -> bytes:
        most = max(len(tile.faces) + len(tile.connections) for tile in self.tiles.values())
        tile_bits, polygon_bits = (len(self.tiles) - 1).bit_length(), (most - 1).bit_length()
        if most > _MOST_POLYGONS or tile_bits + polygon_bits > _INDEX_BITS:
            raise TooLarge
        layout = *self.mesh.origin, self.side, self.side, 1 << tile_bits, 1 << polygon_bits
        parts = [_SET.pack(b"TESM", 1, len(self.tiles), *layout)]
        for index, (cell, tile) in enumerate(self.tiles.items()):
            data, reference = self._tile(cell, tile), (1 << tile_bits | index) << polygon_bits
            parts += [_TILE_ENTRY.pack(reference, len(data)), data]
        return b"".join(parts)

    def _tile(self, cell: Cell, tile: _Tile) -> bytes:
        used = sorted({vertex for face in tile.faces for vertex in face.vertices})
        local = {vertex: index for index, vertex in enumerate(used)}
        points = np.concatenate([self.welded.vertices[used], *(each.ends for each in tile.connections)])
        if len(points) > _MOST_VERTICES:
            raise TooLarge
        polygons, details, triangles, connections = (list[bytes]() for _ in range(4))
        for face in tile.faces:
            beyond = [self._beyond(cell, edge) for edge in _edges(face)]
            area = int(self.mesh.polygons["area"][face.polygon])
            polygons.append(_polygon([local[vertex] for vertex in face.vertices], beyond, WALK_FLAG, area))
            own = [_triangle(face, corners) for corners in self.welded.parts(face.vertices, 3)]
            details.append(_DETAIL.pack(0, len(triangles), 0, len(own)))
            triangles += own
        for index, connection in enumerate(tile.connections):
            link, first = connection.link, len(used) + 2 * index
            connections.append(self._connection(cell, connection, len(polygons)))
            polygons.append(_polygon([first, first + 1], [], (2 << link.kind) * link.open, _OFF_MESH))
        links = 2 * sum(len(face.vertices) for face in tile.faces) + 4 * self.link_ends[cell]
        counts = len(polygons), len(points), links, len(details), 0, len(triangles), 0, len(connections)
        header = _HEADER.pack(
            b"VAND", 7, *cell, 0, b"PBNM", *counts, len(details), *self._measures(cell, points[:, 1])
        )
        room_for_links = bytes(links * _LINK_BYTES)
        vertices = points.astype("<f4").tobytes()
        return b"".join([header, vertices, *polygons, room_for_links, *details, *triangles, *connections])

    def _measures(self, cell: Cell, heights: Array) -> tuple[float, ...]:
        """The agent's size and the tile's box. Detour looks for a link's polygons within `climb` of it."""
        settings, (x, z) = self.settings, self.mesh.origin[::2] + np.multiply(cell, self.side)
        agent = settings.height, settings.radius, settings.climb + 2 * settings.cell_height
        return (
            *agent,
            x,
            heights.min(),
            z,
            x + self.side,
            heights.max(),
            z + self.side,
            1 / settings.cell_size,
        )

    def _beyond(self, cell: Cell, edge: tuple[int, int]) -> int:
        if edge not in self.owners or edge[::-1] not in self.owners:
            return 0
        other, number = self.owners[edge[1], edge[0]]
        return number + 1 if other == cell else _EXTERNAL | _side(cell, other)

    def _connection(self, cell: Cell, connection: _Connection, polygon: int) -> bytes:
        link, side = connection.link, _side(cell, self.cells[connection.polygons[1]])
        radius = max(self.settings.radius, self.settings.cell_size)
        return _CONNECTION.pack(*connection.ends.ravel(), radius, polygon, link.bidirectional, side, link.id)


def _connections(bake: Bake, polygons: set[int]) -> list[_Connection]:
    """The links that join two of some polygons, with their ends moved onto them."""
    query, reach = MeshQuery(bake), (LINK_REACH, max(LINK_REACH, bake.mesh.agent_height), LINK_REACH)
    used, found = set(surface.used_links(bake.mesh)["id"].tolist()), []
    for link in bake.markup.links:
        start, end = query.nearest(link.start, reach), query.nearest(link.end, reach)
        if link.id in used and start and end and {start.polygon, end.polygon} <= polygons:
            ends = np.array([start.point, end.point])
            ends += _INWARDS * (bake.mesh.polygons["centre"][[start.polygon, end.polygon]] - ends)
            found.append(_Connection(link, ends, (start.polygon, end.polygon)))
    return found


def _edges(face: Face) -> list[tuple[int, int]]:
    return list(zip(face.vertices, face.vertices[1:] + face.vertices[:1], strict=True))


def _side(cell: Cell, other: Cell) -> int:
    return _SIDES.get((other[0] - cell[0], other[1] - cell[1]), _SAME_TILE)


def _polygon(vertices: list[int], neighbours: list[int], flags: int, area_and_type: int) -> bytes:
    padded = (values + [0] * (_MOST_CORNERS - len(values)) for values in (vertices, neighbours))
    return _POLYGON.pack(0, *next(padded), *next(padded), flags, len(vertices), area_and_type)


def _triangle(face: Face, vertices: list[int]) -> bytes:
    """Its corners within the face, and two bits for each edge that say whether it is the face's own."""
    corners = [face.vertices.index(vertex) for vertex in vertices]
    is_outer = ((corners[(at + 1) % 3] - corners[at]) % len(face.vertices) == 1 for at in range(3))
    return bytes([*corners, sum(outer << 2 * at for at, outer in enumerate(is_outer))])
