"""Where a ray enters one triangle, one collider or a grid's walls: a distance, or `MISS`."""

import math

import numpy as np

from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.level.grid import BLOCKED
from engine.level.rays.tables import Walls
from engine.level.rays.tree import box_span, reciprocal
from engine.scalars import f32
from engine.vectors import ZERO, add, cross, dot, greater, lesser, load, scale, sub, vec
from engine.world.components import SHAPES

MISS = f32(np.inf)
BOX, SPHERE, CAPSULE, CYLINDER = map(SHAPES.index, ("box", "sphere", "capsule", "cylinder"))

_SEAM = f32(1e-5)  # triangles overlap by this share of their size, so that no ray slips between two
_SKIN = f32(1e-4)  # a ray that starts on a surface leaves it freely


@inlined
def enter_triangle(triangle: Row, origin: Vec3, direction: Vec3) -> float:
    """From either side, by Möller and Trumbore's method. A parallel ray gives NaN, and so misses."""
    edge1, edge2, offset = load(triangle.edge1), load(triangle.edge2), sub(origin, load(triangle.corner))
    across, upright = cross(direction, edge2), cross(offset, edge1)
    inverse = f32(1) / dot(edge1, across)
    u, v = dot(offset, across) * inverse, dot(direction, upright) * inverse
    distance = dot(edge2, upright) * inverse
    is_inside = (u >= -_SEAM) & (v >= -_SEAM) & (u + v <= f32(1) + _SEAM) & (distance > _SKIN)
    return distance if is_inside else MISS


@inlined
def _into_shape(body: Row, offset: Vec3) -> Vec3:
    return dot(load(body.to_x), offset), dot(load(body.to_y), offset), dot(load(body.to_z), offset)


@subkernel
def enter_body(body: Row, origin: Vec3, direction: Vec3) -> float:
    """A ray that starts inside misses."""
    start, heading = _into_shape(body, sub(origin, load(body.centre))), _into_shape(body, direction)
    half = load(body.half)
    if body.shape == BOX:
        enter, leave = box_span(sub(sub(ZERO, half), start), sub(half, start), reciprocal(heading))
        return enter if 0 <= enter <= leave else MISS
    if body.shape == CYLINDER:
        return _enter_cylinder(start, heading, half[0], half[1])
    radius, stem = half[0], half[1] - half[0]
    from_stem = _from_stem(start, stem)
    if dot(from_stem, from_stem) < radius * radius:
        return MISS
    nearest = _enter_cylinder(start, heading, radius, stem)
    for cap in (stem, -stem):
        enter, _ = _ball_span(sub(start, vec(0, cap, 0)), heading, radius)
        if enter >= 0:
            nearest = lesser(nearest, enter)
    return nearest


@inlined
def _from_stem(point: Vec3, stem: float) -> Vec3:
    """The offset of a point from the line between a capsule's cap centres."""
    return point[0], point[1] - lesser(greater(point[1], -stem), stem), point[2]


@inlined
def _ball_span(start: Vec3, heading: Vec3, radius: float) -> tuple[float, float]:
    """Where a ray enters and leaves a ball at the origin; it enters at `MISS` if it passes by."""
    pace = dot(heading, heading)
    if pace == 0:
        return (-MISS, MISS) if dot(start, start) <= radius * radius else (MISS, -MISS)
    closest = -dot(start, heading) / pace
    passing = add(start, scale(heading, closest))
    spare = radius * radius - dot(passing, passing)
    if not spare >= 0:
        return MISS, -MISS
    half_chord = math.sqrt(spare / pace)
    return closest - half_chord, closest + half_chord


@inlined
def _enter_cylinder(start: Vec3, heading: Vec3, radius: float, half_height: float) -> float:
    enter, leave = _ball_span(vec(start[0], 0, start[2]), vec(heading[0], 0, heading[2]), radius)
    inverse = reciprocal(heading)[1]
    bottom, top = (-half_height - start[1]) * inverse, (half_height - start[1]) * inverse
    enter, leave = greater(enter, lesser(bottom, top)), lesser(leave, greater(bottom, top))
    return enter if 0 <= enter <= leave else MISS


@subkernel
def body_normal(body: Row, point: Vec3) -> Vec3:
    """Outwards at a point of the surface, of any length."""
    local, half = _into_shape(body, sub(point, load(body.centre))), load(body.half)
    x, y, z = local
    past_x, past_y, past_z = abs(x) - half[0], abs(y) - half[1], abs(z) - half[2]
    up = vec(0, math.copysign(1, y), 0)
    if body.shape == BOX:
        side = vec(math.copysign(1, x), 0, 0) if past_x > past_z else vec(0, 0, math.copysign(1, z))
        normal = up if past_y > greater(past_x, past_z) else side
    elif body.shape == CYLINDER:
        normal = up if past_y > math.sqrt(x * x + z * z) - half[0] else vec(x, 0, z)
    else:
        normal = _from_stem(local, half[1] - half[0])
    sideways = add(scale(load(body.to_x), normal[0]), scale(load(body.to_z), normal[2]))
    return add(sideways, scale(load(body.to_y), normal[1]))


@subkernel
def enter_walls(walls: Walls, origin: Vec3, direction: Vec3, reach: float) -> tuple[float, Vec3]:
    """The distance to the first blocked cell but the one that the ray starts in, and that wall's normal."""
    rows, columns = walls.costs.shape
    size, lane = walls.cell_size, 1 if walls.flat else 2
    u, v = (origin[0] - walls.origin_u) / size, (origin[lane] - walls.origin_v) / size
    pace_u, pace_v = direction[0] / size, direction[lane] / size
    x, step_x, next_x = _first_crossing(u, pace_u, columns)
    y, step_y, next_y = _first_crossing(v, pace_v, rows)
    while lesser(next_x, next_y) < lesser(reach, MISS):
        if next_x < next_y:
            x, distance, normal = x + step_x, next_x, vec(-step_x, 0, 0)
            next_x += abs(1 / pace_u)
        else:
            y, distance, normal = y + step_y, next_y, vec(0, -step_y, 0) if walls.flat else vec(0, 0, -step_y)
            next_y += abs(1 / pace_v)
        if not (-1 <= x <= columns and -1 <= y <= rows):
            break
        if 0 <= x < columns and 0 <= y < rows and walls.costs[y, x] == BLOCKED:
            return f32(distance), normal
    return MISS, ZERO


@inlined
def _first_crossing(start: float, pace: float, cells: int) -> tuple[int, int, float]:
    """On one axis: the ray's cell, its step, and how far off the next is. Each outside is one wide cell."""
    cell = math.floor(lesser(greater(start, -1.0), float(cells)))
    if pace > 0 and cell < cells:
        return cell, 1, (cell + 1 - start) / pace
    if pace < 0 and cell >= 0:
        return cell, -1, (cell - start) / pace
    return cell, 0, math.inf
