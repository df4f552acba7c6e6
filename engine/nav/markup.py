"""What a designer adds to a navmesh beyond its geometry: areas, links, and what each area costs an agent."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from engine.arrays import Vec3
from engine.nav.shapes import Shape
from engine.ogt.document import Entry

AREA_IDS = 64
"""0 is unmarked floor."""
LEAST_AREA_COST = 0.01


class LinkKind(IntEnum):
    JUMP = 0
    LADDER = 1
    DOOR = 2
    TELEPORT = 3


@dataclass(frozen=True)
class Area:
    id: int
    shape: Shape
    entry: Entry | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Link:
    """A way between two polygons that is not walked."""

    id: int
    start: Vec3
    end: Vec3
    kind: LinkKind = LinkKind.JUMP
    bidirectional: bool = True
    cost: float = 0.0
    """0 is its length."""
    duration: float = 0.0
    """0 leaves it to the kind and the agent's speed."""
    open: bool = True
    by_game: bool = False
    """The game moves the agent, and says when it is across."""
    entry: Entry | None = field(default=None, compare=False)


class Markup(NamedTuple):
    areas: tuple[Area, ...] = ()
    """Later ones win."""
    links: tuple[Link, ...] = ()


NO_MARKUP = Markup()


class AreaFilter(NamedTuple):
    costs: tuple[float, ...] = ()
    """By area id; 1 past the end."""
    excluded: tuple[int, ...] = ()


NO_FILTER = AreaFilter()
