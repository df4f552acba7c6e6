"""Putting baked tiles together into a mesh, and laying other tiles over a copy of one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Table
from engine.nav.bake.lattice import Lattice
from engine.nav.mesh.linking import lay_polygons, link_polygons, number_islands
from engine.nav.mesh.tables import CORNER, LINK, POLYGON, PORTAL, TILE, BakedTile, NavMesh

_CROSSING = np.dtype("i4")
_SPARE = 4096  # records of each kind that a copy can take before it must grow


class _Packed(NamedTuple):
    """Tiles end to end, with ranges that count from 0."""

    tiles: Table
    corners: Table
    crossings: Array

    @property
    def polygon_count(self) -> int:
        return int(self.tiles[-1]["end_polygon"])


def assemble(lattice: Lattice, tiles: Sequence[BakedTile]) -> NavMesh:
    packed = _pack(tiles)
    mesh = NavMesh(
        tiles=packed.tiles,
        polygons=np.empty(packed.polygon_count, POLYGON),
        corners=packed.corners,
        points=np.empty((len(packed.corners), 3), "f4"),
        crossings=packed.crossings,
        links=np.empty(len(packed.corners), LINK),
        portals=np.empty(len(packed.corners), PORTAL),
        origin=np.array(lattice.origin, "f4"),
        cell=lattice.cell,
        tile_size=lattice.settings.tile_size,
        tiles_wide=lattice.tiles[0],
        tiles_deep=lattice.tiles[1],
        agent_height=float(lattice.settings.height),
    )
    every_tile = np.arange(len(tiles))
    lay_polygons(mesh, every_tile)
    while (count := link_polygons(mesh, every_tile, 0)) > len(mesh.links):
        mesh = replace(mesh, links=np.empty(count, LINK), portals=np.empty(count, PORTAL))
    mesh = replace(mesh, links=mesh.links[:count], portals=mesh.portals[:count])
    number_islands(mesh, np.empty(len(mesh.polygons), "i4"))
    return mesh


def overlay(base: NavMesh, tiles: Mapping[int, BakedTile], scratch: NavMesh | None) -> NavMesh:
    """`base` with some tiles swapped, written over `scratch`, an earlier result, if that has room.

    New records follow the base's in tile order, so the result does not depend on what `scratch` held.
    """
    indices = np.array(sorted(tiles))
    packed = _pack([tiles[index] for index in indices.tolist()])
    needed = max(len(packed.corners), len(packed.crossings))
    fits = scratch and len(scratch.corners) >= len(base.corners) + needed
    mesh = scratch if scratch and fits else _with_room(base, 2 * needed + _SPARE)
    while (links := _lay_over(base, mesh, indices, packed)) > len(mesh.links) - len(base.links):
        mesh = _with_room(base, 2 * links)
    number_islands(mesh, np.empty(len(mesh.polygons), "i4"))
    return mesh


def _pack(tiles: Sequence[BakedTile]) -> _Packed:
    corners = np.frombuffer(bytearray().join([tile.corners for tile in tiles]), CORNER)
    crossings = np.frombuffer(bytearray().join([tile.crossings for tile in tiles]), _CROSSING)
    corner_counts = np.array([len(tile.corners) for tile in tiles]) // CORNER.itemsize
    crossing_counts = np.array([len(tile.crossings) for tile in tiles]) // _CROSSING.itemsize
    ranges = np.empty(len(tiles), TILE)
    ranges["end_corner"] = corner_counts.cumsum()
    ranges["first_corner"] = ranges["end_corner"] - corner_counts
    ranges["first_crossing"] = crossing_counts.cumsum() - crossing_counts
    polygon_counts, filled = np.zeros(len(tiles), int), corner_counts > 0
    polygon_counts[filled] = corners["polygon"][ranges["end_corner"][filled] - 1] + 1
    ranges["end_polygon"] = polygon_counts.cumsum()
    ranges["first_polygon"] = ranges["end_polygon"] - polygon_counts
    return _Packed(ranges, corners, crossings)


def _with_room(base: NavMesh, room: int) -> NavMesh:
    def longer(array: Array) -> Array:
        grown = np.zeros((len(array) + room, *array.shape[1:]), array.dtype)
        _copy(grown, array)
        return grown

    names = ("polygons", "corners", "points", "crossings", "links", "portals")
    arrays = {name: longer(getattr(base, name)) for name in names}
    return replace(base, tiles=base.tiles.copy(), **arrays)  # type: ignore[arg-type]


def _copy(target: Array, source: Array, start: int = 0) -> None:
    """As bytes, because NumPy copies records field by field."""
    target[start : start + len(source)].view("u1")[:] = source.view("u1")


def _lay_over(base: NavMesh, mesh: NavMesh, indices: Array, packed: _Packed) -> int:
    """Gives the number of links that the new tiles and their neighbours need."""
    _copy(mesh.tiles, base.tiles)
    _copy(mesh.polygons, base.polygons)
    _copy(mesh.corners, packed.corners, len(base.corners))
    _copy(mesh.crossings, packed.crossings, len(base.crossings))
    ranges = packed.tiles.copy()
    ranges["first_polygon"] += len(base.polygons)
    ranges["end_polygon"] += len(base.polygons)
    ranges["first_corner"] += len(base.corners)
    ranges["end_corner"] += len(base.corners)
    ranges["first_crossing"] += len(base.crossings)
    mesh.tiles[indices] = ranges
    lay_polygons(mesh, indices)
    around = indices[:, None] + np.array([0, -1, 1, -base.tiles_wide, base.tiles_wide])
    relinked = np.unique(around.clip(0, len(base.tiles) - 1))
    return link_polygons(mesh, relinked, len(base.links)) - len(base.links)
