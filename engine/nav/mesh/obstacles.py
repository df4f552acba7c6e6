"""Boxes that take floor away at run time. Only the tiles that they touch are baked again."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from engine.arrays import Table
from engine.nav.bake.baker import Bake
from engine.nav.bake.buffers import BLOCKER
from engine.nav.bake.lattice import Lattice
from engine.nav.bake.tile_builder import TileBuilder
from engine.nav.mesh.assembly import overlay
from engine.nav.mesh.tables import BakedTile, NavMesh
from engine.nav.navmesh_file import Bounds

_LEVEL_SLACK = 1e-3  # a floor exactly at the limit is blocked, however the limit was rounded


def blocked_cells(lattice: Lattice, box: Bounds) -> Bounds:
    """The first and last floor cell that a box takes, once it has grown by the agent's size."""
    settings, corners = lattice.settings, np.array(box, "f4")
    if not np.isfinite(corners).all():
        raise ValueError("An obstacle's corners must be finite numbers.")
    radius = max(settings.radius, 0)
    low = lattice.to_cells(corners.min(axis=0) - np.array([radius, settings.height, radius], "f4")).tolist()
    high = lattice.to_cells(corners.max(axis=0) + np.array([radius, settings.climb, radius], "f4")).tolist()
    first = math.floor(low[0]), math.ceil(low[1] - _LEVEL_SLACK), math.floor(low[2])
    last = math.ceil(high[0]) - 1, math.floor(high[1] + _LEVEL_SLACK), math.ceil(high[2]) - 1
    return Bounds(first, last)


def blocker_table(blockers: Iterable[Bounds]) -> Table:
    return np.array([tuple(blocker) for blocker in blockers], BLOCKER)


class Carver:
    """Makes a bake's mesh under a set of blockers, keeping the tiles whose own blockers did not change."""

    def __init__(self, bake: Bake) -> None:
        self._bake = bake
        self._builder = TileBuilder(bake.level)
        self._blockers: dict[int, set[Bounds]] = {}
        self._tiles: dict[int, BakedTile] = {}
        self._copy: NavMesh | None = None

    def carve(self, blockers: Iterable[Bounds]) -> NavMesh:
        """The mesh, which is valid until the next call."""
        lattice, by_tile = self._bake.lattice, self._by_tile(blockers)
        stale = {tile for tile, near in by_tile.items() if near != self._blockers.get(tile)}
        marks = np.zeros(lattice.tiles[::-1], bool)
        marks.flat[list(stale)] = True
        tiles = {tile: self._tiles[tile] for tile in by_tile.keys() - stale}
        for window in lattice.windows(marks):
            wanted = stale.intersection(lattice.tiles_of(window))
            near = {blocker for tile in wanted for blocker in by_tile[tile]}
            baked = self._builder.bake_tiles(window, blocker_table(near))
            tiles |= {tile: baked[tile] for tile in wanted}
        self._blockers, self._tiles = by_tile, tiles
        if not tiles:
            return self._bake.mesh
        self._copy = overlay(self._bake.mesh, tiles, self._copy)
        return self._copy

    def _by_tile(self, blockers: Iterable[Bounds]) -> dict[int, set[Bounds]]:
        """A blocker next to a tile counts too: it turns a seam into a wall."""
        lattice, by_tile = self._bake.lattice, defaultdict(set)
        wide = lattice.tiles[0]
        for blocker in blockers:
            rows, columns = lattice.tiles_under(blocker.low, blocker.high, margin=1)
            for z in range(rows.start, rows.stop):
                for x in range(columns.start, columns.stop):
                    by_tile[z * wide + x].add(blocker)
        return dict(by_tile)
