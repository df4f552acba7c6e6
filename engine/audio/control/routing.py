"""Where each bus leads, and what the game's volumes and snapshots make of it in this tick."""

import numpy as np

from engine.audio.components import FIRST_USER_BUS, MASTER_BUS, MAX_BUSES, SFX_BUS, VOICE_BUS
from engine.audio.control.emitters import is_participant, note_trap, source_of
from engine.audio.control.tables import UNDECLARED_BUS, ControlTables
from engine.audio.laws import HIGHEST_CUTOFF, LOWEST_CUTOFF
from engine.kernel import inlined, subkernel
from engine.scalars import f32


@subkernel
def route_buses(control: ControlTables) -> None:
    audio, routes = control.audio[0], control.routes
    volumes = audio.master, audio.music, audio.sfx, audio.ui
    for bus in range(MAX_BUSES):
        route = routes[bus]
        route.parent, route.declared = control.mix_parents[bus], False
        route.volume = volumes[bus] if bus < FIRST_USER_BUS else f32(1)
        route.snapshot, route.lowpass, route.highpass = 1, 0, 0
    for entity in control.node_entities:
        node = control.nodes[entity]
        if node.present and FIRST_USER_BUS <= node.index < MAX_BUSES and not routes[node.index].declared:
            route = routes[node.index]
            route.parent = node.parent if node.parent < node.index else MASTER_BUS
            route.volume, route.declared = node.volume, True
    control.scratch[0].snapshots_moved = False
    for number in range(len(control.snapshot_lists)):
        _blend_snapshot(control, number)
    for bus in range(MAX_BUSES):
        route = routes[bus]
        route.gain = route.volume * route.snapshot * (routes[route.parent].gain if bus else f32(1))


@inlined
def _blend_snapshot(control: ControlTables, number: int) -> None:
    """Those of entities come first, and then those of the mix."""
    lists, own = (
        control.snapshot_lists[number],
        number - len(control.snapshot_lists) + len(control.own_snapshots),
    )
    snapshot = control.snapshots[lists.entity] if own < 0 else control.own_snapshots[own]
    before = snapshot.weight
    step = 1 / (np.float64(snapshot.fade) * control.clock[0].rate) if snapshot.fade > 0 else 1.0
    weight = min(before + step, 1.0) if snapshot.active else max(before - step, 0.0)
    snapshot.weight = weight if snapshot.present else 0.0
    control.scratch[0].snapshots_moved |= snapshot.weight != before
    for bus in range(MAX_BUSES if snapshot.weight > 0 else 0):
        route = control.routes[bus]
        route.snapshot *= 1 + snapshot.weight * (np.float64(lists.volume[bus]) - 1)
        if lists.lowpass[bus] > 0:
            cutoff = HIGHEST_CUTOFF * (lists.lowpass[bus] / HIGHEST_CUTOFF) ** snapshot.weight
            route.lowpass = min(route.lowpass, cutoff) if route.lowpass else cutoff
        if lists.highpass[bus] > 0:
            cutoff = LOWEST_CUTOFF * (lists.highpass[bus] / LOWEST_CUTOFF) ** snapshot.weight
            route.highpass = max(route.highpass, cutoff)


@inlined
def bus_of(control: ControlTables, emitter: int) -> int:
    source = source_of(control, emitter)
    if source.userBus:
        if control.routes[source.userBus % MAX_BUSES].declared:
            return source.userBus % MAX_BUSES
        note_trap(control, emitter, UNDECLARED_BUS, np.float64(source.userBus))
    return VOICE_BUS if source.bus == SFX_BUS and is_participant(control, emitter) else source.bus % MAX_BUSES
