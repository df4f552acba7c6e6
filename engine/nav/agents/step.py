"""One tick of navigation, agent by agent in storage order."""

from engine.arrays import Vec3
from engine.kernel import inlined, kernel
from engine.nav.agents.crowd import hash_crowd
from engine.nav.agents.following import follow_flow, follow_path
from engine.nav.agents.moving import accelerate, face, is_steered, move
from engine.nav.agents.planning import needs_plan, plan
from engine.nav.agents.steering import steer
from engine.nav.agents.tables import MAX_PLANS_A_TICK, AgentTables
from engine.nav.components import FIRST_FLOW, NavStatus
from engine.scalars import i64
from engine.vectors import ZERO, add, dot, flatten, load, scale, store, sub


@kernel
def step_agents(walking: AgentTables) -> int:
    hash_crowd(walking)
    plans_left = i64(MAX_PLANS_A_TICK)
    for slot in range(len(walking.members)):
        entity = walking.members[slot]
        if walking.agents[entity].present:
            seeking, planned = _seek(walking, slot, plans_left > 0)
            plans_left -= planned
            _drive(walking, slot, seeking)
            walking.walkers[slot].ticked = True
    return 0


@inlined
def _seek(walking: AgentTables, slot: int, may_plan: bool) -> tuple[Vec3, bool]:
    """The velocity that would take an agent where it is going, and whether it planned."""
    entity, walker = walking.members[slot], walking.walkers[slot]
    agent, position = walking.agents[entity], load(walking.transforms[entity].position)
    if is_steered(walker) or not agent.seeking:
        walker.corner_count, agent.remaining = 0, 0
        agent.status = (NavStatus.MOVING if is_steered(walker) else NavStatus.IDLE).value
        return scale(load(walker.steered), agent.speed), False
    if FIRST_FLOW <= agent.nav < FIRST_FLOW + len(walking.flows.costs):
        walker.corner_count = 0
        return follow_flow(walking, agent, position), False
    plans = may_plan and needs_plan(walking, slot, agent, position)
    if plans:
        plan(walking, slot, agent, position)
    else:
        walker.age += 1
    return follow_path(walking, slot, agent, position), plans


@inlined
def _drive(walking: AgentTables, slot: int, wanted: Vec3) -> None:
    entity, flat, dt = walking.members[slot], walking.flat, walking.clock[0].dt
    agent, body, transform = walking.agents[entity], walking.velocities[entity], walking.transforms[entity]
    motion = load(body.linear) if body.present else load(agent.velocity)
    velocity = flatten(motion, flat)
    if walking.steerings[entity].present:
        wanted = steer(walking, entity, load(transform.position), velocity, wanted)
    if not agent.drive:
        store(agent.velocity, motion if body.present else ZERO)
        return
    off_plane, velocity = sub(motion, velocity), accelerate(agent, velocity, wanted, dt)
    if body.present:
        store(body.linear, add(velocity, off_plane))
    elif dot(velocity, velocity) > 0:
        velocity = move(walking, slot, velocity)
    store(agent.velocity, velocity)
    if agent.faceMovement:
        face(transform, velocity, agent.turnSpeed * dt, flat)
