"""All that perception reads and writes."""

from dataclasses import dataclass

from engine.ai.perception.buckets import Buckets
from engine.arrays import Array, Table
from engine.level.rays.tables import Rays
from engine.tables import Tables


@dataclass(frozen=True, eq=False)
class PerceptionTables(Tables):
    clock: Table
    entities: Table
    transforms: Table
    ai_agents: Table
    nav_agents: Table
    perceptions: Table
    perceivables: Table
    rays: Rays

    agents: Table
    candidates: Array
    """The entities that were spawned with a Perceivable."""

    sensed: Table
    noises: Table
    echoes: Table
    """The latest noises, kept only so that a view of any tick can show them."""

    watchers: Buckets
    eyes: Buckets
    sounds: Buckets
