"""All that a think reads and writes."""

from dataclasses import dataclass

from engine.arrays import Array, Table
from engine.tables import Tables


@dataclass(frozen=True, eq=False)
class Fields(Tables):
    """The world's components and resources, seen as each type that a field can have."""

    bytes: Array
    floats: Array
    doubles: Array
    ints: Array
    unsigned: Array
    longs: Array


@dataclass(frozen=True, eq=False)
class AiTables(Tables):
    # The world.
    clock: Table
    entities: Table
    transforms: Table
    ai_agents: Table
    nav_agents: Table
    perceptions: Table
    fields: Fields

    # The compiled behaviours, and who runs them.
    programs: Table
    instructions: Table
    states: Table
    operands: Table
    points: Array
    first_blackboards: Table
    agents: Table
    wander_salts: Array
    """By agent. With 0, it wanders as in Origin."""

    # State.
    minds: Table
    memories: Table
    blackboards: Table
    runs: Table
    raised: Table
    raised_count: Array
    action_events: Table
    action_event_count: Array

    # Scratch, and the debugger's.
    think: Table
    unknown: Table
    """For each operand, the incident of a check finding it unknown."""
    traps: Table
    hits: Table
    hit_count: Array

    # Perception is called by address, so that it and the interpreter compile apart.
    perceive_code: int
    perceive_data: int
