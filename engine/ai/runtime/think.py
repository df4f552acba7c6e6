"""The minds' part of a tick: who is due, first thinks, machines, and what a think leaves behind."""

from engine.ai.records import IDLE, NEVER, NONE, RUNNING, SUCCESS
from engine.ai.runtime.interpreter import run
from engine.ai.runtime.lifecycle import interrupt, reset
from engine.ai.runtime.operands import write_built_in_keys
from engine.ai.runtime.tables import AiTables
from engine.arrays import Row
from engine.kernel import inlined, kernel, subkernel
from engine.nav.components import NAV_AGENT
from engine.scalars import f32, i64
from engine.tables import invoke
from engine.vectors import load, store

_DEFAULT_SPEED = f32(NAV_AGENT.by_name["speed"].default)


@kernel
def step(ai: AiTables) -> int:
    """Everyone perceives, and those who are due think. Returns a set of `Notice` bits."""
    invoke(ai.perceive_code, ai.perceive_data)
    think = ai.think[0]
    think.tick, think.notices = ai.clock[0].tick, 0
    ai.raised_count[0] = ai.action_event_count[0] = ai.hit_count[0] = 0
    place = 0
    for index in range(len(ai.agents)):
        agent = ai.agents[index]
        component = ai.ai_agents[agent.entity]
        if not component.present:
            continue
        every, handle = i64(component.thinkEvery), i64(component.behaviour)
        is_due = component.active and (every <= 1 or (think.tick + place) % every == 0)
        place += 1
        if is_due and 0 < handle <= len(ai.programs) and ai.programs[handle - 1].rows <= agent.room:
            program = ai.programs[handle - 1]
            think.agent, think.entity, think.first_row = index, agent.entity, program.first_row
            think.memory = agent.first_memory - program.first_row
            _think(ai, think, program, component)
    return think.notices


@subkernel
def _think(ai: AiTables, think: Row, program: Row, component: Row) -> None:
    mind = ai.minds[think.agent]
    store(think.position, load(ai.transforms[think.entity].position))
    think.moves = False
    if mind.restarts or mind.behaviour != component.behaviour:
        _abandon(ai, think, mind)
        mind.behaviour = component.behaviour
        _begin(ai, think, program, mind)
    mind.thought, mind.previous_state = think.tick, mind.state
    write_built_in_keys(ai, think, mind)
    root = program.root if program.root != NONE else _choose_state(ai, think, program, mind)
    think.first_leaf = think.running_leaf = NONE
    mind.answer = RUNNING if root == NONE else run(ai, think, root)
    _report(think, mind, component)
    _steer(think, ai.nav_agents[think.entity])


@inlined
def _abandon(ai: AiTables, think: Row, mind: Row) -> None:
    """Interrupt what the behaviour that it last thought with has left running."""
    if mind.behaviour:
        old, first_memory = ai.programs[mind.behaviour - 1], ai.agents[think.agent].first_memory
        for offset in range(old.rows):
            if ai.memories[first_memory + offset].running:
                interrupt(ai, think, old.first_row + offset)


@inlined
def _begin(ai: AiTables, think: Row, program: Row, mind: Row) -> None:
    if mind.thought == NEVER:
        nav = ai.nav_agents[think.entity]
        mind.base_speed = nav.speed if nav.present else _DEFAULT_SPEED
    mind.restarts, mind.node, mind.state = False, 0, program.initial
    mind.started = mind.entered = think.tick
    store(mind.home, load(think.position))
    for slot in range(ai.blackboards.shape[1]):
        ai.blackboards[think.agent, slot] = ai.first_blackboards[mind.behaviour - 1, slot]
    for row in range(program.first_row, program.first_row + program.rows):
        memory = ai.memories[think.memory + row]
        memory.until = memory.cursor = 0
        memory.ticked = memory.preempted = NEVER
        memory.answer, memory.running = IDLE, False


@subkernel
def _choose_state(ai: AiTables, think: Row, program: Row, mind: Row) -> int:
    """Take the first transition that holds, if any does, and return the body to tick."""
    state = ai.states[program.first_state + mind.state]
    if mind.started == think.tick:
        run(ai, think, state.enter)
    way = state.transition
    while way != NONE and run(ai, think, way) != SUCCESS:
        way = ai.instructions[way].sibling
    if way != NONE:
        run(ai, think, state.exit)
        if state.body != NONE:
            reset(ai, think, state.body, way)
        mind.state, mind.entered = ai.instructions[way].target, think.tick
        state = ai.states[program.first_state + mind.state]
        run(ai, think, state.enter)
    return state.body


@inlined
def _report(think: Row, mind: Row, component: Row) -> None:
    leaf = think.running_leaf if think.running_leaf != NONE else think.first_leaf
    mind.has_path = leaf != NONE
    if mind.has_path:
        mind.node = leaf - think.first_row
    if component.state != mind.state or component.node != mind.node:
        component.changes += 1
    component.status, component.state, component.node = mind.answer, mind.state, mind.node


@inlined
def _steer(think: Row, nav: Row) -> None:
    if nav.present:
        nav.seeking = think.moves
        if think.moves:
            nav.speed = think.speed
            store(nav.target, load(think.goal))
