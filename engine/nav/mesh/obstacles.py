"""Shapes that take floor away at run time. Only the tiles that they touch are baked again."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from engine.nav.bake.baker import Bake
from engine.nav.bake.polygons import cut_tiles
from engine.nav.bake.stamps import Stamp, Stamps
from engine.nav.bake.tile_builder import TileBuilder
from engine.nav.mesh.assembly import assemble
from engine.nav.mesh.tables import NavMesh


class Carver:
    """Makes a bake's mesh under a set of obstacles, keeping the tiles whose own obstacles did not change."""

    def __init__(self, bake: Bake) -> None:
        self._bake = bake
        self._builder = TileBuilder(bake.level)
        self._stamps: dict[int, set[Stamp]] = {}
        self._outlines, self._tiles, self._mesh = list(bake.outlines), list(bake.tiles), bake.mesh

    def carve(self, stamps: Iterable[Stamp]) -> NavMesh:
        bake, lattice, by_tile = self._bake, self._bake.lattice, self._by_tile(stamps)
        stale = {tile for tile, near in by_tile.items() if near != self._stamps.get(tile)}
        freed = self._stamps.keys() - by_tile.keys()
        marks = np.zeros(lattice.tiles[::-1], bool)
        marks.flat[list(stale)] = True
        for window in lattice.windows(marks):
            wanted = stale.intersection(lattice.tiles_of(window))
            near = {stamp for tile in wanted for stamp in by_tile[tile]}
            traced = self._builder.outlines(window, Stamps.of(list(near)))
            for tile in wanted:
                self._outlines[tile] = traced[tile]
        for tile in freed:
            self._outlines[tile] = bake.outlines[tile]
        recut = cut_tiles(lattice, self._outlines, lattice.with_neighbours(stale | freed))
        for tile, corners in recut.items():
            self._tiles[tile] = corners
        self._stamps, links = by_tile, bake.markup.links
        self._mesh = assemble(lattice, self._tiles, links, self._mesh, recut) if by_tile else bake.mesh
        return self._mesh

    def _by_tile(self, stamps: Iterable[Stamp]) -> dict[int, set[Stamp]]:
        """An obstacle next to a tile counts too: it turns a seam into a wall."""
        lattice, by_tile = self._bake.lattice, defaultdict(set)
        wide = lattice.tiles[0]
        for stamp in stamps:
            rows, columns = lattice.tiles_under(*stamp.cells, margin=1)
            for z in range(rows.start, rows.stop):
                for x in range(columns.start, columns.stop):
                    by_tile[z * wide + x].add(stamp)
        return dict(by_tile)
