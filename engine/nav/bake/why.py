"""Why there is no floor at a point: the rule that removed it, the numbers, and a fix."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.nav.bake import reasons
from engine.nav.bake.baker import Bake
from engine.nav.bake.buffers import NO_CELL, CellStatus
from engine.nav.bake.gauge import UP, Doorway, LevelGauge
from engine.nav.bake.heightfield_view import BEFORE_EROSION, HeightfieldView, column_of
from engine.nav.bake.lattice import Lattice
from engine.nav.bake.reasons import Cause, Reason, metres, number
from engine.nav.bake.stamps import Stamps, obstacle_stamp
from engine.nav.bake.tile_builder import TileBuilder
from engine.nav.mesh.locate import TOLERANCE
from engine.nav.mesh.paths import SNAP
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import STEP_X, STEP_Z
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Shape

_WALKABLE = Cause(Reason.NONE, "This is on the navmesh.", "")


class Why(NamedTuple):
    walkable: bool
    reason: Reason
    message: str
    fix: str
    point: Vec3
    cause: Cause


def why_not(bake: Bake, point: Vec3, obstacles: Mapping[Any, Shape] | None = None) -> Why:
    """For a point on a surface, or in the air above one."""
    point = float(point[0]), float(point[1]), float(point[2])
    cause = _outside(bake.lattice, point) or Inquiry(bake, point, obstacles or {}).explain_point()
    return Why(cause.reason is Reason.NONE, cause.reason, cause.message, cause.fix, point, cause)


def _outside(lattice: Lattice, point: Vec3) -> Cause | None:
    if not np.isfinite(point).all():
        return Cause(Reason.NO_GEOMETRY, "This is not a point in the level.", "Give three finite numbers.")
    cells = lattice.to_cells(point)
    is_out = (cells < 0) | (cells > (lattice.columns[0], lattice.top_level, lattice.columns[1]))
    if not lattice.is_bounded:
        return _no_geometry() if is_out[::2].any() else None
    if not is_out.any():
        return None
    axis = int(is_out.argmax())
    low, high = (number(corner[axis]) for corner in lattice.bounds)
    message = f"{'xyz'[axis]} is {number(point[axis])} here, and `bounds` go from {low} to {high}."
    return Cause(Reason.BOUNDS, message, "Widen `bounds`, or remove them to bake everything.")


def _no_geometry() -> Cause:
    message = f"No triangle of the bake is at this point or within {metres(SNAP)} under it."
    return Cause(Reason.NO_GEOMETRY, message, "Add the floor as a `box`, `model`, `scene` or `terrain` line.")


class Inquiry:
    """The cells and triangles around one point."""

    def __init__(self, bake: Bake, point: Vec3, obstacles: Mapping[Any, Shape]) -> None:
        self.bake, self.point, self.settings = bake, point, bake.settings
        self._obstacles = obstacles
        self._stamps = {name: obstacle_stamp(bake.lattice, shape) for name, shape in obstacles.items()}
        self.heightfield = HeightfieldView.around(bake.level, point, Stamps.of(list(self._stamps.values())))

    @cached_property
    def gauge(self) -> LevelGauge:
        return LevelGauge(self.bake.triangles[self.bake.level.near(self.heightfield.window)])

    def cell_at(self, point: Vec3) -> int:
        """The span that a point is in or on, or else the nearest that an agent there would stand on."""
        level = self.bake.lattice.to_cells(point)[1]
        best, least = NO_CELL, max(SNAP, self.settings.height) / self.settings.cell_height
        for index in self.heightfield.column(*column_of(self.bake.lattice, point)) or ():
            cell = self.heightfield.cells[index]
            over, under = level - cell["level"], cell["bottom"] - level
            if max(over, under, 0) < least and under <= self.settings.climb_cells + 1:
                best, least = index, max(over, under, 0)
        return best

    def explain_point(self) -> Cause:
        cell = self.cell_at(self.point)
        if cell == NO_CELL:
            return _no_geometry()
        x, y, z = self.point
        top, status = float(self.heightfield.tops(cell)[1]), self.heightfield.status(cell)
        reach = self.settings.climb + 2 * self.settings.cell_height
        if top - y > reach and top - y > reach + self._ramp_rise(self.point):
            return self._buried()
        if status in (CellStatus.FLOOR, CellStatus.ERODED) and self._is_on_mesh((x, top, z), status):
            return _WALKABLE
        if status is CellStatus.FLOOR:
            return reasons.straightened(self.settings)
        return self.explain(cell, np.array([x, min(y, top), z]))

    def explain(self, cell: int, point: Array | None = None) -> Cause:
        """Why a cell that is not floor is not. `point` tells which of its column's triangles is meant."""
        spot = self.heightfield.tops(cell) if point is None else point
        match self.heightfield.status(cell):
            case CellStatus.STEEP:
                return self._face(spot) or self._buried(spot)
            case CellStatus.HEADROOM:
                return self._headroom(cell, spot)
            case CellStatus.LEDGE:
                return self._ledge(cell, spot)
            case CellStatus.HIDDEN_SLOPE:
                beside = [other for other in self.heightfield.cells["beside"][cell] if other != NO_CELL]
                rise = np.ptp(self.heightfield.cells["level"][[cell, *beside]])
                return reasons.hidden_slope(
                    self.settings, max(rise * self.settings.cell_height, 2 * self._ramp_rise(spot))
                )
            case CellStatus.OBSTACLE:
                return self._obstacle(cell)
            case _:
                return self._eroded(cell, spot)

    def _is_on_mesh(self, point: Vec3, status: CellStatus) -> bool:
        """Outlines stray from the cells, either way, so the polygons have the last word."""
        query = MeshQuery(self.bake)
        query.set_obstacles(self._obstacles)
        reach = max(SNAP, self.settings.height) if status is CellStatus.FLOOR else self.settings.climb
        return query.nearest(point, (TOLERANCE, reach, TOLERANCE)) is not None

    def _ramp_rise(self, point: Vec3 | Array) -> float:
        """How far the triangle at a point rises over one cell, if it is floor by its slope."""
        degrees = self.gauge.slope_near(point)
        return reasons.rise_per_cell(self.settings, degrees) if degrees <= self.settings.slope + 0.01 else 0

    def _face(self, point: Vec3 | Array) -> Cause | None:
        degrees = self.gauge.slope_near(point)
        if degrees > 91:
            return reasons.faces_down()
        return reasons.too_steep(self.settings, degrees) if degrees > self.settings.slope + 0.01 else None

    def _buried(self, point: Array | None = None) -> Cause:
        """For a point well under the top of its span: on a wall, or on a floor that shares its column."""
        spot = np.array(self.point) if point is None else point
        if cause := self._face(spot):
            return cause
        if self.gauge.is_covered(spot + np.multiply(UP, TOLERANCE), self.settings.height):
            return reasons.low_headroom(self.settings, 0)
        return self._closed_door(spot) or reasons.beside_wall(self.settings)

    def _headroom(self, cell: int, point: Array) -> Cause:
        record, top = self.heightfield.cells[cell], self.heightfield.tops(cell)[1]
        room = (record["ceiling"] - record["level"]) * self.settings.cell_height
        true_room = self.gauge.room_at((point[0], top + room / 2, point[2]), room + self.settings.cell_size)
        return reasons.low_headroom(self.settings, room, true_room)

    def _ledge(self, cell: int, point: Array) -> Cause:
        rise = self._ramp_rise(point)
        if 2 * rise > max(self.settings.climb, self.settings.cell_height):
            return reasons.hidden_slope(self.settings, 2 * rise)
        x, level, z = self.heightfield.places[cell]
        falls = []
        for step_x, step_z in zip(STEP_X, STEP_Z, strict=True):
            column = self.heightfield.column(x + step_x, z + step_z)
            if column is None:
                return reasons.floor_ends(self.settings, at_bounds=self.bake.lattice.is_bounded)
            below = self.first_below(column, level + self.settings.height_cells)
            if below == NO_CELL:
                return reasons.floor_ends(self.settings, at_bounds=False)
            falls.append(level - self.heightfield.cells["level"][below])
        return reasons.high_step(self.settings, max(falls) * self.settings.cell_height)

    def first_below(self, column: range, level: int) -> int:
        """The highest cell of a column whose solid starts under a level."""
        return max(
            (cell for cell in column if self.heightfield.cells["bottom"][cell] < level), default=NO_CELL
        )

    def _eroded(self, cell: int, point: Array) -> Cause:
        if door := self._closed_door(point):
            return door
        if (free := len(self.heightfield.narrowest(cell))) <= 2 * self.settings.radius_cells:
            return reasons.too_narrow(self.settings, free, None)
        return reasons.near_edge(self.settings, self.heightfield.cells["clearance"][cell] / 2)

    def _closed_door(self, floor: Array) -> Cause | None:
        doorway = find_doorway(self.gauge, self.settings, floor)
        return self.narrow(floor, doorway) if doorway and not self._is_open(doorway, floor[1]) else None

    def _is_open(self, doorway: Doorway, y: float) -> bool:
        """Floor in a doorway may be only a speck, or a tip that does not reach the other side."""
        if CellStatus.FLOOR not in map(self.heightfield.status, self._free_cells(doorway, y)):
            return False
        middle, through = doorway.middle(y), np.cross(doorway.left - doorway.right, UP)
        path = MeshQuery(self.bake).find_path(tuple(middle - through), tuple(middle + through))
        return path is not None and path.complete and path.length < 4 * doorway.width

    def narrow(self, floor: Array, doorway: Doorway | None) -> Cause:
        """For a spot in a passage that erosion closed."""
        across = self._free_cells(doorway, floor[1]) if doorway else [self.cell_at(tuple(floor))]
        free = len(self.heightfield.narrowest(across[len(across) // 2])) if across else 0
        return reasons.too_narrow(self.settings, free, doorway)

    def _free_cells(self, doorway: Doorway, y: float) -> list[int]:
        """Those across a doorway that were floor before erosion, in order."""
        spots = np.linspace(doorway.left, doorway.right, 2 + int(3 * doorway.width / self.settings.cell_size))
        cells = dict.fromkeys(self.cell_at((x, y, z)) for x, _, z in spots)
        free = (cell for cell in cells if self.heightfield.status(cell) in BEFORE_EROSION)
        return [cell for cell in free if self.heightfield.tops(cell)[1] <= doorway.left[1]]

    def _obstacle(self, cell: int) -> Cause:
        """The ranges of cells only bound the shapes that are not plain boxes, so each is tried alone."""
        place, builder = self.heightfield.places[cell], TileBuilder(self.bake.level)
        name = next(
            name
            for name, stamp in self._stamps.items()
            if ((stamp.cells.low <= place) & (place <= stamp.cells.high)).all()
            and builder.bake(self.heightfield.window, Stamps.of([stamp])).cells["status"][cell]
            == CellStatus.OBSTACLE
        )
        return blocked_by(self.bake, name)


def find_doorway(gauge: LevelGauge, settings: BakeSettings, floor: Array) -> Doorway | None:
    """Between the walls beside a spot of floor, just above what the agent steps over."""
    knee = floor + np.multiply(UP, min(settings.climb + settings.cell_height, settings.height / 2))
    doorway = gauge.doorway_at(knee, (2 * settings.radius_cells + 4) * settings.cell_size)
    if doorway is None or not gauge.has_floor_under(doorway, 2 * (knee[1] - floor[1]) + settings.cell_height):
        return None  # a wall beyond a drop does not make a ledge a doorway
    return doorway._replace(is_door=gauge.has_posts(doorway, settings.height / 2))


def blocked_by(bake: Bake, name: object) -> Cause:
    message = f"Obstacle `{name}` blocks this floor. It grows by the radius, {metres(bake.settings.radius)}."
    return Cause(Reason.OBSTACLE, message, "Move it or remove it.")
