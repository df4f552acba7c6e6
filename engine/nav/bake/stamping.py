"""The step that gives floor cells their areas, and takes away those under obstacles."""

import math

from engine.arrays import Array, Row
from engine.kernel import inlined, subkernel
from engine.nav.bake.buffers import BakeBuffers, CellStatus
from engine.nav.bake.lattice import TileBlock
from engine.nav.bake.stamps import BLOCKED, BOX, CYLINDER, EVERY_CELL, Stamps
from engine.scalars import f32

_ON_EDGE = 1e-5  # metres


@subkernel
def stamp_cells(buffers: BakeBuffers, window: TileBlock, stamps: Stamps) -> None:
    origin, size = buffers.config.origin, f32(buffers.config.cell_size)
    for stamp in stamps.rows:
        for z in range(max(stamp.low[2], window.z), min(stamp.high[2] + 1, window.z + window.depth)):
            for x in range(max(stamp.low[0], window.x), min(stamp.high[0] + 1, window.x + window.width)):
                if _covers(stamps, stamp, origin[0] + f32(x + 0.5) * size, origin[2] + f32(z + 0.5) * size):
                    _stamp_column(buffers, (z - window.z) * window.width + x - window.x, stamp)


@inlined
def _stamp_column(buffers: BakeBuffers, column: int, stamp: Row) -> None:
    for index in range(buffers.first_cells[column], buffers.first_cells[column + 1]):
        cell = buffers.cells[index]
        if cell.status == CellStatus.FLOOR.value and stamp.low[1] <= cell.level <= stamp.high[1]:
            if stamp.area == BLOCKED:
                cell.status = CellStatus.OBSTACLE.value
            else:
                cell.area = stamp.area


@inlined
def _covers(stamps: Stamps, stamp: Row, x: float, z: float) -> bool:
    if stamp.kind == EVERY_CELL:
        return True
    off_x, off_z = x - stamp.centre[0], z - stamp.centre[1]
    if stamp.kind == BOX:
        cos, sin = math.cos(stamp.yaw), math.sin(stamp.yaw)
        across, along = off_x * cos - off_z * sin, off_x * sin + off_z * cos
        return abs(across) <= stamp.half[0] and abs(along) <= stamp.half[1]
    if stamp.kind == CYLINDER:
        return math.sqrt(off_x * off_x + off_z * off_z) <= stamp.radius
    return _near_outline(stamps.points[stamp.first_point : stamp.end_point], x, z, stamp.radius + _ON_EDGE)


@subkernel
def _near_outline(points: Array, x: float, z: float, margin: float) -> bool:
    """Inside it, or within a margin of an edge."""
    is_inside = False
    for index in range(len(points)):
        off_x, off_z = x - points[index - 1, 0], z - points[index - 1, 1]
        run_x, run_z = points[index, 0] - points[index - 1, 0], points[index, 1] - points[index - 1, 1]
        share = min(max((off_x * run_x + off_z * run_z) / max(run_x**2 + run_z**2, 1e-20), 0.0), 1.0)
        if (off_x - share * run_x) ** 2 + (off_z - share * run_z) ** 2 <= margin**2:
            return True
        if (off_z < 0) != (z < points[index, 1]) and off_x < run_x * off_z / run_z:
            is_inside = not is_inside
    return is_inside
