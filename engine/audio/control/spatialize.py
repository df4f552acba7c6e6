"""How an emitter sounds from a place: distance, pan, dulling, occlusion and Doppler."""

import math

import numpy as np

from engine.arrays import Row, Vec3
from engine.audio.control.emitters import entity_of, is_participant, position_of, source_of
from engine.audio.control.tables import ControlTables
from engine.audio.laws import HIGHEST_CUTOFF
from engine.kernel import inlined, kernel, subkernel
from engine.scalars import f32, i64
from engine.tables import invoke
from engine.vectors import add, cross, dot, length, load, load_quat, rotate, scale, store, sub, unrotate, vec
from engine.world.records import NOBODY

SPEED_OF_SOUND = 343.0

_SKIP_AT_SOURCE, _SKIP_AT_EAR, _NEVER_BLOCKED_WITHIN = 0.25, 0.5, 0.8
_SPREAD_RAYS = 12
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_TIER_CUTOFFS = (0.0, 8000.0, 5000.0, 3400.0)


@kernel
def hear(control: ControlTables, ear: Row, emitter: int, heard: Row) -> None:
    """Fill `heard` with an emitter's gain, pan and cutoff at `ear`, and the factors of that gain."""
    source, chats = source_of(control, emitter), is_participant(control, emitter)
    heard.falloff = heard.range_gain = heard.occlusion_gain = heard.listener_gain = heard.cone_gain = 1
    heard.distance = heard.occlusion = 0
    heard.pan, heard.cutoff, heard.spatial = source.pan, source.lowpass, source.spatial or chats
    if heard.spatial:
        store(heard.position, position_of(control, emitter))
        _locate(ear, heard)
        if chats:
            _carry_speech(control.chat[0], control.participants[emitter], source, heard)
        else:
            _carry(source, source.refDistance, source.maxDistance, source.rolloffFactor, heard)
        _occlude(control, ear, source, heard)
        if source.innerAngle < math.pi and heard.distance > 1e-6:
            heard.cone_gain = _cone_gain(control, ear, emitter, heard)
    heard.gain = source.volume * heard.falloff * heard.range_gain * heard.listener_gain * heard.occlusion_gain
    heard.gain *= heard.cone_gain


@subkernel
def _cone_gain(control: ControlTables, ear: Row, emitter: int, heard: Row) -> float:
    source, entity, facing = source_of(control, emitter), entity_of(control, emitter), vec(0.0, 0.0, 1.0)
    if entity != NOBODY:
        facing = rotate(load_quat(control.poses[entity].quaternion), facing)
    toward_ear = sub(load(ear.position), load(heard.position))
    angle = math.atan2(length(cross(facing, toward_ear)), dot(facing, toward_ear))
    if not angle > source.innerAngle:
        return 1.0
    span = source.outerAngle - source.innerAngle
    return 1 + (source.outerGain - 1) * (min((angle - source.innerAngle) / span, 1.0) if span > 0 else 1.0)


@inlined
def _locate(ear: Row, heard: Row) -> None:
    offset = sub(load(heard.position), load(ear.position))
    heard.distance, heard.listener_gain = length(offset), ear.volume
    pan = unrotate(load_quat(ear.quaternion), offset)[0] / heard.distance if heard.distance > 1e-6 else 0.0
    heard.pan = max(-1.0, min(pan, 1.0))
    if not math.isfinite(heard.distance + pan):
        heard.distance = heard.pan = heard.listener_gain = 0


@subkernel
def _carry(source: Row, near: float, far: float, rolloff: float, heard: Row) -> None:
    far = max(far, near)
    beyond = min(max(heard.distance, near), far) - near
    divisor = near + rolloff * beyond
    heard.falloff = near / divisor if divisor > 0 else 1.0
    if source.rangeFade > 0:
        inside = min(max((far - heard.distance) / source.rangeFade, 0.0), 1.0)
        heard.range_gain = inside * inside * (3 - 2 * inside)
    if source.distanceCutoff > 0 and heard.distance > near:
        _dull(heard, source.distanceCutoff, beyond / (far - near) if far > near else f32(1))


@inlined
def _carry_speech(chat: Row, participant: Row, source: Row, heard: Row) -> None:
    _carry(source, chat.minDistance, chat.maxDistance, chat.rolloffFactor, heard)
    if participant.muted or not chat.enabled:
        heard.listener_gain = 0
    elif 0 < chat.tier < len(_TIER_CUTOFFS):
        _dull(heard, f32(_TIER_CUTOFFS[chat.tier]), f32(1))


@subkernel
def _dull(heard: Row, cutoff: float, amount: float) -> None:
    """Close the filter a share of the way from open to `cutoff`, unless it is lower already."""
    reached = HIGHEST_CUTOFF * (cutoff / HIGHEST_CUTOFF) ** amount
    heard.cutoff = min(heard.cutoff, reached) if heard.cutoff > 0 else reached


@inlined
def _occlude(control: ControlTables, ear: Row, source: Row, heard: Row) -> None:
    heard.occlusion = source.occlusion
    if source.occlude and heard.distance >= _NEVER_BLOCKED_WITHIN and heard.range_gain > 0:
        hidden = _hidden_share(control, load(heard.position), load(ear.position), source.occlusionSpread)
        heard.occlusion = max(source.occlusion, hidden)
    if heard.occlusion > 0:
        audio = control.audio[0]
        heard.occlusion_gain = (1 - heard.occlusion) + audio.occlusionGain * heard.occlusion
        _dull(heard, audio.occlusionCutoff, heard.occlusion)


@subkernel
def _hidden_share(control: ControlTables, centre: Vec3, ear: Vec3, radius: float) -> float:
    """How much of a disc that faces the ear is behind walls. With no radius, one ray says all or nothing."""
    toward = _unit(sub(ear, centre))
    across = _unit(cross(toward, vec(0.0, 1.0, 0.0) if abs(toward[1]) < 0.9 else vec(1.0, 0.0, 0.0)))
    up, rays, hidden = cross(across, toward), _SPREAD_RAYS if radius > 0 else 1, 0
    for index in range(rays):
        out, angle = radius * math.sqrt((index + 0.5) / rays), index * _GOLDEN_ANGLE
        point = add(centre, add(scale(across, out * math.cos(angle)), scale(up, out * math.sin(angle))))
        direction, reach = _unit(sub(ear, point)), length(sub(ear, point)) - _SKIP_AT_SOURCE - _SKIP_AT_EAR
        origin = add(point, scale(direction, _SKIP_AT_SOURCE))
        hidden += hits(control, origin, direction, reach, i64(NOBODY))
    return hidden / rays


@inlined
def _unit(v: Vec3) -> Vec3:
    return scale(v, 1 / length(v))


@subkernel
def hits(control: ControlTables, origin: Vec3, direction: Vec3, reach: float, ignore: int) -> bool:
    ray = control.ray[0]
    store(ray.origin, origin)
    store(ray.direction, direction)
    ray.reach, ray.ignore = reach, ignore
    return control.ray_code != 0 and invoke(control.ray_code, control.ray_data) != 0


@inlined
def teleport_speed(control: ControlTables) -> float:
    """Anything as fast was put there, and did not travel."""
    return np.float64(control.audio[0].speedOfSound) / (1 if control.is_late else 2)


@inlined
def travel_velocity(before: Vec3, now: Vec3, tick_rate: int, too_fast: float) -> Vec3:
    velocity = scale(sub(now, before), float(tick_rate))
    return velocity if length(velocity) < too_fast else vec(0.0, 0.0, 0.0)


@subkernel
def doppler_shift(ear: Row, position: Vec3, velocity: Vec3, factor: float, speed_of_sound: float) -> float:
    """What motion along the line between source and ear multiplies the pitch by."""
    offset = sub(load(ear.position), position)
    if not 1e-6 < length(offset) < math.inf:
        return 1.0
    toward_ear, limit = _unit(offset), speed_of_sound / 2
    source_closing = min(max(factor * dot(velocity, toward_ear), -limit), limit)
    ear_closing = min(max(-factor * dot(load(ear.velocity), toward_ear), -limit), limit)
    return (speed_of_sound + ear_closing) / (speed_of_sound - source_closing)
