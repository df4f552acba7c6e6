"""The actions that ask the NavAgent to go somewhere. The last request of a think wins."""

import math

from engine.ai.records import FAILURE, NONE, RUNNING, SUCCESS, UNKNOWN, code
from engine.ai.runtime.operands import read, read_point
from engine.ai.runtime.tables import AiTables
from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.components import NAV_AGENT, NavStatus
from engine.scalars import f32, i64
from engine.vectors import ZERO, add, distance, load, scale, store, sub, vec
from engine.world.kernels import FNV_START, fnv1a

_ARRIVED, _UNREACHABLE = code(NavStatus.ARRIVED), code(NavStatus.UNREACHABLE)
_STOP_DISTANCE = f32(NAV_AGENT.by_name["stopDistance"].default)
_SAME_GOAL = f32(0.05)
_AT_POINT = f32(0.15)
_TOUCHING = f32(1e-4)
_FLEE_BEYOND = f32(1)
_DRAW_BITS = 16
_DRAW_MASK = (1 << _DRAW_BITS) - 1


@subkernel
def move_to(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    found, goal = _locate(ai, think, node, memory)
    if not found:
        return FAILURE
    if _nav_says(ai, think, _ARRIVED, goal) or memory.left <= _stop_distance(ai, think):
        return SUCCESS
    if memory.running and _nav_says(ai, think, _UNREACHABLE, goal):
        return FAILURE
    return _request(ai, think, node, goal)


@subkernel
def chase(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    found, quarry = _locate(ai, think, node, memory)
    if not found:
        return FAILURE
    return SUCCESS if memory.left <= node.range else _request(ai, think, node, quarry)


@subkernel
def flee(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    found, threat = _locate(ai, think, node, memory)
    if not found:
        return FAILURE
    position, gap = load(think.position), f32(memory.left)
    if gap >= node.range:
        return SUCCESS
    away = scale(sub(position, threat), f32(1) / gap) if gap > _TOUCHING else vec(1.0, 0.0, 0.0)
    return _request(ai, think, node, add(position, scale(away, node.range - gap + _FLEE_BEYOND)))


@subkernel
def patrol(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    if not memory.running:
        memory.cursor, memory.until = _nearest_point(ai, node, load(think.position)), 0
    if think.tick < memory.until:
        return RUNNING
    point = min(memory.cursor, node.count - 1)  # a live edit may have shortened the route
    goal = load(ai.points[node.first + point])
    if not _is_at(ai, think, memory, goal):
        return _request(ai, think, node, goal)
    if point == node.count - 1 and not node.loops:
        return SUCCESS
    memory.cursor, memory.until = (point + 1) % node.count, think.tick + node.ticks
    return RUNNING


@subkernel
def wander(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    kept = ai.blackboards[think.agent, node.slot].point
    if not memory.running or load(kept) == ZERO:
        store(kept, _draw_goal(ai, think, node, i64(0)))
    if think.tick < memory.until:
        return RUNNING
    goal = load(kept)
    if not (_is_at(ai, think, memory, goal) or _nav_says(ai, think, _UNREACHABLE, goal)):
        return _request(ai, think, node, goal)
    memory.cursor += 1
    memory.until = think.tick + node.ticks
    store(kept, _draw_goal(ai, think, node, i64(memory.cursor)))
    return RUNNING


@subkernel
def _draw_goal(ai: AiTables, think: Row, node: Row, count: int) -> Vec3:
    """Origin's draw: a hash of the agent, the tick and the count, with no seed."""
    count += ai.wander_salts[think.agent]
    bits = i64(fnv1a(fnv1a(fnv1a(FNV_START, ai.entities[think.entity].handle), think.tick), count))
    angle = (bits & _DRAW_MASK) / (_DRAW_MASK + 1) * math.tau
    reach = (bits >> _DRAW_BITS & _DRAW_MASK) / (_DRAW_MASK + 1) * node.range
    across, along = reach * math.cos(angle), reach * math.sin(angle)
    offset = vec(across, along, 0.0) if ai.clock[0].flat else vec(across, 0.0, along)
    return add(load(ai.minds[think.agent].home), offset)


@inlined
def _nearest_point(ai: AiTables, node: Row, position: Vec3) -> int:
    nearest, least = 0, math.inf
    for point in range(node.count):
        gap = distance(position, load(ai.points[node.first + point]))
        if gap < least:
            nearest, least = point, gap
    return nearest


@inlined
def _locate(ai: AiTables, think: Row, node: Row, memory: Row) -> tuple[bool, Vec3]:
    """Whether the node's subject has a place, and where. Its distance is left in `memory.left`."""
    found, point = read_point(ai, think, node.operand)
    memory.left = distance(load(think.position), point) if found else math.nan
    return found, point


@inlined
def _is_at(ai: AiTables, think: Row, memory: Row, goal: Vec3) -> bool:
    memory.left = distance(load(think.position), goal)
    return _nav_says(ai, think, _ARRIVED, goal) or memory.left <= max(_stop_distance(ai, think), _AT_POINT)


@inlined
def _nav_says(ai: AiTables, think: Row, status: int, goal: Vec3) -> bool:
    nav = ai.nav_agents[think.entity]
    return nav.present and nav.status == status and distance(load(nav.target), goal) < _SAME_GOAL


@inlined
def _stop_distance(ai: AiTables, think: Row) -> float:
    nav = ai.nav_agents[think.entity]
    return nav.stopDistance if nav.present else _STOP_DISTANCE


@subkernel
def _request(ai: AiTables, think: Row, node: Row, goal: Vec3) -> int:
    think.moves, think.speed = True, ai.minds[think.agent].base_speed
    store(think.goal, goal)
    if node.speed != NONE:
        value_type, speed, _ = read(ai, think, node.speed)
        if value_type != UNKNOWN:
            think.speed = speed
    return RUNNING
