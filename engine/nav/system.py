"""Navigation in a simulation: the ground as it is now, and the agents that walk on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.grid import NO_GRID, Grid
from engine.level.rays.caster import RayCaster
from engine.nav.agents.changes import GroundChanges
from engine.nav.agents.step import step_agents
from engine.nav.agents.tables import (
    CROSSING,
    GRID,
    NAVMESH,
    OPEN_GROUND,
    WALKER,
    AgentTables,
    CrowdScratch,
    SpatialHash,
    for_every_profile,
)
from engine.nav.bake.baker import Bake
from engine.nav.components import CROWD, NAV_AGENT, STAGE_NAV, STATUSES, STEERING
from engine.nav.grid.obstacles import with_obstacles
from engine.nav.grid.query import GridQuery
from engine.nav.grid.tables import Flows
from engine.nav.markup import NO_FILTER, NO_MARKUP, AreaFilter, Link
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, filter_table
from engine.nav.shapes import Shape
from engine.tables import Call, bind
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.world import World

CORNER_BUDGET = 4096
"""Shared out among the agents, since every snapshot holds their corners."""
FEWEST_CORNERS, MOST_CORNERS = 32, 256


class LinkReached(NamedTuple):
    """Origin's `NavLinkReached`."""

    entity: int
    link: Link


class NavSystem:
    """Make it once every NavAgent has been spawned. A call that cannot be obeyed raises `ValueError`.

    A change to the ground may replace `tables`, so ask for `call()` again after one and after a restore.
    """

    def __init__(
        self,
        world: World,
        caster: RayCaster,
        ground: Bake | Grid | None = None,
        flows: Sequence[Sequence[Vec3]] = (),
        *,
        other_profiles: Sequence[Bake] = (),
        obstacles: Sequence[Shape] = (),
        filters: Mapping[int, AreaFilter] | None = None,
    ) -> None:
        """Obstacles begin open. `filters` is by entity."""
        self._world, self._caster, self._flow_targets, self._shapes = world, caster, flows, obstacles
        cells = GridQuery(ground if isinstance(ground, Grid) else NO_GRID, world.flat)
        self.grid = cells if isinstance(ground, Grid) else None
        bakes = [ground, *other_profiles] if isinstance(ground, Bake) else []
        self.markup = bakes[0].markup if bakes else NO_MARKUP
        self.links = self.markup.links
        self._changes = GroundChanges(world, len(obstacles), len(self.links), cells.costs.size)
        self.closed_obstacles, self.open_links = self._changes.closed_obstacles, self._changes.open_links
        self.open_links[:] = [link.open for link in self.links]
        self._applied = self._changes.stamp
        self.navmeshes = [MeshQuery(bake, self.open_links) for bake in bakes]
        self.navmesh = self.navmeshes[0] if bakes else None
        self.filters = filters or {}
        self._slots = {entity: slot for slot, entity in enumerate(world.having(NAV_AGENT))}
        self.tables = self._lay_out(cells)
        self.tables.walkers["polygon"], self.tables.crossings["link"] = NO_POLYGON, NO_LINK
        self.flow_fields = self.grid.flow_fields(self.tables.flows, flows) if self.grid else []

    def _lay_out(self, cells: GridQuery) -> AgentTables:
        world, count = self._world, len(self._slots)
        corners = min(max(CORNER_BUDGET // max(count, 1), FEWEST_CORNERS), MOST_CORNERS)
        crossers = count if self.links else 0
        rows = {each: row for row, each in enumerate(dict.fromkeys([NO_FILTER, *self.filters.values()]))}
        return AgentTables(
            clock=world.clock,
            entities=world.entities,
            transforms=world.table(TRANSFORM),
            velocities=world.table(VELOCITY),
            agents=world.table(NAV_AGENT),
            steerings=world.table(STEERING),
            crowds=world.table(CROWD),
            members=np.array(list(self._slots), np.int64),
            walkers=world.allocate("nav.walkers", WALKER, count),
            corners=world.allocate("nav.corners", np.float32, (count, corners, 3)),
            corner_links=world.allocate("nav.corner_links", np.int16, (crossers, corners)),
            crossings=world.allocate("nav.crossings", CROSSING, crossers),
            filters=filter_table(*rows),
            filter_rows=np.array([rows[self.filters.get(each, NO_FILTER)] for each in self._slots], np.int64),
            separation=SpatialHash.with_room(count),
            crowd=CrowdScratch.with_room(count),
            rays=self._caster.tables,
            ground=NAVMESH if self.navmesh else GRID if self.grid else OPEN_GROUND,
            mesh_searches=for_every_profile([query.tables for query in self.navmeshes]),
            mesh_count=len(self.navmeshes),
            grid_search=cells.tables,
            flows=Flows.over(cells.tables.cells, len(self._flow_targets)),
            flat=world.flat,
        )

    def call(self) -> Call:
        return bind(step_agents, self.tables)

    def step(self) -> None:
        step_agents(self.tables)

    def after_restore(self) -> None:
        self._derive_ground()

    @property
    def obstacles(self) -> dict[int, Shape]:
        """The closed ones, by their places in the list."""
        return {slot: self._shapes[slot] for slot in np.flatnonzero(self.closed_obstacles).tolist()}

    def set_obstacles(self, closed: Mapping[int, bool]) -> None:
        """Close or open some, by their places in the list."""
        self.closed_obstacles[list(closed)] = list(closed.values())
        self._follow_change()

    def set_link(self, index: int, is_open: bool) -> None:
        """By its place in `links`. An agent that is already on it goes on."""
        if self.open_links[index] != is_open:
            self.open_links[index], self.tables.walkers["stale"] = is_open, True

    def link_of(self, index: int) -> Link | None:
        """The link that an entity is on."""
        row = (
            self.tables.crossings["link"][self._slots[index]]
            if self.links and index in self._slots
            else NO_LINK
        )
        return None if row == NO_LINK else self.links[row >> 1]

    def finish_link(self, index: int) -> None:
        """The agent is at its link's far end after the next tick."""
        if self.link_of(index) is None:
            raise ValueError("That entity is not on a link.")
        self.tables.crossings["is_finished"][self._slots[index]] = True

    def links_reached(self) -> list[LinkReached]:
        """In the last tick."""
        entities = self.tables.members[np.flatnonzero(self.tables.crossings["is_new"])].tolist()
        links = ((each, self.link_of(each)) for each in entities if self._world.has(each, NAV_AGENT))
        return [LinkReached(entity, link) for entity, link in links if link]

    def navmesh_of(self, index: int) -> MeshQuery | None:
        """The mesh that an entity's NavAgent walks on."""
        profile = int(self.tables.agents[index]["nav"]) - STAGE_NAV
        return self.navmeshes[profile] if 0 <= profile < len(self.navmeshes) else None

    def set_cost(self, x: int, y: int, cost: int) -> None:
        """Change one cell of the grid, for rays too."""
        if self.grid is None:
            raise ValueError("There is no grid to set a cost on.")
        self.grid.check_cost(x, y, cost)
        original = self.grid.grid
        is_original = cost == original.costs[y, x] == original.walking_costs[y, x]
        self._changes.set_cost(x, y, None if is_original else cost)
        self._follow_change()

    def nearest(self, point: Vec3, entity: int | None = None) -> Vec3 | None:
        """The closest place to stand within snapping distance, on an entity's own mesh if it has one."""
        if query := (None if entity is None else self.navmesh_of(entity)) or self.navmesh:
            spot = query.snap(point)
            return spot.point if spot else None
        return self.grid.nearest(point) if self.grid else point

    def steer(self, index: int, direction: Vec3) -> None:
        """Have an agent walk one way at its speed, in place of its path, until the direction is zero."""
        if index not in self._slots:
            raise ValueError("Only an entity with a NavAgent can be steered.")
        along = np.nan_to_num(
            np.multiply(direction, (1, 1, 0) if self._world.flat else (1, 0, 1), dtype=float)
        )
        self.tables.walkers["steered"][self._slots[index]] = along / (np.linalg.norm(along) or 1)

    def path_of(self, index: int) -> Array:
        """The corners still ahead of an agent."""
        if index not in self._slots or not self._world.has(index, NAV_AGENT):
            return np.zeros((0, 3), np.float32)
        walker = self.tables.walkers[self._slots[index]]
        return self.tables.corners[self._slots[index], walker["next"] : walker["corner_count"]].copy()

    def dump(self, index: int) -> dict[str, Any] | None:
        """What `dump_nav` writes, less the entity; nothing for one that navigation has not ticked."""
        slot = self._slots.get(index)
        if slot is None or not self.tables.walkers[slot]["ticked"]:
            return None
        walker = self.tables.walkers[slot]
        return {
            "status": STATUSES[walker["outcome"]],
            "corners": [_by_axis(corner) for corner in self.tables.corners[slot, : walker["corner_count"]]],
            "next": int(walker["next"]),
            "target": _by_axis(walker["target"]),
            "age": int(walker["age"]),
        }

    def _follow_change(self) -> None:
        if self._derive_ground():
            self.tables.walkers["stale"] = True

    def _derive_ground(self) -> bool:
        """Bring the mesh or the grid into line with the world's state. True if walking has changed."""
        if self._changes.stamp == self._applied:
            return False
        self._applied = self._changes.stamp
        if self.navmesh:
            for query in self.navmeshes:
                query.set_obstacles(self.obstacles)
            searches = for_every_profile([query.tables for query in self.navmeshes])
            self.tables = replace(self.tables, mesh_searches=searches)
            return True
        return self.grid is not None and self._derive_grid(self.grid)

    def _derive_grid(self, query: GridQuery) -> bool:
        walls = self._caster.tables.walls.costs
        if walls.shape == query.costs.shape:
            walls[:] = self._changes.with_costs(query.grid.costs)
        changed = self._changes.with_costs(query.grid.walking_costs)
        costs = with_obstacles(changed, query.grid, self.obstacles.values(), self._world.flat)
        if np.array_equal(costs, query.costs):
            return False
        query.set_costs(costs)
        query.flow_fields(self.tables.flows, self._flow_targets)
        return True


def _by_axis(point: Array) -> dict[str, float]:
    """Written as 32-bit floats, so that 0.1 reads as 0.1."""
    return {axis: float(str(value)) for axis, value in zip("xyz", point, strict=True)}
