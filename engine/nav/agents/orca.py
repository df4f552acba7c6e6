"""Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).

Each neighbour and wall allows a half plane of velocities, and the allowed one nearest to the wanted is taken.
Vectors on the ground are complex numbers, so multiplying turns them: `1j * v` is to the left of `v`.
"""

import math

from engine.arrays import Row, Table
from engine.kernel import inlined, subkernel
from engine.scalars import i64

Limit = tuple[complex, complex]
"""A point and a unit direction. Velocities to the left of that line are allowed."""

_EPSILON = 1e-5
_FAR = 1e9  # m/s; wanting to go this fast is wanting to go as far as possible one way


@inlined
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inlined
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@inlined
def _unit(v: complex, otherwise: complex) -> complex:
    return v * (1 / math.sqrt(dot(v, v))) if dot(v, v) > _EPSILON**2 else otherwise


@inlined
def _tangent(centre: complex, radius: float) -> complex:
    """The direction from the origin that grazes a circle's left side; its right, for a negative radius."""
    squared = dot(centre, centre)
    return centre * complex(math.sqrt(max(squared - radius * radius, 0.0)), radius) * (1 / squared)


@subkernel
def agent_limit(offset: complex, closing: complex, radius: float, horizon: float, apart: complex) -> Limit:
    """The least change to `closing` that misses another agent, and the edge of what misses it.

    `radius` is both of theirs. `apart` is the way to go if nothing else tells.
    """
    beyond = closing - offset * (1 / horizon)
    along, overlaps = dot(beyond, offset), dot(offset, offset) <= radius * radius
    if overlaps or (along < 0 and along * along > radius * radius * dot(beyond, beyond)):
        outward = _unit(beyond, apart)
        return outward * (radius / horizon) - beyond, -1j * outward
    leg = _tangent(offset, radius) if cross(offset, beyond) > 0 else -_tangent(offset, -radius)
    return leg * dot(closing, leg) - closing, leg


@subkernel
def wall_limit(first: complex, second: complex, velocity: complex, radius: float, horizon: float) -> Limit:
    """For a lone segment, given relative to the agent, with the floor on its left."""
    inward = _unit(1j * (second - first), 1 + 0j)
    left, right = (first, second) if cross(first, second) < 0 else (second, first)
    run = right - left
    share = -dot(left, run) / dot(run, run)
    closest = left + run * min(max(share, 0.0), 1.0)
    if dot(closest, closest) <= radius * radius:
        return 0j, -1j * _unit(-closest, inward)
    if cross(left, run) ** 2 <= radius * radius * dot(run, run):  # seen end on, the near end hides the rest
        left = right = closest
    left_leg, right_leg = _tangent(left, radius), _tangent(right, -radius)
    left, right, radius = left * (1 / horizon), right * (1 / horizon), radius / horizon
    run = right - left
    share = dot(velocity - left, run) / dot(run, run) if run else 0.5
    along_left, along_right = dot(velocity - left, left_leg), dot(velocity - right, right_leg)
    is_by_left = along_left < 0 and (share < 0 or (not run and along_right < 0))
    if is_by_left or (share > 1 and along_right < 0):
        end = left if is_by_left else right
        outward = _unit(velocity - end, inward)
        return end + outward * radius, -1j * outward
    front = -_unit(run, 1 + 0j)
    to_front = abs(cross(front, velocity - left)) if run and 0 <= share <= 1 else math.inf
    to_left = abs(cross(left_leg, velocity - left)) if along_left >= 0 else math.inf
    to_right = abs(cross(right_leg, velocity - right)) if along_right >= 0 else math.inf
    if to_front <= min(to_left, to_right):
        return left + 1j * front * radius, front
    end, leg = (left, left_leg) if to_left <= to_right else (right, -right_leg)
    return end + 1j * leg * radius, leg


@subkernel
def is_shielded(limits: Table, first: complex, second: complex, radius: float, horizon: float) -> bool:
    """Whether the limit of a nearer wall already keeps the agent from this one."""
    for limit in limits:
        least = min(
            cross(first * (1 / horizon) - limit.point, limit.direction),
            cross(second * (1 / horizon) - limit.point, limit.direction),
        )
        if least - radius / horizon >= -_EPSILON:
            return True
    return False


@inlined
def _excess(limit: Row, velocity: complex) -> float:
    return cross(limit.direction, limit.point - velocity)


@subkernel
def best_velocity(limits: Table, hard: int, wanted: complex, speed: float, relaxed: Table) -> complex:
    """If none is within every limit, that which keeps the first `hard` and breaks the rest least."""
    velocity, failed = _solve(limits, wanted, speed)
    worst = 0.0
    for index in range(failed, len(limits)):
        limit = limits[index]
        if _excess(limit, velocity) > worst:
            count = _balance(limits, hard, index, relaxed)
            better, stop = _solve(relaxed[:count], 1j * limit.direction * _FAR, speed)
            velocity = better if stop == count else velocity
            worst = _excess(limit, velocity)
    return velocity


@inlined
def _balance(limits: Table, hard: int, index: int, relaxed: Table) -> int:
    """List the hard limits, and for each earlier soft one where it is broken less than that at `index`."""
    limit, count = limits[index], i64(hard)
    for earlier in range(hard):
        relaxed[earlier] = limits[earlier]
    for other in limits[hard:index]:
        skew = cross(limit.direction, other.direction)
        if abs(skew) > _EPSILON:
            reach = cross(other.direction, limit.point - other.point) / skew
            relaxed[count].point = limit.point + limit.direction * reach
        elif dot(limit.direction, other.direction) < 0:
            relaxed[count].point = (limit.point + other.point) * 0.5
        else:
            continue
        relaxed[count].direction = _unit(other.direction - limit.direction, other.direction)
        count += 1
    return count


@subkernel
def _solve(limits: Table, wanted: complex, speed: float) -> tuple[complex, int]:
    """The nearest velocity within as many limits as can be kept, in order, and how many that is."""
    velocity = _unit(wanted, 0j) * speed if dot(wanted, wanted) > speed * speed else wanted
    for index, limit in enumerate(limits):
        if _excess(limit, velocity) > 0:
            low, high = _free_span(limits[:index], limit, speed)
            if not low <= high:
                return velocity, index
            along = min(max(dot(limit.direction, wanted - limit.point), low), high)
            velocity = limit.point + limit.direction * along
    return velocity, len(limits)


@inlined
def _free_span(others: Table, limit: Row, speed: float) -> tuple[float, float]:
    """The part of a limit's line that the top speed and the other limits allow."""
    middle = -dot(limit.point, limit.direction)
    squared = middle * middle + speed * speed - dot(limit.point, limit.point)
    if squared < 0:
        return 1.0, 0.0
    low, high = middle - math.sqrt(squared), middle + math.sqrt(squared)
    for other in others:
        skew, room = (
            cross(limit.direction, other.direction),
            cross(other.direction, limit.point - other.point),
        )
        if skew > _EPSILON:
            high = min(high, room / skew)
        elif skew < -_EPSILON:
            low = max(low, room / skew)
        elif room < 0:
            return 1.0, 0.0
    return low, high
