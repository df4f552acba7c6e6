"""Each tile's floor is swept row by row into monotone regions, which have no holes and never overlap."""

from engine.arrays import Row
from engine.kernel import inlined, subkernel
from engine.nav.bake.buffers import NO_REGION, NO_RUN, BakeBuffers, CellStatus
from engine.nav.bake.lattice import TileBlock
from engine.nav.mesh.tables import NORTH, WEST
from engine.scalars import i64, u32, u64

_SEVERAL = -2


@subkernel
def sweep_regions(work: BakeBuffers, window: TileBlock) -> None:
    rules, size = work.rules, work.rules.tile_size
    run_count, region_count = i64(NO_RUN + 1), i64(0)
    for tile in range(window.tiles_wide * window.tiles_deep):
        first_x = (window.tile_x + tile % window.tiles_wide) * size
        first_z = (window.tile_z + tile // window.tiles_wide) * size
        end_x, tile_run = min(first_x + size, rules.width), run_count
        for z in range(first_z, min(first_z + size, rules.depth)):
            row_run = run_count
            run_count = _find_runs(work, window, first_x, end_x, z, tile_run, run_count)
            for index in range(row_run, run_count):
                run = work.runs[index]
                if _continues(work, run):
                    run.region = run.region_above
                else:
                    run.region = region_count
                    region = work.regions[region_count]
                    region.tile, region.first_cell, region.x, region.z = tile, run.first_cell, run.x, z
                    region_count += 1
            for index in range(row_run, run_count):
                region = work.regions[work.runs[index].region]
                region.last_run, region.shared = index, 0
        work.tile_ends[tile].region = region_count


@subkernel
def _find_runs(
    work: BakeBuffers, window: TileBlock, first_x: int, end_x: int, z: int, tile_run: int, count: int
) -> int:
    """Add a row's runs, and count the cells that they share with the regions of the row before.

    Runs are numbered upwards, so a cell is floor of this tile if its run is at least `tile_run`.
    """
    cells, runs, first_cells = work.cells, work.runs, work.first_cells
    offset = (z - window.z) * window.width - window.x
    for x in range(first_x, end_x):
        for index in range(first_cells[u64(offset + x)], first_cells[u64(offset + x + 1)]):
            cell = cells[index]
            if cell.fate != CellStatus.FLOOR.value:
                continue
            cell.run = cells[cell.beside[WEST]].run
            if cell.run < tile_run:
                cell.run = count
                run = runs[count]
                run.first_cell, run.x, run.region_above, run.shared = index, x, NO_REGION, 0
                count += 1
            run, run_above = runs[cell.run], cells[cell.beside[NORTH]].run
            run.end_x = x + 1
            if run_above >= tile_run:
                above = runs[run_above].region
                run.region_above = above if run.shared == 0 or run.region_above == above else _SEVERAL
                run.shared += 1
                work.regions[u32(above)].shared += 1
    return count


@inlined
def _continues(work: BakeBuffers, run: Row) -> bool:
    """Whether a run and the region above it meet only each other, and do so wherever they overlap."""
    if run.region_above < 0:
        return False
    region = work.regions[run.region_above]
    last = work.runs[region.last_run]
    return region.shared == run.shared == min(run.end_x, last.end_x) - max(run.x, last.x)
