"""Each tile's floor is swept row by row into monotone regions, which have no holes and never overlap."""

from engine.kernel import subkernel
from engine.nav.bake.buffers import NO_REGION, NO_RUN, BakeBuffers, CellStatus
from engine.nav.bake.lattice import TileBlock
from engine.nav.mesh.tables import NORTH, WEST
from engine.scalars import i64, u32, u64


@subkernel
def sweep_regions(buffers: BakeBuffers, window: TileBlock) -> None:
    config, size, regions = buffers.config, buffers.config.tile_size, buffers.regions
    run_count, region_count = i64(NO_RUN + 1), i64(0)
    for tile in range(window.tiles_wide * window.tiles_deep):
        first_x = (window.tile_x + tile % window.tiles_wide) * size
        first_z = (window.tile_z + tile // window.tiles_wide) * size
        end_x, tile_run = min(first_x + size, config.width), run_count
        for z in range(first_z, min(first_z + size, config.depth)):
            row_run = run_count
            run_count = _find_runs(buffers, window, first_x, end_x, z, tile_run, run_count)
            for run in buffers.runs[row_run:run_count]:
                if run.shared and not run.is_mixed and regions[run.region_above].shared == run.shared:
                    run.region = run.region_above
                else:
                    run.region, region = region_count, regions[region_count]
                    region.x, region.z, region.area = run.x, z, run.area
                    region_count += 1
            for run in buffers.runs[row_run:run_count]:
                regions[run.region].shared = 0
        buffers.tile_ends[tile].region = region_count


@subkernel
def _find_runs(
    buffers: BakeBuffers, window: TileBlock, first_x: int, end_x: int, z: int, tile_run: int, count: int
) -> int:
    """Add a row's runs, and count the cells that they share with the regions of the row before.

    Runs are numbered upwards, so a cell is floor of this tile if its run is at least `tile_run`.
    """
    cells, runs, first_cells = buffers.cells, buffers.runs, buffers.first_cells
    offset = (z - window.z) * window.width - window.x
    for x in range(first_x, end_x):
        for index in range(first_cells[u64(offset + x)], first_cells[u64(offset + x + 1)]):
            cell = cells[index]
            if cell.status != CellStatus.FLOOR.value:
                continue
            west, north = cells[cell.beside[WEST]], cells[cell.beside[NORTH]]
            cell.run = west.run
            if west.run < tile_run or west.area != cell.area:
                cell.run, run = count, runs[count]
                run.x, run.area, run.region_above, run.shared, run.is_mixed = (
                    x,
                    cell.area,
                    NO_REGION,
                    0,
                    False,
                )
                count += 1
            run = runs[cell.run]
            if north.run >= tile_run and north.area == cell.area and not run.is_mixed:
                above = runs[north.run].region
                if run.shared and run.region_above != above:
                    run.is_mixed = True
                else:
                    run.region_above = above
                    run.shared += 1
                    buffers.regions[u32(above)].shared += 1
    return count
