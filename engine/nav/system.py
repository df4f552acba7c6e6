"""Navigation in a simulation: the ground as it is now, and the agents that walk on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.grid import NO_GRID, Grid
from engine.level.rays.caster import RayCaster
from engine.nav.agents.changes import Box, GroundChanges
from engine.nav.agents.step import step_agents
from engine.nav.agents.tables import GRID, NAVMESH, OPEN_GROUND, WALKER, AgentTables, Crowd
from engine.nav.bake.baker import Bake
from engine.nav.components import NAV_AGENT, STATUSES, STEERING
from engine.nav.grid.obstacles import with_obstacles
from engine.nav.grid.query import GridQuery
from engine.nav.grid.tables import Flows
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import NO_POLYGON, empty_search
from engine.nav.navmesh_file import Bounds
from engine.tables import Call, bind
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.world import World

CORNER_BUDGET = 4096
"""Shared out among the agents, since every snapshot holds their corners."""
FEWEST_CORNERS, MOST_CORNERS = 32, 256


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
    ) -> None:
        self._world, self._caster, self._flow_targets = world, caster, flows
        cells = GridQuery(ground if isinstance(ground, Grid) else NO_GRID, world.flat)
        self.grid = cells if isinstance(ground, Grid) else None
        self.navmesh = MeshQuery(ground) if isinstance(ground, Bake) else None
        self._changes = GroundChanges(world, cells.costs.size)
        self._applied = self._changes.stamp
        members = world.having(NAV_AGENT)
        self._slots = {entity: slot for slot, entity in enumerate(members)}
        corners = min(max(CORNER_BUDGET // max(len(members), 1), FEWEST_CORNERS), MOST_CORNERS)
        self.tables = AgentTables(
            clock=world.clock,
            entities=world.entities,
            transforms=world.table(TRANSFORM),
            velocities=world.table(VELOCITY),
            agents=world.table(NAV_AGENT),
            steerings=world.table(STEERING),
            members=np.array(members, np.int64),
            walkers=world.allocate("nav.walkers", WALKER, len(members)),
            corners=world.allocate("nav.corners", np.float32, (len(members), corners, 3)),
            crowd=Crowd.with_room(len(members)),
            rays=caster.tables,
            ground=NAVMESH if self.navmesh else GRID if self.grid else OPEN_GROUND,
            mesh_search=self.navmesh.tables if self.navmesh else empty_search(),
            grid_search=cells.tables,
            flows=Flows.over(cells.tables.cells, len(flows)),
            flat=world.flat,
        )
        self.tables.walkers["polygon"] = NO_POLYGON
        self.flow_fields = self.grid.flow_fields(self.tables.flows, flows) if self.grid else []

    def call(self) -> Call:
        return bind(step_agents, self.tables)

    def step(self) -> None:
        step_agents(self.tables)

    def after_restore(self) -> None:
        self._derive_ground()

    @property
    def obstacles(self) -> dict[str, Bounds]:
        return self._changes.obstacles

    def set_obstacle(self, name: str, box: Box | None) -> None:
        """Add or move a box that blocks walking, or with no box remove it."""
        self._changes.set_obstacle(name, box)
        self._follow_change()

    def set_cost(self, x: int, y: int, cost: int) -> None:
        """Change one cell of the grid, for rays too."""
        if self.grid is None:
            raise ValueError("There is no grid to set a cost on.")
        self.grid.check_cost(x, y, cost)
        original = self.grid.grid
        is_original = cost == original.costs[y, x] == original.walking_costs[y, x]
        self._changes.set_cost(x, y, None if is_original else cost)
        self._follow_change()

    def nearest(self, point: Vec3) -> Vec3 | None:
        """The closest place to stand, if there is one within snapping distance."""
        if self.navmesh:
            spot = self.navmesh.snap(point)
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
            "corners": [
                _named_lanes(corner) for corner in self.tables.corners[slot, : walker["corner_count"]]
            ],
            "next": int(walker["next"]),
            "target": _named_lanes(walker["target"]),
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
            self.navmesh.set_obstacles(self.obstacles)
            self.tables = replace(self.tables, mesh_search=self.navmesh.tables)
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


def _named_lanes(point: Array) -> dict[str, float]:
    """Spelt as 32-bit floats, so that 0.1 reads as 0.1."""
    return {axis: float(str(lane)) for axis, lane in zip("xyz", point, strict=True)}
