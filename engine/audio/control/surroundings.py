"""What each tick works out before the voices: the listener, its room, the chat, and who has taken a step."""

import numpy as np

from engine.arrays import Row, Vec3
from engine.audio.components import HRTF
from engine.audio.control.spatialize import SPEED_OF_SOUND, hits, teleport_speed, travel_velocity
from engine.audio.control.tables import NO_EVENT, ControlTables
from engine.audio.control.takes import play_event
from engine.kernel import inlined, subkernel
from engine.scalars import i64
from engine.vectors import (
    ZERO,
    add,
    distance,
    flatten,
    length,
    load,
    load_quat,
    scale,
    store,
    sub,
    unrotate,
    vec,
)
from engine.world.records import NOBODY

_CROWDED_CHAT = 8
_KNEE_HEIGHT = 0.5
"""The ray for the floor starts this high, as a navmesh may lie a little under a stair's treads."""


@subkernel
def place_ear(control: ControlTables) -> None:
    ear, entity = control.ear[0], NOBODY
    for index in range(len(control.listeners)):
        if control.listeners[index].present:
            entity = index
            break
    position = ZERO if entity == NOBODY else load(control.poses[entity].position)
    before = load(ear.position) if ear.placed and ear.entity == entity else position
    store(ear.velocity, travel_velocity(before, position, control.clock[0].rate, teleport_speed(control)))
    store(ear.position, position)
    for lane in range(4):
        ear.quaternion[lane] = lane == 3 if entity == NOBODY else control.poses[entity].quaternion[lane]
    listener = control.default_listener[0] if entity == NOBODY else control.listeners[entity]
    ear.volume, ear.doppler, ear.hrtf = listener.volume, listener.doppler, listener.panningModel == HRTF
    ear.entity, ear.placed = entity, True


@subkernel
def follow_entities(control: ControlTables) -> None:
    """A one-shot goes where its entity goes, and stays where that was last."""
    for own in range(len(control.anchors)):
        anchor = control.anchors[own]
        if anchor.follows != NOBODY and control.own_sources[own].playing:
            if control.entities[anchor.follows].alive:
                store(anchor.position, load(control.poses[anchor.follows].position))
        else:
            anchor.follows = NOBODY


@subkernel
def shape_zones(control: ControlTables) -> None:
    """A Volume's shape is copied into its zone, where everything else looks for it."""
    for index in range(len(control.volumes)):
        volume, zone = control.volumes[index], control.zones[index]
        if volume.present and zone.present:
            zone.radius, zone.fade = volume.radius, volume.fade
            store(zone.size, load(volume.size))


@subkernel
def weigh_zones(control: ControlTables, ear: Row, report: bool) -> tuple[int, float]:
    """The zone that acts on an ear, with its weight. If `report`, every zone is told its own."""
    strongest, most = i64(NOBODY), 0.0
    for index in range(len(control.zones)):
        zone = control.zones[index]
        if zone.present:
            outside = _distance_outside(zone, control.poses[index], load(ear.position))
            weight = 1.0 if outside == 0 else 1 - outside / zone.fade if outside < zone.fade else 0.0
            if report:
                zone.weight = weight
            if weight > most:
                strongest, most = index, weight
    return strongest, most


@inlined
def _distance_outside(zone: Row, pose: Row, point: Vec3) -> float:
    offset, stretch = sub(point, load(pose.position)), load(pose.scale)
    if zone.radius > 0:
        return max(0.0, length(offset) - zone.radius * max(abs(stretch[0]), abs(stretch[1]), abs(stretch[2])))
    local, squared = unrotate(load_quat(pose.quaternion), offset), 0.0
    for axis in range(3):
        squared += max(0.0, abs(local[axis]) - abs(zone.size[axis] * stretch[axis]) / 2) ** 2
    return np.sqrt(squared)


@subkernel
def count_participants(control: ControlTables) -> None:
    chat, count = control.chat[0], 0
    for index in range(len(control.participants)):
        count += control.participants[index].present
    chat.participants = count
    chat.tier = 0 if count == 0 or not chat.enabled else 3 if count > _CROWDED_CHAT else 1


@subkernel
def take_steps(control: ControlTables) -> None:
    for index in range(len(control.footsteps)):
        feet = control.footsteps[index]
        if feet.present and _finishes_stride(control, index) and _is_heard_on_floor(control, index):
            feet.steps += 1
            if control.footstep_events[index] == NO_EVENT:
                control.sources[index].retrigger = True
            else:
                play_event(
                    control, control.footstep_events[index], index, load(control.poses[index].position)
                )


@inlined
def _finishes_stride(control: ControlTables, index: int) -> bool:
    """Strides are measured from the last footfall, so shuffling on the spot makes none."""
    feet, walk, clock = control.footsteps[index], control.walks[index], control.clock[0]
    position = flatten(load(control.poses[index].position), clock.flat)
    speed = length(travel_velocity(load(walk.position), position, clock.rate, np.float64(SPEED_OF_SOUND / 2)))
    was_put_here = not walk.placed or (speed == 0 and distance(load(walk.position), position) != 0)
    store(walk.position, position)
    walk.placed = True
    if was_put_here:
        store(walk.footfall, position)
    covered = sub(position, load(walk.footfall))
    if not length(covered) >= feet.stride:
        return False
    store(walk.footfall, sub(position, scale(covered, length(covered) % feet.stride / length(covered))))
    return speed >= feet.minSpeed


@inlined
def _is_heard_on_floor(control: ControlTables, index: int) -> bool:
    feet, position = control.footsteps[index], load(control.poses[index].position)
    if not feet.grounded or distance(position, load(control.ear[0].position)) > feet.range:
        return False
    if control.clock[0].flat or not control.has_floors:
        return control.clock[0].flat or position[1] <= feet.clearance
    knee, down = add(position, vec(0.0, _KNEE_HEIGHT, 0.0)), vec(0.0, -1.0, 0.0)
    return hits(control, knee, down, _KNEE_HEIGHT + feet.clearance, index)
