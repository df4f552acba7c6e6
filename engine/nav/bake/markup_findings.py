"""Links that join nothing and areas that mark nothing. Origin keeps both without a word."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.arrays import Vec3
from engine.nav.bake.baker import Bake
from engine.nav.bake.reasons import metres
from engine.nav.mesh.linking import LINK_REACH
from engine.nav.mesh.tables import NO_POLYGON
from engine.ogt.document import Entry


class IdleLine(NamedTuple):
    message: str
    fix: str
    points: tuple[Vec3, ...]
    entry: Entry | None


def idle_links(bake: Bake) -> Iterator[IdleLine]:
    rows = bake.mesh.links[::2][["source", "target"]].tolist()
    for link, (source, target) in zip(bake.markup.links, rows, strict=True):
        lead, points = f"Link {link.id} is never used:", (link.start, link.end)
        if NO_POLYGON in (source, target):
            end, points = ("start", points) if source == NO_POLYGON else ("end", points[::-1])
            message = f"{lead} no floor is within {metres(LINK_REACH)} of its `{end}`."
            yield IdleLine(message, "Move that end onto the mesh.", points, link.entry)
        elif source == target:
            fix = "Move an end, or put a small `area` under one to part the polygon."
            yield IdleLine(f"{lead} both of its ends are on one polygon.", fix, points, link.entry)


def idle_areas(bake: Bake) -> Iterator[IdleLine]:
    polygons = bake.mesh.polygons
    marked = {area: polygons[polygons["area"] == area] for area in {area.id for area in bake.markup.areas}}
    slack = (0, bake.settings.climb + bake.settings.cell_height, 0)
    for area in bake.markup.areas:
        (low, high), own = area.shape.bounds, marked[area.id]
        if not ((own["low"] - slack <= high) & (own["high"] + slack >= low)).all(axis=1).any():
            fix = "Move it onto the floor, or after the areas that cover it."
            yield IdleLine(f"Area {area.id} marks no floor.", fix, (low, high), area.entry)
