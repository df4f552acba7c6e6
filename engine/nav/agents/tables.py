"""What the agents' step reads and writes."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Table
from engine.level.rays.tables import Rays
from engine.nav.grid.tables import Flows, GridSearch
from engine.nav.mesh.tables import Search
from engine.tables import Tables
from engine.world.records import record

MAX_PLANS_A_TICK = 32

OPEN_GROUND, NAVMESH, GRID = range(3)
"""What `STAGE_NAV` stands for."""

WALKER = record(
    target=("f4", 3),  # what the last plan was for
    nav="u4",
    age="u4",
    corner_count="i4",
    next="i4",
    beyond="f4",  # the length of the path past the next corner
    cut_off="f4",  # the length of the part of the path that did not fit among the corners
    polygon="i4",
    steered=("f4", 3),  # a player's unit direction, which overrides the path
    outcome="u1",  # the last plan's `Status`
    stale="?",  # the ground has changed since that plan
    ticked="?",
)
"""What navigation remembers of one agent."""

NEIGHBOUR = record(position=("f4", 3), cell_u="i4", cell_v="i4", entity="i4")


@dataclass(frozen=True, eq=False)
class Crowd(Tables):
    """A spatial hash of where the agents stood as the tick began."""

    unsorted: Table
    neighbours: Table
    starts: Array
    """Where each bucket begins among the neighbours, and where the last one ends."""
    cell_size: Array
    """One number."""

    @classmethod
    def with_room(cls, agents: int) -> "Crowd":
        buckets = 2 << agents.bit_length()
        lists = np.zeros(agents, NEIGHBOUR), np.zeros(agents, NEIGHBOUR)
        return cls(*lists, np.zeros(buckets + 1, np.int32), np.ones(1, np.float32))


@dataclass(frozen=True, eq=False)
class AgentTables(Tables):
    clock: Table
    entities: Table
    transforms: Table
    velocities: Table
    agents: Table
    steerings: Table
    members: Array
    """The entity of each walker."""
    walkers: Table
    corners: Array
    """By walker, corner and axis."""
    crowd: Crowd
    rays: Rays
    ground: int
    mesh_search: Search
    grid_search: GridSearch
    flows: Flows
    flat: bool
