"""Finding where floor ran through a passage until erosion closed it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.nav.bake.buffers import NO_CELL, CellStatus
from engine.nav.bake.clusters import clusters
from engine.nav.bake.heightfield_view import HeightfieldView
from engine.nav.bake.lattice import MAX_COLUMNS
from engine.nav.bake.tile_builder import SortedLevel, map_windows
from engine.progress import Progress

_LONGEST_PASSAGE = 64  # cells from either end
_HEAD_ON = -0.5  # the cosine of the least angle between the ways to the two floors
_WALLS_FILL = 2 * math.sqrt(2)  # cells; a door any wider has free columns from end to end, at any angle
_MOST_SPLITS = 4


class NarrowPassage(NamedTuple):
    middle: Array
    width: float
    """Metres of free cells along x or z, whichever is less."""
    ends: Array
    """A point of what floor is left on each side."""


def find_passages(
    level: SortedLevel, near: Array | None = None, progress: Progress | None = None
) -> list[NarrowPassage]:
    """In the whole level, or in the tiles that hold some points."""
    lattice, marks = level.lattice, np.full(level.lattice.tiles[::-1], near is None)
    if near is not None:
        tiles = lattice.to_cells(near)[:, ::2] // lattice.settings.tile_size
        x, z = tiles.clip(0, np.array(lattice.tiles) - 1).astype(int).T
        marks[z, x] = True
    windows = list(lattice.windows(marks))
    found = map_windows(level, windows, lambda *job: passages_in(HeightfieldView.with_margin(*job)), progress)
    return [passage for passages in found for passage in passages]


def find_filled_doors(
    level: SortedLevel, near: Array | None = None, progress: Progress | None = None
) -> list[NarrowPassage]:
    """Walls can fill every column of a door that the agent fits. On finer cells, a wider agent finds it."""
    settings, (wide, deep) = level.lattice.settings, level.lattice.columns
    filled = _WALLS_FILL * settings.cell_size
    wanted = math.ceil(filled / max(2 * settings.radius, filled / _MOST_SPLITS))
    splits = min(wanted, math.isqrt(MAX_COLUMNS // (wide * deep)))
    if splits < 2:
        return []
    finer = replace(settings, cell_size=settings.cell_size / splits, radius=filled / 2)
    lattice = replace(level.lattice, settings=finer, columns=(wide * splits, deep * splits))
    return find_passages(SortedLevel.of(level.triangles, lattice, level.file), near, progress)


def passages_in(heightfield: HeightfieldView) -> list[NarrowPassage]:
    cell_size = heightfield.lattice.settings.cell_size
    eroded = np.flatnonzero(heightfield.is_own & (heightfield.cells["status"] == CellStatus.ERODED))
    meetings = np.concatenate([_head_on(heightfield, eroded), _corner_to_corner(heightfield, eroded)])
    passages = []
    for front in clusters(heightfield.tops(meetings[:, 0]), 1.5 * cell_size):
        cells, ends = meetings[front, 0], _farthest_pair(heightfield.tops(np.unique(meetings[front, 1:])))
        cell = cells[np.linalg.norm(heightfield.tops(cells) - ends.mean(axis=0), axis=1).argmin()]
        passages.append(
            NarrowPassage(heightfield.tops(cell), len(heightfield.narrowest(cell)) * cell_size, ends)
        )
    return passages


def _head_on(heightfield: HeightfieldView, eroded: Array) -> Array:
    """Grow the floor back, and see where it meets itself. Each row is a cell there and the two floors."""
    sources, places = _nearest_floor(heightfield), heightfield.places[:, ::2]
    ours, theirs = np.repeat(eroded, 4), heightfield.cells["beside"][eroded].ravel()
    meets = (sources[ours] != NO_CELL) & (sources[theirs] != NO_CELL) & (sources[theirs] != sources[ours])
    ours, theirs = ours[meets], theirs[meets]
    meeting = (places[ours] + places[theirs]) / 2
    back, on = places[sources[ours]] - meeting, places[sources[theirs]] - meeting
    is_head_on = np.vecdot(back, on) < _HEAD_ON * np.hypot(*back.T) * np.hypot(*on.T)
    return np.column_stack([ours, sources[ours], sources[theirs]])[is_head_on]


def _corner_to_corner(heightfield: HeightfieldView, eroded: Array) -> Array:
    """The same for two floor cells that touch only on a diagonal, which does not join them."""
    beside, is_floor = heightfield.cells["beside"], heightfield.cells["status"] == CellStatus.FLOOR
    around = beside[eroded]
    rows, sides = np.nonzero(is_floor[around] & is_floor[np.roll(around, -1, axis=1)])
    first, second = around[rows, sides], around[rows, (sides + 1) % 4]
    return np.column_stack([eroded[rows], first, second])[~is_floor[beside[first, (sides + 1) % 4]]]


def _nearest_floor(heightfield: HeightfieldView) -> Array:
    """For each floor or eroded cell, a floor cell that is the fewest steps away."""
    statuses, beside = heightfield.cells["status"], heightfield.cells["beside"]
    sources = np.where(statuses == CellStatus.FLOOR, np.arange(len(statuses)), NO_CELL)
    waiting = np.flatnonzero(statuses == CellStatus.ERODED)
    for _ in range(_LONGEST_PASSAGE):
        offers = sources[waiting] = sources[beside[waiting]].max(axis=1, initial=NO_CELL)
        if not offers.any():
            break
        waiting = waiting[offers == NO_CELL]
    return sources


def merge_passages(passages: list[NarrowPassage], spacing: float) -> list[NarrowPassage]:
    """One for each passage, which may hold several with specks of floor between them."""
    merged = []
    for group in clusters(np.array([passage.middle for passage in passages]).reshape(-1, 3), spacing):
        ends = _farthest_pair(np.concatenate([passages[index].ends for index in group]))
        middlemost = min(group, key=lambda index: math.dist(passages[index].middle, ends.mean(axis=0)))
        merged.append(passages[middlemost]._replace(ends=ends))
    return merged


def _farthest_pair(points: Array) -> Array:
    """Or nearly so."""
    first = points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmax()]
    return np.array([first, points[np.linalg.norm(points - first, axis=1).argmax()]])
