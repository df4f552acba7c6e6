"""The stages of a bake, in order, over one window."""

from engine.arrays import Array, Table
from engine.kernel import kernel
from engine.nav.bake.buffers import BakeBuffers
from engine.nav.bake.contours import trace_outlines
from engine.nav.bake.filters import carve, drop_hidden_slopes, erode, find_cells, join_cells
from engine.nav.bake.lattice import TileBlock
from engine.nav.bake.polygons import cut_polygons
from engine.nav.bake.rasterize import fill_spans
from engine.nav.bake.regions import sweep_regions


@kernel
def bake_window(
    work: BakeBuffers, window: TileBlock, triangles: Array, members: Array, blockers: Table
) -> bool:
    """Bake the triangles listed in `members`. False if the workspace is too small."""
    if not fill_spans(work, window, triangles, members):
        return False
    find_cells(work, window)
    join_cells(work, window)
    drop_hidden_slopes(work, window)
    erode(work, window)
    carve(work, window, blockers)
    sweep_regions(work, window)
    return trace_outlines(work, window) and cut_polygons(work, window)
