"""The settings that a "why" names, baked and asked again before they are offered.

Its numbers only lift the rule that it names, and another may then take the same floor.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from engine.arrays import Vec3
from engine.nav.bake.baker import Bake, bake
from engine.nav.bake.gaps import find_gap
from engine.nav.bake.reasons import Cause, Reason, number
from engine.nav.bake.why import why_not
from engine.nav.markup import NO_FILTER, AreaFilter
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import AGENT, CELLS
from engine.nav.shapes import Shape
from engine.ogt.problems import Refused
from engine.progress import Progress

_MOST_BAKES = 4
_FIELDS = AGENT.by_name | CELLS.by_name
_ATTRIBUTES = {"cellSize": "cell_size", "maxError": "max_error"}
_UNKNOWN = Cause(Reason.NONE, "", "")


class TriedFix(NamedTuple):
    text: str
    settings: Mapping[str, float]
    """By their keys in the file. Empty unless they worked."""


class Trial(NamedTuple):
    """A cause, and how to tell whether another bake is rid of it."""

    cause: Cause
    hindrance: Callable[[Bake], Cause | None]
    effect: str

    def run(self, baked: Bake, progress: Progress | None = None) -> TriedFix:
        """Each bake takes up the settings that the last one's cause named."""
        cause, settings = self.cause, dict[str, float]()
        bounds = baked.lattice.bounds if baked.lattice.is_bounded else None
        for _ in range(_MOST_BAKES):
            if cause.settings.items() <= settings.items() or not all(
                map(_is_allowed, cause.settings.items())
            ):
                break
            settings |= cause.settings
            changes: dict[str, Any] = {_ATTRIBUTES.get(key, key): value for key, value in settings.items()}
            changed = replace(baked.settings, **changes)
            try:
                other = bake(baked.triangles, changed, bounds, markup=baked.markup, progress=progress)
            except Refused:  # the cells would be too many
                break
            if (cause_now := self.hindrance(other)) is None:
                return TriedFix(self._advice(settings), settings)
            cause = cause_now
        failure = f" No setting that was tried {self.effect}." if settings else ""
        return TriedFix((self.cause.untried + failure).strip(), {})

    def _advice(self, settings: Mapping[str, float]) -> str:
        *others, last = (f"`{key}` to {number(value)}" for key, value in settings.items())
        lines, by_hand = f"{', '.join(others)} and {last}" if others else last, self.cause.by_hand
        or_else = by_hand and f"Or {by_hand[0].lower()}{by_hand[1:]}"
        return f"Setting {lines} {self.effect}. {or_else}".strip()


def trial_of_point(cause: Cause, point: Vec3, obstacles: Mapping[Any, Shape]) -> Trial:
    def hindrance(other: Bake) -> Cause | None:
        why = why_not(other, point, obstacles)
        return None if why.walkable else why.cause

    return Trial(cause, hindrance, "makes this floor")


def trial_of_path(
    cause: Cause,
    ends: tuple[Vec3, Vec3],
    obstacles: Mapping[Any, Shape],
    area_filter: AreaFilter = NO_FILTER,
    longest: float = math.inf,
) -> Trial:
    def hindrance(other: Bake) -> Cause | None:
        query = MeshQuery(other)
        query.set_obstacles(obstacles)
        if (path := query.find_path(*ends, area_filter)) and path.complete and path.length < longest:
            return None
        return gap.cause if (gap := find_gap(query, *ends)) else _UNKNOWN

    return Trial(cause, hindrance, "lets the path through")


def _is_allowed(setting: tuple[str, float]) -> bool:
    field, value = _FIELDS[setting[0]], setting[1]
    return (field.low or 0) <= value <= (field.high or value)
