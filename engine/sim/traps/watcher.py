"""Lays out the trap kernels' tables for a world, and puts what they find into words."""

import math
from collections.abc import Iterable

import numpy as np

from engine.ai import grammar
from engine.ai.components import PERCEIVABLE, PERCEPTION
from engine.ai.records import NONE
from engine.ai.system import AiSystem
from engine.arrays import Array, Table
from engine.level.grid import NO_GRID
from engine.nav.agents.tables import MAX_PLANS_A_TICK
from engine.nav.components import NAV_AGENT, STAGE_NAV, STEERING
from engine.nav.system import NavSystem
from engine.sim.traps.eyes import EYE_HEIGHT, EyeTables, watch_eyes
from engine.sim.traps.movers import SUSPECT, TrapTables, watch
from engine.sim.traps.risks import Risk
from engine.sim.traps.suspects import suspects
from engine.tables import Call, bind
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.records import PRESENT
from engine.world.warning_log import Cause, Incident
from engine.world.world import World

_OFF_GROUND = 1.0
"""Metres between an agent and the nearest place to stand. A step or a wall's margin is less."""


class TrapWatcher:
    def __init__(self, world: World, ai: AiSystem, nav: NavSystem) -> None:
        self._world, self._nav, self._compiled = world, nav, ai.compiled
        self._walkers, agents, log = len(nav.tables.members), ai.tables.agents, world.warnings
        self._eyes = EyeTables(ai.senses, log.watch(len(agents), self._explain_low_eyes))
        eyes = bind(watch_eyes, self._eyes) if self._has_eyes_at_feet() else Call(0, 0)
        agent_of = np.full(world.capacity, NONE, np.int64)
        agent_of[agents["entity"]] = np.arange(len(agents))
        rows, spans = self._list_suspects()
        self.tables = TrapTables(
            clock=world.clock,
            transforms=world.table(TRANSFORM),
            nav_agents=world.table(NAV_AGENT),
            ai_agents=ai.tables.ai_agents,
            members=nav.tables.members,
            walkers=nav.tables.walkers,
            agents=agents,
            agent_of=agent_of,
            minds=ai.tables.minds,
            memories=ai.tables.memories,
            instructions=ai.tables.instructions,
            suspects=rows,
            spans=spans,
            watches_minds=bool(np.diff(spans[:, [Risk.WANDER_FROM_HOME, Risk.OUT_OF_STEP]]).any()),
            steerings=world.table(STEERING),
            cells=nav.tables.grid_search.cells,
            walls=(nav.grid.grid if nav.grid else NO_GRID).costs,
            false_arrivals=log.watch(self._walkers, self._explain_false_arrival),
            endless_moves=log.watch(self._walkers, self._explain_endless_move),
            starved=log.watch(self._walkers, self._explain_starving),
            in_walls=log.watch(self._walkers, self._explain_wall),
            wanders_from_home=log.watch(len(agents), self._explain_wander),
            out_of_step=log.watch(len(agents), self._explain_parallel),
            eyes_code=eyes.code,
            eyes_data=eyes.data,
        )

    @property
    def _ticks_to_plan(self) -> int:
        """Time for every walker to plan once, with as much again to spare."""
        return 2 * math.ceil(self._walkers / MAX_PLANS_A_TICK)

    def call(self) -> Call:
        return bind(watch, self.tables)

    def check_footing(self, entities: Iterable[int]) -> None:
        """Warn of agents that were put where the ground is not. Walking never takes one there."""
        world = self._world
        agents, positions = world.table(NAV_AGENT), world.table(TRANSFORM)["position"]
        grounds = range(STAGE_NAV, STAGE_NAV + max(len(self._nav.navmeshes), 1))
        is_held = agents[PRESENT] & agents["drive"] & np.isin(agents["nav"], grounds)
        is_held &= ~world.table(VELOCITY)[PRESENT]
        for entity in filter(is_held.__getitem__, entities):
            position = tuple(positions[entity].tolist())
            spot = self._nav.nearest(position, entity)
            if spot is None:
                message = "It is off the walkable ground, so it cannot move."
                world.warnings.add(Cause("off-ground", message, "Move it onto the ground."), entity)
            elif self._nav.navmesh and (gap := math.dist(spot, position)) > _OFF_GROUND:
                fix = f"Move it to {' '.join(f'{round(axis, 2) + 0:g}' for axis in spot)}."
                message = f"It is {gap:.1f} m off the walkable ground."
                world.warnings.add(Cause("off-ground", message, fix), entity)

    def _has_eyes_at_feet(self) -> bool:
        tables = self._world.table(PERCEPTION), self._world.table(PERCEIVABLE)
        return not self._world.flat and any(
            (rows[PRESENT] & (rows["eyeHeight"] == 0)).any() for rows in tables
        )

    def _list_suspects(self) -> tuple[Table, Array]:
        rows: list[tuple[int, int, bool]] = []
        spans = np.zeros((len(self._compiled.units) + 1, len(Risk), 2), np.int64)
        for handle, unit in enumerate(self._compiled.units, 1):
            found = list(suspects(unit.behaviour))
            for risk in Risk:
                nodes = [node for node, its_risk in found if its_risk is risk]
                spans[handle, risk] = len(rows), len(rows) + len(nodes)
                rows += [(unit.row(node), node.index, node.kind is not grammar.PATROL) for node in nodes]
        return np.array(rows, SUSPECT), spans

    def _explain_false_arrival(self, incident: Incident) -> Cause:
        message = (
            f"It reads `arrived` {incident.value:.1f} m from its goal: only {MAX_PLANS_A_TICK} agents plan "
            "in a tick, and one that has no plan yet counts as there."
        )
        if incident.subject == NONE:
            return Cause("false-arrival", message, f"Start at most {MAX_PLANS_A_TICK} in one tick.")
        fix = f"Spread their starts with `thinkEvery {self._ticks_to_plan}` in each AiAgent."
        return Cause("false-arrival", message, fix, self._compiled.node_at(incident.subject).entry)

    def _explain_starving(self, incident: Incident) -> Cause:
        message = (
            f"It has waited a second to plan: the agents before it use up the {MAX_PLANS_A_TICK} plans of "
            "every tick."
        )
        fix = f"Set `repathTicks {self._ticks_to_plan}` or more in each NavAgent, and keep goals in reach."
        return Cause("plan-starved", message, fix)

    def _explain_wall(self, incident: Incident) -> Cause:
        message = "It is inside a blocked cell. Those shape paths, but do not stop an agent with Steering."
        return Cause(
            "in-wall", message, "Give its Steering `avoidance`, or lower the weights other than `seek`."
        )

    def _explain_endless_move(self, incident: Incident) -> Cause:
        node = self._compiled.node_at(incident.subject)
        message = (
            f"No way leads to its goal, {incident.value:.1f} m off, and `{node.entry.key}` does not fail "
            "for that. It runs for as long as there is none."
        )
        return Cause("endless-move", message, "Put it under a `timeout`, or join the two places.", node.entry)

    def _explain_wander(self, incident: Incident) -> Cause:
        message = (
            f"`wander` circles where the agent first thought, {incident.value:.1f} m back, and not here."
        )
        fix = "To search here, use `move_to lastSeen` or `move_to heardAt`, and then `wait`."
        return Cause("wander-home", message, fix, self._compiled.node_at(incident.subject).entry)

    def _explain_parallel(self, incident: Incident) -> Cause:
        message = (
            f"After {incident.value / self._world.rate:.3g} s each child has succeeded, but the "
            "`parallel` runs on. Finished children start again, and it ends only when all succeed in "
            "one think."
        )
        fix = "Give it `policy one`, or time it with one `timeout` around it."
        return Cause("parallel-out-of-step", message, fix, self._compiled.node_at(incident.subject).entry)

    def _explain_low_eyes(self, incident: Incident) -> Cause:
        other = self._world.names[incident.subject] or "its target"
        message = f"Something low hides {other} from it, as an `eyeHeight` of 0 puts eyes on the floor."
        fix = f"Set `eyeHeight {EYE_HEIGHT}` in its Perception and in the other's Perceivable."
        return Cause("low-eyes", message, fix)
