"""Reading keys, fields and literals, and writing the built-in keys."""

import math

import numpy as np

from engine.ai import records
from engine.ai.records import BOOLEAN, BUILT_IN_SLOTS, HANDLE, NONE, NUMBER, POINT, UNKNOWN
from engine.ai.runtime.tables import AiTables, Fields
from engine.ai.terms import FAR
from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.scalars import f32, i64
from engine.vectors import ZERO, distance, length, load, store
from engine.world.kernels import index_of
from engine.world.records import NOBODY

_SELF = BUILT_IN_SLOTS["self"]
_POSITION = BUILT_IN_SLOTS["position"]
_SEES = BUILT_IN_SLOTS["sees"]
_HEARD = BUILT_IN_SLOTS["heard"]
_TARGET = BUILT_IN_SLOTS["target"]
_TARGET_POSITION = BUILT_IN_SLOTS["targetPosition"]
_TARGET_DISTANCE = BUILT_IN_SLOTS["targetDistance"]
_LAST_SEEN = BUILT_IN_SLOTS["lastSeen"]
_SINCE_SEEN = BUILT_IN_SLOTS["sinceSeen"]
_HEARD_AT = BUILT_IN_SLOTS["heardAt"]
_SINCE_HEARD = BUILT_IN_SLOTS["sinceHeard"]
ELAPSED = BUILT_IN_SLOTS["elapsed"]


@inlined
def read(ai: AiTables, think: Row, index: int) -> tuple[int, float, Vec3]:
    """An operand's type, its value as a number (NaN if unknown), and its point if it is one."""
    operand = ai.operands[index]
    if operand.slot != NONE:
        slot = ai.blackboards[think.agent, operand.slot]
        if slot.type != UNKNOWN:
            return i64(slot.type), slot.number, load(slot.point)
    if operand.type == UNKNOWN:
        return UNKNOWN, math.nan, ZERO
    if operand.storage == records.LITERAL:
        return operand.type, operand.number, load(operand.point)
    return _read_field(ai.fields, operand, think.entity)


@subkernel
def _read_field(fields: Fields, operand: Row, entity: int) -> tuple[int, float, Vec3]:
    if not fields.bytes[operand.present + entity * operand.byte_stride]:
        return UNKNOWN, math.nan, ZERO
    item, storage, point = operand.item + entity * operand.stride, operand.storage, ZERO
    if storage == records.FLOAT:
        number = np.float64(fields.floats[item])
    elif storage == records.UNSIGNED:
        number = np.float64(fields.unsigned[item])
    elif storage == records.BYTE:
        number = np.float64(fields.bytes[item])
    elif storage == records.DOUBLE:
        number = np.float64(fields.doubles[item])
    elif storage == records.INT:
        number = np.float64(fields.ints[item])
    elif storage == records.LONG:
        number = np.float64(fields.longs[item])
    else:
        third = fields.floats[item + 2] if storage == records.TRIPLE else f32(0)
        point = fields.floats[item], fields.floats[item + 1], third
        number = np.float64(length(point))
    return operand.type, float(number), point


@subkernel
def read_point(ai: AiTables, think: Row, index: int) -> tuple[bool, Vec3]:
    """Whether an operand is a point or a living entity, and where that is."""
    value_type, number, point = read(ai, think, index)
    if value_type == HANDLE:
        entity = index_of(ai.entities, int(number))
        if entity != NOBODY:
            return True, load(ai.transforms[entity].position)
    return value_type == POINT, point


@subkernel
def write_built_in_keys(ai: AiTables, think: Row, mind: Row) -> None:
    keys, senses, position = ai.blackboards[think.agent], ai.perceptions[think.entity], load(think.position)
    has_senses = senses.present
    target = senses.target if has_senses else 0
    sees = has_senses and senses.sees
    last_seen = load(senses.lastSeen) if has_senses else position
    target_position = last_seen if target else position
    if sees and index_of(ai.entities, target) != NOBODY:
        target_position = load(ai.transforms[index_of(ai.entities, target)].position)
    _put(keys[_SELF], HANDLE, np.float64(ai.entities[think.entity].handle))
    _put(keys[_TARGET], HANDLE, np.float64(target))
    _put(keys[_SEES], BOOLEAN, np.float64(sees))
    _put(keys[_HEARD], BOOLEAN, np.float64(has_senses and senses.heard))
    _put(keys[_TARGET_DISTANCE], NUMBER, distance(position, target_position) if target else FAR)
    _put(keys[_SINCE_SEEN], NUMBER, senses.sinceSeen if has_senses else FAR)
    _put(keys[_SINCE_HEARD], NUMBER, senses.sinceHeard if has_senses else FAR)
    _put(keys[ELAPSED], NUMBER, np.float64(f32(think.tick - mind.entered) * ai.clock[0].dt))
    _put_point(keys[_POSITION], position)
    _put_point(keys[_TARGET_POSITION], target_position)
    _put_point(keys[_LAST_SEEN], last_seen)
    _put_point(keys[_HEARD_AT], load(senses.heardAt) if has_senses else position)


@inlined
def _put(slot: Row, value_type: int, number: float) -> None:
    slot.type, slot.number = value_type, number


@inlined
def _put_point(slot: Row, point: Vec3) -> None:
    slot.type, slot.number = POINT, length(point)
    store(slot.point, point)
