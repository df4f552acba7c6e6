"""The one ray query that sound needs, called by address so that the level's code is not linked in."""

from dataclasses import dataclass

from engine.arrays import Table
from engine.kernel import kernel
from engine.level.rays.queries import is_blocked
from engine.level.rays.tables import Rays
from engine.scalars import i64
from engine.tables import Tables
from engine.vectors import load
from engine.world.records import NOBODY


@dataclass(frozen=True, eq=False)
class OcclusionRay(Tables):
    rays: Rays
    ray: Table


@kernel
def cast(probe: OcclusionRay) -> int:
    """1 if the ray hits anything."""
    ray, every_layer = probe.ray[0], i64(0)
    origin, direction, ignore = load(ray.origin), load(ray.direction), i64(ray.ignore)
    return int(is_blocked(probe.rays, origin, direction, ray.reach, every_layer, ignore, i64(NOBODY)))
