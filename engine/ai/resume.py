"""Putting an agent in the middle of its behaviour, as a stage's `resume` block does."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.ai.behaviour import Behaviour, State
from engine.ai.components import AI_AGENT, PERCEPTION
from engine.ai.node import Node
from engine.ai.records import NEVER
from engine.ai.terms import FAR, Opcode, Status
from engine.arrays import Row, Table
from engine.nav.components import NAV_AGENT
from engine.ogt.schema import Field, Kind, Schema
from engine.world.components import TRANSFORM

if TYPE_CHECKING:
    from engine.ai.system import AiSystem

_ORIGIN = (0.0, 0.0, 0.0)


def _ago(name: str, default: float, help: str) -> Field:
    return Field(name, Kind.F32, default, help, low=0, high=FAR, unit="s")


def _vector(name: str, help: str, unit: str = "m") -> Field:
    return Field(name, Kind.VEC3, _ORIGIN, help, low=-FAR, high=FAR, unit=unit)


RESUME = Schema(
    "resume",
    "What an agent is in the middle of when the stage starts.",
    (
        Field("state", Kind.TEXT, "", "The state that it is in. Its `enter` does not run."),
        Field("node", Kind.TEXT, "", "The node that is running, as `dump_ai` names it."),
        Field("nth", Kind.U32, 1, "Which of the nodes of that name in the state or tree.", low=1),
        _ago("elapsed", 0.0, "How long it has been in the state."),
        _vector("velocity", "How it is moving.", "m/s"),
        _vector("heading", "The way that it last walked, and so looks.", ""),
        Field("target", Kind.ENTITY, 0, "Whom it sees or remembers."),
        _vector("lastSeen", "Where the target's eyes last were."),
        _ago("sinceSeen", FAR, "How long ago that was."),
        _vector("heardAt", "Where the last noise was."),
        _ago("sinceHeard", FAR, "How long ago that was."),
    ),
    extension=True,
)


def find_state(behaviour: Behaviour, name: str) -> State | None:
    """With no name, the initial one."""
    states = behaviour.states
    return next((each for each in states if each.name == (name or states[behaviour.initial].name)), None)


def nodes_in(behaviour: Behaviour, state: State | None) -> list[Node]:
    """Those of a state's body, or of a tree."""
    return [node for node in behaviour.nodes if behaviour.state_of(node) is state]


def leaves_named(behaviour: Behaviour, state: State | None, name: str) -> list[Node]:
    return [node for node in nodes_in(behaviour, state) if node.dump_name == name and not node.children]


def memories_of(ai: "AiSystem", entity: int) -> Table:
    """A view, by the nodes' indices."""
    agent = ai.tables.agents[ai.place_of(entity)]
    return ai.tables.memories[agent["first_memory"] :][: agent["room"]]


def resume(ai: "AiSystem", entity: int, written: Mapping[str, Any]) -> None:
    """As if it had thought on the tick before. Its keys are as declared, and its timers start now."""
    values, world, tables = RESUME.defaults() | dict(written), ai.world, ai.tables
    nav, component = world.table(NAV_AGENT)[entity], world.table(AI_AGENT)[entity]
    nav["velocity"] = values["velocity"]
    if not (world.has(entity, AI_AGENT) and (behaviour := ai.behaviour_of(entity))):
        return
    place, last = ai.place_of(entity), world.tick - 1
    _remember(ai, entity, values)
    state, mind = find_state(behaviour, values["state"]), tables.minds[place]
    if behaviour.is_machine and state is None:
        return
    running = leaves_named(behaviour, state, values["node"])[values["nth"] - 1 :][:1]
    mind["behaviour"], mind["restarts"], mind["has_path"] = component["behaviour"], False, bool(running)
    mind["started"], mind["thought"] = last, max(last, 0)
    mind["entered"] = last - round(values["elapsed"] * world.rate)
    mind["home"] = world.table(TRANSFORM)["position"][entity]
    mind["base_speed"] = nav["speed"] if world.has(entity, NAV_AGENT) else NAV_AGENT.defaults()["speed"]
    component["state"] = mind["state"] = mind["previous_state"] = state.index if state else 0
    component["node"] = mind["node"] = running[0].index if running else 0
    component["status"] = mind["answer"] = Status.RUNNING if running else Status.IDLE
    tables.blackboards[place] = tables.first_blackboards[component["behaviour"] - 1]
    memories = memories_of(ai, entity)
    memories[:] = np.zeros(1, memories.dtype)
    memories["ticked"] = memories["preempted"] = NEVER
    if running:
        _run_down_to(ai, entity, behaviour.path(running[0]))


def _remember(ai: "AiSystem", entity: int, values: Mapping[str, Any]) -> None:
    world = ai.world
    senses, sensed = world.table(PERCEPTION)[entity], ai.senses.sensed[ai.place_of(entity)]
    for name in values.keys() & PERCEPTION.by_name.keys():
        senses[name] = values[name]
    senses["sees"], sensed["heading"] = values["sinceSeen"] == 0, values["heading"]
    for moment, age in ("seen", values["sinceSeen"]), ("heard", values["sinceHeard"]):
        tick = world.tick - 1 - round(age * world.rate)
        sensed[moment] = NEVER if age >= FAR else tick - (tick == NEVER)


def _run_down_to(ai: "AiSystem", entity: int, path: list[Node]) -> None:
    unit = ai.compiled.units[ai.tables.ai_agents["behaviour"][entity] - 1]
    memories, last = memories_of(ai, entity), ai.world.tick - 1
    for node, child in zip(path, [*path[1:], None], strict=True):
        memory, instruction = memories[node.index], ai.tables.instructions[unit.row(node)]
        memory["running"], memory["answer"], memory["since"] = True, Status.RUNNING, last
        if instruction["opcode"] == Opcode.STEPS and child:
            memory["cursor"] = unit.row(child) - instruction["child"]
        elif instruction["opcode"] in (Opcode.PATROL, Opcode.WANDER):
            _go_on_walking(ai, entity, instruction, memory)


def _go_on_walking(ai: "AiSystem", entity: int, instruction: Row, memory: Row) -> None:
    """Towards the NavAgent's target. One that is not seeking has just begun its pause."""
    nav, position = ai.tables.nav_agents[entity], ai.tables.transforms["position"][entity]
    if not nav["seeking"]:
        memory["until"] = ai.world.tick - 1 + instruction["ticks"]
    if instruction["opcode"] == Opcode.PATROL:
        points = ai.tables.points[instruction["first"] :][: instruction["count"]]
        nearest = np.linalg.norm(points - (nav["target"] if nav["seeking"] else position), axis=1).argmin()
        memory["cursor"] = (nearest + (not nav["seeking"])) % len(points)
    elif nav["seeking"]:
        ai.tables.blackboards["point"][ai.place_of(entity), instruction["slot"]] = nav["target"]
