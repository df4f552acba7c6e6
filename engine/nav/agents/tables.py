"""What the agents' step reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Table
from engine.kernel import inlined
from engine.level.rays.tables import Rays
from engine.nav.components import CROWD, STAGE_NAV
from engine.nav.grid.tables import Flows, GridSearch
from engine.nav.mesh.tables import Search, empty_search
from engine.nav.settings import MAX_PROFILES
from engine.tables import Tables
from engine.world.records import record

MAX_PLANS_A_TICK = 32
MAX_NEIGHBOURS = int(CROWD.by_name["neighbours"].high or 0)
MAX_WALLS = 256
"""A Crowd agent heeds the nearest so many."""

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
    outcome="u1",  # the last plan's `NavStatus`
    stale="?",  # the ground has changed since that plan
    ticked="?",
    waiting="?",  # it needed a plan last tick, and the budget was spent
    sliding="?",  # its last step met a wall
)
"""What navigation remembers of one agent."""

CROSSING = record(
    start=("f4", 3),  # where it stood
    link="i4",  # a row of the mesh's links, or `NO_LINK`
    elapsed="f4",
    duration="f4",
    is_new="?",  # it reached the link last tick
    is_finished="?",  # the game has said so
)
"""An agent's way across a link."""

NEIGHBOUR = record(
    position=("f4", 3),
    velocity=("f4", 3),
    radius="f4",
    speed="f4",
    cell_u="i4",
    cell_v="i4",
    entity="i4",
    rank="u4",
)
"""`rank` is its place among the unsorted."""
HALF_PLANE = record(point="c16", direction="c16")
"""The velocities to the left of a line."""


@dataclass(frozen=True, eq=False)
class SpatialHash(Tables):
    """Where the agents stood as the tick began."""

    unsorted: Table
    neighbours: Table
    starts: Array
    """Where each bucket begins among the neighbours, and where the last one ends."""
    cell_size: Array
    """One number."""

    @classmethod
    def with_room(cls, agents: int) -> "SpatialHash":
        buckets = 2 << agents.bit_length()
        lists = np.zeros(agents, NEIGHBOUR), np.zeros(agents, NEIGHBOUR)
        return cls(*lists, np.zeros(buckets + 1, np.int32), np.ones(1, np.float32))


@dataclass(frozen=True, eq=False)
class CrowdScratch(Tables):
    places: SpatialHash
    found: Array
    """Agents or walls in range, each as its squared distance's bits above its index."""
    nearest: Array
    limits: Table
    relaxed: Table

    @classmethod
    def with_room(cls, agents: int) -> "CrowdScratch":
        lists = np.zeros(max(agents, MAX_WALLS), "u8"), np.zeros(MAX_WALLS, "u8")
        return cls(
            SpatialHash.with_room(agents), *lists, *np.zeros((2, MAX_NEIGHBOURS + MAX_WALLS), HALF_PLANE)
        )


@dataclass(frozen=True, eq=False)
class AgentTables(Tables):
    clock: Table
    entities: Table
    transforms: Table
    velocities: Table
    agents: Table
    steerings: Table
    crowds: Table
    members: Array
    """The entity of each walker."""
    walkers: Table
    corners: Array
    """By walker, corner and axis."""
    corner_links: Array
    """The link that starts at each corner. It and `crossings` are empty if the mesh has no links."""
    crossings: Table
    filters: Table
    filter_rows: Array
    """Each walker's row among the filters."""
    separation: SpatialHash
    crowd: CrowdScratch
    rays: Rays
    ground: int
    mesh_searches: tuple[Search, ...]
    """By profile. All have the same links."""
    mesh_count: int
    grid_search: GridSearch
    flows: Flows
    flat: bool


@inlined
def is_mesh(tables: AgentTables, nav: int) -> bool:
    return 0 <= nav - STAGE_NAV < tables.mesh_count


@inlined
def search_of(tables: AgentTables, nav: int) -> Search:
    """For a handle of which `is_mesh` holds."""
    return tables.mesh_searches[nav - STAGE_NAV]


def for_every_profile(searches: Sequence[Search]) -> tuple[Search, ...]:
    """Always as many, because a tuple's length is part of the type that kernels are compiled for."""
    return (*searches, *[searches[0] if searches else empty_search()] * (MAX_PROFILES - len(searches)))
