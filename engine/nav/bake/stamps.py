"""Areas and obstacles in the lattice's terms, as the bake stamps them onto floor cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Table
from engine.nav.bake.lattice import Lattice
from engine.nav.markup import Area
from engine.nav.shapes import Bounds, Box, Cylinder, Prism, Shape
from engine.tables import Tables
from engine.world.records import record

EVERY_CELL, BOX, CYLINDER, PRISM = range(4)
BLOCKED = -1

_LEVEL_SLACK = 1e-3  # a floor exactly at the limit is taken, however the limit was rounded

STAMP = record(
    low=("i4", 3),
    high=("i4", 3),
    area="i4",
    kind="i4",
    centre=("f4", 2),
    half=("f4", 2),
    yaw="f4",
    radius="f4",
    first_point="i4",
    end_point="i4",
)


class Stamp(NamedTuple):
    cells: Bounds
    """The first and last floor cell that it may take."""
    area: int
    """Or `BLOCKED`."""
    kind: int = EVERY_CELL
    centre: tuple[float, float] = (0, 0)
    half: tuple[float, float] = (0, 0)
    yaw: float = 0
    radius: float = 0
    """Of a cylinder, or round a prism's outline."""
    points: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True, eq=False)
class Stamps(Tables):
    rows: Table
    points: Array

    @classmethod
    def of(cls, stamps: Sequence[Stamp]) -> "Stamps":
        rows, points = [], list[tuple[float, float]]()
        for cells, *fields, outline in stamps:
            rows.append((*cells, *fields, len(points), len(points) + len(outline)))
            points += outline
        return cls(np.array(rows, STAMP), np.array(points, "f4").reshape(-1, 2))


NO_STAMPS = Stamps.of([])


def area_stamp(lattice: Lattice, area: Area) -> Stamp:
    return _stamp(lattice, area.shape, area.id, 0, below=lattice.settings.climb, above=0)


def obstacle_stamp(lattice: Lattice, shape: Shape) -> Stamp:
    """It grows by the agent's size. A box that is not turned takes every cell that it touches."""
    settings = lattice.settings
    if isinstance(shape, Box) and not shape.yaw:
        shape = shape.bounds
    return _stamp(lattice, shape, BLOCKED, max(settings.radius, 0), settings.height, settings.climb)


def _stamp(lattice: Lattice, shape: Shape, area: int, margin: float, below: float, above: float) -> Stamp:
    with np.errstate(over="ignore"):
        corners = np.array(shape if isinstance(shape, Bounds) else shape.bounds, "f4")
    if np.isnan(corners).any():
        raise ValueError("A shape's measures must be finite numbers.")
    reach = margin * math.sqrt(2) if isinstance(shape, Box) else margin
    low = lattice.to_cells(corners.min(axis=0) - np.array([reach, below, reach], "f4")).tolist()
    high = lattice.to_cells(corners.max(axis=0) + np.array([reach, above, reach], "f4")).tolist()
    first = math.floor(low[0]), math.ceil(low[1] - _LEVEL_SLACK), math.floor(low[2])
    last = math.ceil(high[0]) - 1, math.floor(high[1] + _LEVEL_SLACK), math.ceil(high[2]) - 1
    cells = Bounds(first, last)
    match shape:
        case Box((x, _, z), (width, _, depth), yaw):
            return Stamp(cells, area, BOX, (x, z), (abs(width) / 2 + margin, abs(depth) / 2 + margin), yaw)
        case Cylinder((x, _, z), radius):
            return Stamp(cells, area, CYLINDER, (x, z), radius=radius + margin)
        case Prism(points):
            return Stamp(cells, area, PRISM, radius=margin, points=points)
    return Stamp(cells, area)
