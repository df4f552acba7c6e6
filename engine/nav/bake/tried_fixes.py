"""The settings that a "why" names, baked and asked again before they are offered.

Its numbers only lift the rule that it names, and another may then take the same floor.
"""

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


def fix_for_point(
    baked: Bake, cause: Cause, point: Vec3, obstacles: Mapping[Any, Shape], progress: Progress | None = None
) -> TriedFix:
    def hindrance(trial: Bake) -> Cause | None:
        why = why_not(trial, point, obstacles)
        return None if why.walkable else why.cause

    return _tried(baked, cause, hindrance, "makes this floor", progress)


def fix_for_path(
    query: MeshQuery,
    cause: Cause,
    ends: tuple[Vec3, Vec3],
    area_filter: AreaFilter = NO_FILTER,
    progress: Progress | None = None,
) -> TriedFix:
    def hindrance(trial: Bake) -> Cause | None:
        again = MeshQuery(trial)
        again.set_obstacles(query.obstacles)
        if (path := again.find_path(*ends, area_filter)) and path.complete:
            return None
        return gap.cause if (gap := find_gap(again, *ends)) else _UNKNOWN

    return _tried(query.bake, cause, hindrance, "lets the path through", progress)


def _tried(
    baked: Bake,
    first: Cause,
    hindrance: Callable[[Bake], Cause | None],
    effect: str,
    progress: Progress | None,
) -> TriedFix:
    """Each bake takes up the settings that the last one's cause named."""
    cause, settings = first, dict[str, float]()
    bounds = baked.lattice.bounds if baked.lattice.is_bounded else None
    for _ in range(_MOST_BAKES):
        if cause.settings.items() <= settings.items() or not all(map(_is_allowed, cause.settings.items())):
            break
        settings |= cause.settings
        changes: dict[str, Any] = {_ATTRIBUTES.get(key, key): value for key, value in settings.items()}
        changed = replace(baked.settings, **changes)
        try:
            trial = bake(baked.triangles, changed, bounds, markup=baked.markup, progress=progress)
        except Refused:  # the cells would be too many
            break
        if (cause_now := hindrance(trial)) is None:
            *others, last = (f"`{key}` to {number(value)}" for key, value in settings.items())
            lines = f"{', '.join(others)} and {last}" if others else last
            or_else = first.by_hand and f"Or {first.by_hand[0].lower()}{first.by_hand[1:]}"
            return TriedFix(f"Setting {lines} {effect}. {or_else}".strip(), settings)
        cause = cause_now
    failure = f" No setting that was tried {effect}." if settings else ""
    return TriedFix((first.untried + failure).strip(), {})


def _is_allowed(setting: tuple[str, float]) -> bool:
    field, value = _FIELDS[setting[0]], setting[1]
    return (field.low or 0) <= value <= (field.high or value)
