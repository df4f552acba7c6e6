"""Finding passages that were floor from end to end until erosion closed them."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.nav.bake.clusters import clusters
from engine.nav.bake.survey import Survey
from engine.nav.bake.workspace import NO_CELL, Fate

_LONGEST_PASSAGE = 64  # cells from either end
_HEAD_ON = -0.5  # the cosine of the least angle between the ways to the two floors


class Pinch(NamedTuple):
    cell: int
    """The one farthest from the passage's sides."""
    middle: Array
    width: int
    """In cells along x or z, whichever is less."""
    ends: Array
    """A point of what floor is left on each side."""


def find_pinches(survey: Survey, wanted: Array | None = None) -> list[Pinch]:
    """Grow the floor back over the eroded cells, and see where it meets itself head on."""
    sources, places = _nearest_floor(survey), survey.places[:, ::2]
    regrown = (survey.cells["fate"] == Fate.ERODED) & (sources != NO_CELL)
    cells = np.flatnonzero(regrown if wanted is None else regrown & wanted)
    ours, theirs = np.repeat(cells, 4), survey.cells["beside"][cells].ravel()
    meets = (sources[theirs] != NO_CELL) & (sources[theirs] != sources[ours])
    ours, theirs = ours[meets], theirs[meets]
    meeting = (places[ours] + places[theirs]) / 2
    back, on = places[sources[ours]] - meeting, places[sources[theirs]] - meeting
    is_head_on = np.vecdot(back, on) < _HEAD_ON * np.hypot(*back.T) * np.hypot(*on.T)
    ours, theirs = ours[is_head_on], theirs[is_head_on]
    pinches = []
    for front in clusters(survey.tops(ours), 1.5 * survey.lattice.settings.cell_size):
        best = front[survey.cells["clearance"][ours[front]].argmax()]
        cell, ends = int(ours[best]), sources[[ours[best], theirs[best]]]
        pinches.append(Pinch(cell, survey.tops(cell), len(survey.narrowest(cell)), survey.tops(ends)))
    return pinches


def _nearest_floor(survey: Survey) -> Array:
    """For each floor or eroded cell, a floor cell that is the fewest steps away."""
    fates, beside = survey.cells["fate"], survey.cells["beside"]
    sources = np.where(fates == Fate.FLOOR, np.arange(len(fates)), NO_CELL)
    waiting = np.flatnonzero(fates == Fate.ERODED)
    for _ in range(_LONGEST_PASSAGE):
        offers = sources[waiting] = sources[beside[waiting]].max(axis=1, initial=NO_CELL)
        if not offers.any():
            break
        waiting = waiting[offers == NO_CELL]
    return sources
