"""How zones, ranges, rays and the listener look. What stands still is kept, and so stays on the GPU."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from engine.arrays import Array, Vec3
from engine.view import figures
from engine.view.drawing import Depth, Drawing, Lines, Note, Points, Shades, Triangles
from engine.view.geometry import Pose, X, Z, as_point, rotate

_HEAD_RADIUS = 0.8
_CONE_RIBS = 8

_ghosted = partial(Lines, depth=Depth.GHOSTED, cut=False)
_on_top = partial(Lines, width=2, depth=Depth.ON_TOP, cut=False)


@lru_cache(maxsize=1024)
def zone(pose: Pose, radius: float, fade: float, weight: float) -> Sequence[Drawing]:
    """A sphere if it has a radius, else a box. The dashed outline is where its fade ends."""

    def outline(margin: float) -> Array:
        grown = pose._replace(size=as_point(np.abs(pose.size) + 2 * margin))
        return figures.wire_spheres(pose.position, radius + margin) if radius else figures.box_edges(grown)

    drawn: list[Drawing] = [_ghosted(outline(0), "teal")]
    if fade:
        drawn.append(_ghosted(outline(fade), "teal", 1, dashed=True))
    if not radius:
        drawn.append(Triangles(figures.box_faces(pose), "teal", opacity=0.05 + 0.12 * weight))
    return drawn


@lru_cache(maxsize=1)
def source_range(place: Vec3, near: float, far: float, fade: float, flat: bool) -> Sequence[Drawing]:
    drawn: list[Drawing] = [
        Triangles(figures.sector(place, X, near, 360, flat), "accent", opacity=0.25, depth=Depth.GHOSTED),
        _ghosted(figures.rings([place] * 2, (near, far), flat), "accent", 2),
    ]
    if fade:
        drawn.append(_ghosted(figures.rings(place, max(far - fade, 0), flat), "accent", dashed=True))
    return drawn


@lru_cache(maxsize=256)
def cone(place: Vec3, ahead: Vec3, reach: float, inner: float, outer: float) -> Sequence[Drawing]:
    """Full volume inside the solid cone, and `outerGain` outside the dashed one."""

    def outline(angle: float) -> Array:
        middle = np.add(place, np.multiply(ahead, reach * math.cos(angle)))
        rim = figures.circles(middle, reach * math.sin(angle), ahead)
        ends = rim[:: len(rim) // _CONE_RIBS, 0]
        return np.concatenate([rim, np.stack([np.broadcast_to(place, ends.shape), ends], axis=1)])

    return _ghosted(outline(inner), "orange", 2), _ghosted(outline(max(outer, inner)), "orange", dashed=True)


def faint_ranges(places: Array, near: Array, far: Array, flat: bool) -> Sequence[Drawing]:
    return (
        _ghosted(figures.rings(places, near, flat), "accent", opacity=0.6),
        _ghosted(figures.rings(places, far, flat), "accent", dashed=True, opacity=0.4),
    )


def rays(places: Sequence[Vec3], ears: Vec3, are_blocked: Sequence[bool]) -> Sequence[Drawing]:
    segments, blocked = np.array([(place, ears) for place in places]), np.array(are_blocked)
    clear, muffled = (
        _on_top(segments[~blocked], "success"),
        _on_top(segments[blocked], "failure", dashed=True),
    )
    notes = Note("Heard clearly", "success"), Note("Behind a wall", "failure")
    return [*(lines for lines in (clear, muffled) if np.size(lines.segments)), *notes]


@lru_cache(maxsize=1)
def listener(ears: Pose, flat: bool) -> Sequence[Drawing]:
    place, (right, ahead) = ears.position, rotate(ears.quaternion, np.array([X, -Z]) * _HEAD_RADIUS)
    nose = figures.arrows(place + ahead, place + 2.5 * ahead, flat, head=0.5)
    return (
        _on_top(np.concatenate([figures.rings(place, _HEAD_RADIUS, flat), nose]), "running"),
        Points([place - right, place + right], Shades(("white", "red"), (0, 1)), 6, depth=Depth.ON_TOP),
        Note("Listener (red is its right ear)", "running"),
    )
