"""Why a path does not arrive: where two islands come closest, and what parts them."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from engine.arrays import Array, Vec3
from engine.nav.bake import reasons
from engine.nav.bake.buffers import NO_CELL, CellStatus
from engine.nav.bake.narrow_passages import NarrowPassage, find_filled_doors, find_passages, merge_passages
from engine.nav.bake.reasons import Cause, Reason, metres
from engine.nav.bake.stamps import obstacle_stamp
from engine.nav.bake.why import Inquiry, blocked_by, find_doorway
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import EAST, NORTH, SOUTH, STEP_X, STEP_Z, WALL, WEST, NavMesh

_MAX_SHORE_POINTS = 200_000


class Gap(NamedTuple):
    near: Vec3
    """On the start's island."""
    far: Vec3
    distance: float
    reason: Reason
    message: str
    fix: str
    cause: Cause


def find_gap(
    query: MeshQuery, start: Vec3, end: Vec3, passages: list[NarrowPassage] | None = None
) -> Gap | None:
    """None if a path joins the two points, or either is too far from the mesh.

    `passages` are the whole level's, if the caller has them already.
    """
    first, last = query.snap(start), query.snap(end)
    if not (first and last):
        return None
    ours, theirs = query.mesh.polygons["island"][[first.polygon, last.polygon]]
    if ours == theirs or ((path := query.find_path(start, end)) and path.complete):
        return None
    pairs = _closest_pairs(_shore(query.mesh, ours), _shore(query.mesh, theirs))
    if found := _obstacle_between(query, start, end) or _door_between(query, pairs, {ours, theirs}):
        cause, where = found
        near, far = pairs[(_lengths(pairs) + np.linalg.norm(pairs.mean(axis=1) - where, axis=1)).argmin()]
    else:
        near, far = _closest_of(pairs, np.add(first.point, last.point) / 2)
        cause = _first_hindrance(query, *sorted((near, far), key=lambda point: point[1]))
        # A wall is no answer where there was a way round it, until erosion closed that.
        if not cause.settings and (closed := _closed_way(query, ours, theirs, passages)):
            cause, (near, far) = _about_passage(query, closed)[0], closed.ends
    ends = tuple(near.tolist()), tuple(far.tolist())
    return Gap(*ends, math.dist(near, far), cause.reason, cause.message, cause.fix, cause)


def _shore(mesh: NavMesh, island: int) -> Array:
    """Points about a cell apart along the walls of an island."""
    starts, ends, _ = surface.edges_of(mesh, np.flatnonzero(mesh.polygons["island"] == island))
    is_wall = mesh.corners["across"][starts] == WALL
    return _along(mesh.points[starts[is_wall]], mesh.points[ends[is_wall]], float(mesh.cell[0]))


def _along(starts: Array, ends: Array, spacing: float) -> Array:
    lengths = np.linalg.norm(ends - starts, axis=1)
    counts = np.ceil(lengths / max(spacing, lengths.sum() / _MAX_SHORE_POINTS) - 1e-3).astype(int).clip(1)
    shares = surface.spread(np.zeros_like(counts), counts) / np.repeat(counts, counts)
    return np.repeat(starts, counts, axis=0) + np.repeat(ends - starts, counts, axis=0) * shares[:, None]


def _closest_pairs(ours: Array, theirs: Array) -> Array:
    """Each point of the shorter shore with the nearest of the other, as (pair, ours or theirs, axis)."""
    if len(ours) > len(theirs):
        return _closest_pairs(theirs, ours)[:, ::-1]
    return np.stack([ours, theirs[scipy.spatial.KDTree(theirs).query(ours)[1]]], axis=1)


def _lengths(pairs: Array) -> Array:
    return np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1)


def _about_closest(pairs: Array, slack: float) -> Array:
    lengths = _lengths(pairs)
    return pairs[lengths <= lengths.min() + slack]


def _closest_of(pairs: Array, towards: Array) -> Array:
    """Of pairs that are equally close, as along a wall, the one nearest to `towards`."""
    tied = _about_closest(pairs, 1e-3)
    return tied[np.linalg.norm(tied.mean(axis=1) - towards, axis=1).argmin()]


def _obstacle_between(query: MeshQuery, start: Vec3, end: Vec3) -> tuple[Cause, Array] | None:
    """The obstacle nearest the route that there would be with none, and where it meets that route."""
    route = MeshQuery(query.bake).find_path(start, end) if query.obstacles else None
    if not (route and route.complete):
        return None
    lattice = query.bake.lattice
    points = _along(route.points[:-1], route.points[1:], lattice.settings.cell_size)
    cells, misses = lattice.to_cells(points), {}
    for name, shape in query.obstacles.items():
        low, high = np.array(obstacle_stamp(lattice, shape).cells)
        misses[name] = np.linalg.norm(cells - cells.clip(low, high + 1), axis=1)
    name = min(misses, key=lambda name: misses[name].min())
    return blocked_by(query.bake, name), points[misses[name] <= misses[name].min()].mean(axis=0)


def _door_between(query: MeshQuery, pairs: Array, islands: set[int]) -> tuple[Cause, Array] | None:
    """The widest passage that would join two islands about where they come closest, and its middle."""
    bake = query.bake
    spacing = bake.lattice.border * bake.settings.cell_size
    close = _about_closest(pairs, spacing)
    near = np.concatenate([close[:, 0], close[:, 1], close.mean(axis=1)])
    passages = find_passages(bake.level, near) + find_filled_doors(bake.level, near)
    joining = [
        passage for passage in merge_passages(passages, spacing) if islands_at(query, passage.ends) == islands
    ]
    if not joining:
        return None
    return _about_passage(query, max(joining, key=lambda passage: passage.width))


def _closed_way(
    query: MeshQuery, ours: int, theirs: int, passages: list[NarrowPassage] | None
) -> NarrowPassage | None:
    """The narrowest passage of the widest way between two islands, which may lead over others.

    Its first end is towards `ours`.
    """
    bake = query.bake
    if passages is None:
        passages = find_passages(bake.level) + find_filled_doors(bake.level)
    merged = merge_passages(passages, bake.lattice.border * bake.settings.cell_size)
    groups = np.arange(query.mesh.polygons["island"].max() + 1)
    for passage in sorted(merged, key=lambda passage: -passage.width):
        sides = [groups[island] for end in passage.ends for island in islands_at(query, end[None])]
        if set(sides) == {groups[ours], groups[theirs]}:
            return passage if sides[0] == groups[ours] else passage._replace(ends=passage.ends[::-1])
        if sides[1:]:
            groups[groups == sides[1]] = sides[0]
    return None


def _about_passage(query: MeshQuery, passage: NarrowPassage) -> tuple[Cause, Array]:
    bake, floor = query.bake, passage.middle
    inquiry = Inquiry(bake, tuple(floor), query.obstacles)
    doorway = find_doorway(inquiry.gauge, bake.settings, floor)
    return inquiry.narrow(floor, doorway), doorway.middle(floor[1]) if doorway else floor


def islands_at(query: MeshQuery, points: Array) -> set[int]:
    spots = filter(None, map(query.snap, points))
    return {int(query.mesh.polygons["island"][spot.polygon]) for spot in spots}


def _first_hindrance(query: MeshQuery, low: Array, high: Array) -> Cause:
    """Walk the cells from the lower shore towards the higher until something is in the way."""
    inquiry = Inquiry(query.bake, tuple(low), query.obstacles)
    heightfield, settings = inquiry.heightfield, inquiry.settings
    goal = heightfield.lattice.to_cells(high)
    cell, eroded = _shore_cell(inquiry, low), []
    heading = goal - heightfield.lattice.to_cells(low)
    walked = np.zeros(3)
    while np.abs(walked).sum() < np.abs(heading[::2]).sum() and cell != NO_CELL:
        is_along_x = (abs(walked[0]) + 0.5) * abs(heading[2]) < (abs(walked[2]) + 0.5) * abs(heading[0])
        side = (EAST if heading[0] > 0 else WEST) if is_along_x else (SOUTH if heading[2] > 0 else NORTH)
        x, _, z = heightfield.places[cell]
        column = heightfield.column(x + STEP_X[side], z + STEP_Z[side])
        if column is None:
            break
        onward = int(heightfield.cells["beside"][cell, side])
        if onward == NO_CELL:
            return _barrier(inquiry, cell, column, goal[1], math.dist(low[::2], high[::2]))
        if heightfield.status(onward) not in (CellStatus.FLOOR, CellStatus.ERODED, CellStatus.LEDGE):
            return inquiry.explain(onward)
        eroded += [onward] if heightfield.status(onward) is not CellStatus.FLOOR else []
        cell, walked = onward, walked + np.array([STEP_X[side], 0, STEP_Z[side]])
    if eroded and high[1] - low[1] < settings.height:
        return inquiry.explain(min(eroded, key=lambda cell: len(heightfield.narrowest(cell))))
    if high[1] - low[1] <= settings.climb:
        return reasons.too_narrow(settings, 2 * settings.radius_cells + 1, None)
    message = (
        f"One floor is {metres(high[1] - low[1])} above the other, and nothing leads from one to the other."
    )
    return Cause(Reason.LEDGE, message, "Add stairs or a ramp.")


def _shore_cell(inquiry: Inquiry, point: Array) -> int:
    """The floor cell nearest to a point of an outline, which may stray from the cells."""
    cells = np.flatnonzero(inquiry.heightfield.cells["status"] == CellStatus.FLOOR)
    distances = np.linalg.norm(inquiry.heightfield.tops(cells) - point, axis=1)
    return int(cells[distances.argmin()]) if len(cells) else NO_CELL


def _barrier(inquiry: Inquiry, cell: int, column: range, goal_level: float, distance: float) -> Cause:
    """What keeps an agent from stepping off a cell into the next column."""
    settings, cells = inquiry.settings, inquiry.heightfield.cells
    level = cells["level"][cell]
    other = inquiry.first_below(column, level + settings.height_cells)
    if other == NO_CELL:
        message = f"There is no floor between them; the two meshes are {metres(distance)} apart."
        return Cause(Reason.NO_GEOMETRY, message, "Close the gap, or bridge it with a `box`.")
    rise, opening = cells["level"][other] - level, cells["bottom"][other] - level
    if opening > settings.climb_cells and other > column.start:
        return reasons.low_headroom(settings, opening * settings.cell_height)
    if abs(rise) <= settings.climb_cells:
        shared = min(cells["ceiling"][[cell, other]]) - max(cells["level"][[cell, other]])
        return reasons.low_headroom(settings, shared * settings.cell_height)
    if cells["level"][other] > goal_level + settings.climb_cells:
        message = f"A wall {metres(rise * settings.cell_height)} high stands between them."
        width = metres((2 * settings.radius_cells + 2) * settings.cell_size)
        return Cause(Reason.SLOPE, message, f"Open a door in it, at least {width} wide.")
    if rise < 0:
        return reasons.high_step(settings, -rise * settings.cell_height, "drop")
    # A step's riser fills a column of its own, which can be a level lower than the floor on top.
    rise += round(goal_level - cells["level"][other]) == 1
    return reasons.high_step(settings, rise * settings.cell_height, "step")
