"""How areas and links look, and what they are called."""

from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Array
from engine.nav.markup import Link, LinkKind, Markup
from engine.view import figures
from engine.view.colours import Role
from engine.view.geometry import X, Y, unit

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake

LINK_ROLE: Role = "green"

_AREA_ROLES: tuple[Role, ...] = ("teal", "pink", "yellow", "purple", "red", "grey")
_ARC = np.linspace(0, 1, 17)[:, None]
_RUNG_METRES, _HALF_LADDER, _MOST_RUNGS = 0.3, 0.22, 100
_END_RADIUS = 0.25


def area_role(area: int) -> Role:
    return _AREA_ROLES[(area - 1) % len(_AREA_ROLES)] if area else "navmesh"


def area_names(markup: Markup) -> dict[int, str]:
    """By rising id. The first comment beside an `area` line of an id names it."""
    comments = {
        it.id: it.entry.comment_beside for it in markup.areas[::-1] if it.entry and it.entry.comment_beside
    }
    ids = sorted({area.id for area in markup.areas})
    return {area: f"{comments[area]} ({area})" if area in comments else f"Area {area}" for area in ids}


def link_name(link: Link) -> str:
    comment = link.entry.comment_beside if link.entry else ""
    return f"{comment} ({link.id})" if comment else f"{link.kind.name.capitalize()} {link.id}"


def idle_links(bake: "Bake | None") -> dict[int, str]:
    """By id, why each link that joins nothing does not."""
    from engine.nav.bake import markup_findings

    if bake is None:
        return {}
    faults = {frozenset(each.points): each for each in markup_findings.idle_links(bake)}
    found = ((link, faults.get(frozenset((link.start, link.end)))) for link in bake.markup.links)
    return {link.id: f"{fault.message} {fault.fix}" for link, fault in found if fault}


def link_course(link: Link) -> Array:
    """The points that an agent passes: Origin's arc for a jump, and else a straight line."""
    start, end = np.array([link.start, link.end], float)
    rise = 0.5 + 0.25 * np.hypot(*(end - start)[::2]) if link.kind is LinkKind.JUMP else 0
    return start + (end - start) * _ARC + 4 * rise * _ARC * (1 - _ARC) * Y


def link_figure(link: Link) -> Array:
    """Segments that tell its kind. It leaves from the ends with a ring, and one way has a barb."""
    course = link_course(link)
    start, end = course[[0, -1]]
    across = np.cross(end - start, Y)
    side = (unit(across) if across.any() else X) * _HALF_LADDER
    match link.kind:
        case LinkKind.LADDER:
            count = min(int(np.linalg.norm(end - start) / _RUNG_METRES), _MOST_RUNGS)
            rungs = np.linspace(start, end, count + 2)[:, None] + np.array([side, -side])
            body = np.concatenate([rungs, rungs[[0, -1]].swapaxes(0, 1)])
        case LinkKind.DOOR:
            frame = course[len(course) // 2] + np.array(
                [2 * side, 2 * side + 2 * Y, 2 * Y - 2 * side, -2 * side]
            )
            body = np.concatenate([figures.polyline(course), figures.polyline(frame)])
        case LinkKind.TELEPORT:
            pads = figures.rings([start, end], 2 * _END_RADIUS)
            body = np.concatenate([figures.polyline(course)[::2], pads])
        case _:
            body = figures.polyline(course)
    rings = figures.rings([start, end] if link.bidirectional else [start], _END_RADIUS)
    barb = [] if link.bidirectional else [figures.arrows(end + unit(course[-2] - end), end)[1:]]
    return np.concatenate([body, rings, *barb])
