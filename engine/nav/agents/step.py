"""One tick of navigation, agent by agent in storage order."""

from engine.arrays import Vec3
from engine.kernel import inlined, kernel
from engine.nav.agents.crowd import dodge, prepare_crowd
from engine.nav.agents.following import follow_flow, follow_path
from engine.nav.agents.links import cross_link, is_on_link
from engine.nav.agents.moving import accelerate, face, is_steered, move
from engine.nav.agents.planning import needs_plan, plan
from engine.nav.agents.separation import prepare_separation
from engine.nav.agents.spatial_hash import motion_of
from engine.nav.agents.steering import steer
from engine.nav.agents.tables import MAX_PLANS_A_TICK, AgentTables
from engine.nav.components import FIRST_FLOW, NavStatus
from engine.scalars import i64
from engine.vectors import ZERO, add, dot, flatten, load, scale, store, sub


@kernel
def step_agents(tables: AgentTables) -> int:
    """Returns 1 if an agent has reached a link, which the game may want to answer."""
    prepare_separation(tables)
    prepare_crowd(tables)
    plans_left, has_event = i64(MAX_PLANS_A_TICK), False
    for slot, entity in enumerate(tables.members):
        if not tables.agents[entity].present:
            continue
        walker = tables.walkers[slot]
        walker.ticked, walker.waiting, walker.sliding = True, False, False
        if is_on_link(tables, slot):
            cross_link(tables, slot)
            continue
        seeking, planned = _seek(tables, slot, plans_left > 0)
        plans_left -= planned
        if is_on_link(tables, slot):
            has_event = True
        else:
            _drive(tables, slot, seeking)
    return i64(has_event)


@inlined
def _seek(tables: AgentTables, slot: int, may_plan: bool) -> tuple[Vec3, bool]:
    """The velocity that would take an agent where it is going, and whether it planned."""
    entity, walker = tables.members[slot], tables.walkers[slot]
    agent, position = tables.agents[entity], load(tables.transforms[entity].position)
    if is_steered(walker) or not agent.seeking:
        walker.corner_count, agent.remaining = 0, 0
        agent.status = (NavStatus.MOVING if is_steered(walker) else NavStatus.IDLE).value
        return scale(load(walker.steered), agent.speed), False
    if FIRST_FLOW <= agent.nav < FIRST_FLOW + len(tables.flows.costs):
        walker.corner_count = 0
        return follow_flow(tables, agent, position), False
    is_due = needs_plan(tables, slot, agent, position)
    plans, walker.waiting = is_due and may_plan, is_due and not may_plan
    if plans:
        plan(tables, slot, agent, position)
    else:
        walker.age += 1
    return follow_path(tables, slot, agent, position), plans


@inlined
def _drive(tables: AgentTables, slot: int, wanted: Vec3) -> None:
    entity, flat, dt = tables.members[slot], tables.flat, tables.clock[0].dt
    agent, body, transform = tables.agents[entity], tables.velocities[entity], tables.transforms[entity]
    motion = motion_of(tables, entity)
    velocity = flatten(motion, flat)
    if tables.steerings[entity].present:
        wanted = steer(tables, entity, load(transform.position), velocity, wanted)
    if not agent.drive:
        store(agent.velocity, motion if body.present else ZERO)
        return
    if tables.crowds[entity].present:
        wanted = dodge(tables, entity, velocity, wanted)
    off_plane, velocity = sub(motion, velocity), accelerate(agent, velocity, wanted, dt)
    if body.present:
        store(body.linear, add(velocity, off_plane))
    elif dot(velocity, velocity) > 0:
        velocity = move(tables, slot, velocity)
    store(agent.velocity, velocity)
    if agent.faceMovement:
        face(transform, velocity, agent.turnSpeed * dt, flat)
