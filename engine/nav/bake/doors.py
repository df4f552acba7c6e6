"""Finding passages that were floor from end to end until erosion closed them."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.nav.bake.survey import Survey
from engine.nav.bake.workspace import NO_CELL, Fate
from engine.nav.mesh.tables import EAST, SOUTH

_LONGEST_PASSAGE = 64  # cells from either end


class Pinch(NamedTuple):
    cell: int
    middle: Array
    """Of the floor's narrowest line, in metres."""
    width: int
    ends: Array
    """A point of what floor is left on each side."""


def find_pinches(survey: Survey, wanted: Array | None = None) -> list[Pinch]:
    """Grow the floor back over the eroded cells, and see where it meets itself head on."""
    beside, places = survey.cells["beside"], survey.places[:, ::2]
    sources = _nearest_floor(survey)
    regrown = (survey.cells["fate"] == Fate.ERODED) & (sources != NO_CELL)
    cells = np.flatnonzero(regrown if wanted is None else regrown & wanted)
    ours, theirs = np.repeat(cells, 4), beside[cells].ravel()
    meets = sources[theirs] != NO_CELL
    ours, theirs = ours[meets], theirs[meets]
    meeting = places[ours] + places[theirs]
    is_head_on = np.vecdot(2 * places[sources[ours]] - meeting, 2 * places[sources[theirs]] - meeting) < 0
    steps = np.abs(places[sources[ours]] - places[sources[theirs]]).max(axis=1)
    is_counted = ~regrown[theirs] | (beside[ours][:, [EAST, SOUTH]] == theirs[:, None]).any(axis=1)
    chosen = is_head_on & (steps > 1) & is_counted
    pinches, taken = [], set[int]()
    for cell, other in sorted(
        zip(ours[chosen].tolist(), theirs[chosen].tolist(), strict=True),
        key=lambda pair: -survey.cells["clearance"][pair[0]],
    ):
        if cell not in taken and _is_all_eroded(survey, across := survey.narrowest(cell)):
            taken.update(across)
            middle = survey.tops(np.array(across)).mean(axis=0)
            pinches.append(Pinch(cell, middle, len(across), survey.tops(sources[[cell, other]])))
    return pinches


def _is_all_eroded(survey: Survey, across: list[int]) -> bool:
    """Round the corner of a pillar floor also meets itself, but there some is left on the line across."""
    return bool((survey.cells["fate"][across] == Fate.ERODED).all())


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
