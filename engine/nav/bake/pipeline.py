"""The steps of a bake over one window, as far as outlines. Polygons need the next tiles' outlines too."""

from engine.arrays import Array
from engine.kernel import kernel
from engine.nav.bake.buffers import BakeBuffers
from engine.nav.bake.contours import trace_outlines
from engine.nav.bake.filters import drop_hidden_slopes, erode, find_cells, join_cells
from engine.nav.bake.lattice import TileBlock
from engine.nav.bake.rasterize import fill_spans
from engine.nav.bake.regions import sweep_regions
from engine.nav.bake.stamping import stamp_cells
from engine.nav.bake.stamps import Stamps


@kernel
def bake_window(
    buffers: BakeBuffers,
    window: TileBlock,
    triangles: Array,
    members: Array,
    areas: Stamps,
    obstacles: Stamps,
) -> bool:
    """Bake the triangles listed in `members`. False if the buffers are too small."""
    if not fill_spans(buffers, window, triangles, members):
        return False
    find_cells(buffers, window)
    join_cells(buffers, window)
    drop_hidden_slopes(buffers, window)
    erode(buffers, window)
    stamp_cells(buffers, window, areas)
    stamp_cells(buffers, window, obstacles)
    sweep_regions(buffers, window)
    return trace_outlines(buffers, window)
