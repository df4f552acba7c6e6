"""Kernels that choose the ticks at which a track is compared with the level, and spare most tracks that."""

import math

from engine.arrays import Array, Table, Vec3
from engine.kernel import inlined, kernel
from engine.level.rays.queries import is_blocked
from engine.level.rays.tables import END, Rays
from engine.level.rays.tree import highest, lowest
from engine.scalars import f32, i64, u32
from engine.vectors import add, length, load, scale, sub, vec
from engine.world.records import NOBODY

_SPACING = 0.5  # metres
_STRETCH = 6  # samples to a box
_SLACK = f32(0.01)  # metres


@kernel
def sample_track(track: Table, ticks: Array) -> int:
    """List a tick for each half metre, and that at which the agent stops. Returns their count."""
    ticks[0], count, walked, due, last = 0, 1, f32(0), _SPACING, 0
    for tick in range(1, len(track)):
        x, _, z = sub(load(track[u32(tick)].position), load(track[u32(tick - 1)].position))
        before, walked = walked, walked + math.sqrt(x * x + z * z)
        last = tick if walked > before else last
        if walked >= due:
            ticks[count], count, due = tick, count + 1, (walked // _SPACING + 1) * _SPACING
    if last > ticks[count - 1]:
        ticks[count], count = last, count + 1
    return count


@kernel
def is_in_the_open(rays: Rays, track: Table, ticks: Array, waist: float, low: float, high: float) -> bool:
    """Whether no triangle is from `low` to `high` above a sample, or between two at the `waist`."""
    below, above = vec(-_SLACK, min(low, waist) - _SLACK, -_SLACK), vec(_SLACK, high + _SLACK, _SLACK)
    for first in range(0, len(ticks), _STRETCH):
        stretch = ticks[first : first + _STRETCH + 1]
        least = most = load(track[stretch[0]].position)
        for tick in stretch:
            least, most = lowest(least, load(track[tick].position)), highest(most, load(track[tick].position))
        if not _has_leaf_in(rays.scenery.nodes, add(least, below), add(most, above)):
            continue
        for at in range(len(stretch)):
            feet, onward = (
                load(track[stretch[at]].position),
                load(track[stretch[min(at + 1, len(stretch) - 1)]].position),
            )
            if _is_crossed(
                rays, add(feet, vec(0, low - _SLACK, 0)), vec(0, high - low + _SLACK, 0)
            ) or _is_crossed(rays, add(feet, vec(0, waist, 0)), sub(onward, feet)):
                return False
    return True


@inlined
def _is_crossed(rays: Rays, start: Vec3, step: Vec3) -> bool:
    size, nobody = length(step), i64(NOBODY)
    return size > 0 and is_blocked(rays, start, scale(step, 1 / size), size + _SLACK, i64(0), nobody, nobody)


@inlined
def _has_leaf_in(nodes: Table, low: Vec3, high: Vec3) -> bool:
    index = 0 if len(nodes) else END
    while index != END:
        node = nodes[u32(index)]
        x, y, z = sub(lowest(high, load(node.high)), highest(low, load(node.low)))
        overlaps = (x >= 0) & (y >= 0) & (z >= 0)
        if overlaps and node.count:
            return True
        index = node.first if overlaps else node.skip
    return False
