"""The settings of a bake: the agent's size, and how finely the level is sampled."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.ogt.schema import Field, Kind, Schema

LEAST_TILE_SIZE, MOST_TILE_SIZE = 8, 256
MAX_PROFILES = 16

_MOST_CELLS = 1 << 26  # keeps an absurd setting a whole number that kernels can hold

AGENT = Schema(
    "agent",
    "The body that the mesh is baked for.",
    (
        Field("radius", Kind.F32, 0.4, "The margin kept from walls and drops.", low=0, high=10, unit="m"),
        Field("height", Kind.F32, 1.8, "The headroom needed.", low=0, high=50, unit="m"),
        Field("climb", Kind.F32, 0.4, "The largest step, up or down.", low=0, high=10, unit="m"),
        Field("slope", Kind.F32, 45.0, "The steepest triangle that is floor.", low=0, high=90, unit="°"),
    ),
)
CELLS = Schema(
    "navmesh",
    "How finely the level is sampled.",
    (
        Field("cellSize", Kind.F32, 0.2, "A column's width on x and z.", low=0.001, high=100, unit="m"),
        Field("cellHeight", Kind.F32, 0.1, "The vertical step.", low=0.001, high=100, unit="m"),
        Field(
            "tileSize",
            Kind.I32,
            32,
            "A tile's side. An obstacle rebuilds whole tiles.",
            low=LEAST_TILE_SIZE,
            high=MOST_TILE_SIZE,
            unit="cells",
        ),
        Field("maxError", Kind.F32, 1.3, "How far a wall's outline may stray.", low=0, high=20, unit="cells"),
    ),
)


@dataclass(frozen=True)
class BakeSettings:
    """Metres and degrees; `tile_size` and `max_error` are in cells."""

    radius: float = AGENT.by_name["radius"].default
    height: float = AGENT.by_name["height"].default
    climb: float = AGENT.by_name["climb"].default
    slope: float = AGENT.by_name["slope"].default
    cell_size: float = CELLS.by_name["cellSize"].default
    cell_height: float = CELLS.by_name["cellHeight"].default
    tile_size: int = CELLS.by_name["tileSize"].default
    max_error: float = CELLS.by_name["maxError"].default

    def __post_init__(self) -> None:
        object.__setattr__(self, "tile_size", int(min(max(self.tile_size, LEAST_TILE_SIZE), MOST_TILE_SIZE)))

    @cached_property
    def radius_cells(self) -> int:
        return _in_cells(self.radius, self.cell_size, math.ceil)

    @cached_property
    def height_cells(self) -> int:
        return max(1, _in_cells(self.height, self.cell_height, math.ceil))

    @cached_property
    def climb_cells(self) -> int:
        return _in_cells(self.climb, self.cell_height, math.floor)

    @property
    def steepest_ramp(self) -> float:
        """Degrees. Whatever `slope` says, a ramp along an axis may rise only a climb over two cells."""
        return math.degrees(math.atan2(self.climb_cells * self.cell_height, 2 * self.cell_size))


def _in_cells(length: float, cell: float, rounded: Callable[[float], int]) -> int:
    """Divided in 32 bits, as Origin does: 0.3 / 0.1 is 3 there, and just under it in 64."""
    with np.errstate(all="ignore"):
        cells = float(np.float32(length) / np.float32(cell))
    return rounded(min(cells, _MOST_CELLS)) if cells > 0 else 0
