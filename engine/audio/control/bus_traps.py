"""Notes the traps of buses, their effects and snapshots, in the tick in which each first bites."""

import math

import numpy as np

from engine.arrays import Row
from engine.audio.components import FIRST_USER_BUS, MASTER_BUS, MAX_BUSES
from engine.audio.control import tables as traps
from engine.audio.control.tables import BUS_TRAPS, ControlTables
from engine.audio.laws import MOST_DRIVE, NOTICED_BOOST
from engine.kernel import inlined, subkernel
from engine.scalars import i64
from engine.world.incidents import note
from engine.world.records import NOBODY

_NOTICED_GAIN = 10 ** (3 / 20)


@subkernel
def check_buses(control: ControlTables) -> None:
    """Sets of buses have a bit for each."""
    sounding, taken = _sounding_buses(control), 0
    for place in range(len(control.effect_entities)):
        entity = control.effect_entities[place]
        effects = control.bus_effects[entity]
        bus = i64(effects.userBus if effects.userBus >= FIRST_USER_BUS else effects.bus) % MAX_BUSES
        if effects.present and taken >> bus & 1:
            _note(control, place, traps.SECOND_EFFECTS, entity, bus, 0.0)
        elif effects.present:
            taken |= 1 << bus
            _check_record(control, place, bus)
            if sounding >> bus & 1:
                _check_inserts(control, bus, entity, effects)
                _check_sounding_record(control, place, bus)
    for bus in range(MAX_BUSES):
        if (sounding & ~taken) >> bus & 1:
            _check_inserts(control, bus, i64(NOBODY), control.mix_inserts[bus])
    _check_nodes(control)


@subkernel
def _note(control: ControlTables, place: int, trap: int, entity: int, bus: int, value: float) -> None:
    """`place` tells apart those that one trap can catch: it is a bus, or a record's place in its list."""
    incident = control.bus_incidents[place * BUS_TRAPS + trap]
    note(incident, control.clock[0].tick, entity, bus * BUS_TRAPS + trap, value)


@inlined
def _sounding_buses(control: ControlTables) -> int:
    buses = 0
    for slot in range(control.state[0].voices):
        buses |= 1 << control.voices[slot].bus
    for bus in range(MAX_BUSES - 1, MASTER_BUS, -1):
        buses |= (buses >> bus & 1) << control.routes[bus].parent
    return buses


@inlined
def _check_record(control: ControlTables, place: int, bus: int) -> None:
    entity = control.effect_entities[place]
    effects = control.bus_effects[entity]
    if effects.makeup != 0 and effects.threshold == 0:
        _note(control, place, traps.MAKEUP_ALONE, entity, bus, 0.0)
    if effects.userBus >= FIRST_USER_BUS and effects.duck:
        _note(control, place, traps.USER_BUS_DUCK, entity, bus, 0.0)
    if effects.userBus >= FIRST_USER_BUS and not control.routes[bus].declared:
        _note(control, place, traps.EFFECTS_WITHOUT_NODE, entity, bus, 0.0)


@inlined
def _check_sounding_record(control: ControlTables, place: int, bus: int) -> None:
    entity = control.effect_entities[place]
    effects = control.bus_effects[entity]
    if effects.distortion > 0:
        drive = 1 + (MOST_DRIVE - 1) * np.float64(effects.distortion)
        slope = 1 + effects.distortionMix * (drive / math.tanh(drive) - 1)
        boost = 20 * math.log10(slope) + effects.makeup * (effects.threshold < 0)
        if boost >= NOTICED_BOOST:
            _note(control, place, traps.DISTORTION_BOOST, entity, bus, boost)
    for byte in range(control.effect_bytes.shape[1] if control.is_late else 0):
        if control.effect_bytes[entity, byte] != control.first_effect_bytes[place, byte]:
            _note(control, place, traps.UNSMOOTHED, entity, bus, 0.0)


@inlined
def _check_inserts(control: ControlTables, bus: int, entity: int, inserts: Row) -> None:
    gain = np.float64(control.routes[bus].gain)
    if gain >= _NOTICED_GAIN or 0 < gain <= 1 / _NOTICED_GAIN:
        if inserts.threshold < 0:
            _note(control, bus, traps.FADER_BEFORE_COMPRESSOR, entity, bus, gain)
        elif inserts.distortion > 0:
            _note(control, bus, traps.FADER_BEFORE_DISTORTION, entity, bus, gain)
    for number in range(len(control.snapshot_lists) - len(control.own_snapshots)):
        lists = control.snapshot_lists[number]
        is_wider = 0 < inserts.lowpass < lists.lowpass[bus] or 0 < lists.highpass[bus] < inserts.highpass
        if is_wider and control.snapshots[lists.entity].weight > 0:
            _note(control, bus, traps.OPENS_FILTER, lists.entity, bus, 0.0)


@inlined
def _check_nodes(control: ControlTables) -> None:
    taken = 0
    for place in range(len(control.node_entities)):
        entity = control.node_entities[place]
        node = control.nodes[entity]
        bus = i64(node.index) % MAX_BUSES
        if node.present and taken >> bus & 1:
            _note(control, place, traps.SECOND_NODE, entity, bus, 0.0)
        elif node.present:
            taken |= 1 << bus
            if node.parent >= node.index:
                _note(control, place, traps.LATE_PARENT, entity, bus, np.float64(node.parent))
