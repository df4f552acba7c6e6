"""Sets the strips and the reverb from the mix, the game's state, and what the world's entities ask for."""

import math

import numpy as np

from engine.arrays import Row, Table
from engine.audio.components import AUDIO, MASTER_BUS, MAX_BUSES, MAX_STATES
from engine.audio.laws import HIGHEST_CUTOFF, LOWEST_CUTOFF
from engine.audio.memory import copy_row
from engine.audio.mixer.dsp import aim, gain_of, retention
from engine.audio.mixer.filters import aim_filter
from engine.audio.mixer.inserts import tune_inserts
from engine.audio.mixer.strips import compression
from engine.audio.mixer.tables import AUDITION, SIMULATION, UNCHANGED, MixerTables
from engine.audio.mixer.voice_effects import choose_effect
from engine.audio.playhead import DEFAULT_RAMP, ramp_frames
from engine.kernel import inlined, subkernel
from engine.scalars import f32, i64

_DEFAULT_ROOM = np.float32(AUDIO.by_name["reverbRoom"].default)
_DEFAULT_DAMPING = np.float32(AUDIO.by_name["reverbDamping"].default)


@subkernel
def tune(tables: MixerTables, ramp: int) -> None:
    """Gains move over `ramp` frames. The game state is the simulation's, or failing that the audition's."""
    state = tables.state[0]
    half = state.tuned_revision % 2
    patch, snapshots = tables.settings.patches[half], tables.settings.snapshots[half]
    tick = tables.last_ticks[SIMULATION if tables.lanes[SIMULATION].sounding else AUDITION]
    if not (tables.lanes[SIMULATION].sounding or tables.lanes[AUDITION].sounding):
        _rest(tick, patch)
    _connect_strips(tables, patch, tick)
    for bus in range(len(tables.strips)):
        strip, effects = tables.strips[bus], _effects_of(tables, bus)
        if strip.awake:
            frames = ramp if strip.tuned else 0
            faders_after = 1.0 if bus == MASTER_BUS else tables.strips[strip.parent].fader.goal
            aim(strip.fader, faders_after * _blend(snapshots[bus], tick), frames)
            _tune_gates(tables, bus, patch, frames)
            is_games = tables.world_effects[bus].present or strip.game_effects.present
            tune_inserts(strip, effects, state.rate, 0 if is_games else frames)
            smoothing = 0 if _game_has_changed(tables, bus, tick) else frames
            _tune_filters(strip, effects, snapshots[bus], tick, smoothing)
            _tune_compressor(strip, effects, state.rate, smoothing)
            _tune_duck(strip, effects, state.rate)
            _tune_effect(tables, bus, snapshots[bus, tick.state], tick, frames)
            if tick.zone_bus == bus:
                strip.send += (tick.zone_send - strip.send) * tick.zone_weight
            strip.tuned = True
    _tune_reverb(tables.reverb[0], patch, tick)
    aim(state.main_gate, np.float64(patch.gates[MASTER_BUS]), ramp)
    aim(state.level, np.float64(patch.level), ramp)


@inlined
def _effects_of(tables: MixerTables, bus: int) -> Row:
    if tables.world_effects[bus].present:
        return tables.world_effects[bus]
    return tables.settings.bus_effects[tables.state[0].tuned_revision % 2, bus]


@inlined
def _connect_strips(tables: MixerTables, patch: Row, tick: Row) -> None:
    """Give each bus its parent, and wake those that are needed. A parent's number is below its child's."""
    strips = tables.strips
    for bus in range(len(strips)):
        strip, node_parent = strips[bus], tables.last_ticks[SIMULATION].node_parent[bus]
        strip.parent = node_parent - 1 if node_parent else patch.parents[bus]
        strip.lineage = 1 << bus | (0 if bus == MASTER_BUS else strips[strip.parent].lineage)
        strip.keyed, strip.has_children = _effects_of(tables, bus).duck, False
        strip.forced = tick.ducked[bus] + tables.last_ticks[AUDITION].ducked[bus] > 0
        strip.awake = strip.awake or strip.keyed or strip.forced or bus == MASTER_BUS
    for bus in range(len(strips) - 1, MASTER_BUS, -1):
        if strips[bus].awake:
            strips[strips[bus].parent].awake = strips[strips[bus].parent].has_children = True


@inlined
def _tune_gates(tables: MixerTables, bus: int, patch: Row, frames: int) -> None:
    """A solo lets through the buses that feed the soloed one, and opens its way to the output."""
    strip, parent, carries_solo = (
        tables.strips[bus],
        tables.strips[tables.strips[bus].parent],
        bus == MASTER_BUS,
    )
    passes = patch.soloed == 0 or patch.soloed & strip.lineage != 0
    for other in range(bus + 1, 0 if passes else len(tables.strips)):
        carries_solo |= patch.soloed >> other & tables.strips[other].lineage >> bus & 1 != 0
    aim(strip.own_gate, 0.0 if carries_solo and not passes else 1.0, frames)
    aim(strip.gate, np.float64(patch.gates[bus]) if passes or carries_solo else 0.0, frames)
    strip.gates_after = 1.0 if strip.parent == MASTER_BUS else parent.gate.goal * parent.gates_after


@inlined
def _rest(tick: Row, patch: Row) -> None:
    """What stands for a tick when no world is playing."""
    for state in range(MAX_STATES):
        tick.weights[state] = state == patch.initial_state
    tick.state, tick.room, tick.damping = patch.initial_state, _DEFAULT_ROOM, _DEFAULT_DAMPING


@subkernel
def _blend(snapshots: Table, tick: Row) -> float:
    """A bus's volume between the states. Written from the target's, so that equal volumes stay exact."""
    volume = target = np.float64(snapshots[tick.state].volume)
    for state in range(MAX_STATES):
        volume += tick.weights[state] * (snapshots[state].volume - target)
    return max(volume, 0.0)


@subkernel
def _game_has_changed(tables: MixerTables, bus: int, tick: Row) -> bool:
    """Origin smooths no AudioBusFx or snapshot's filter. Changes of the mix are ours, and are smoothed."""
    strip, effects = tables.strips[bus], tables.world_effects[bus]
    before, cutoffs = strip.game_effects, (tick.lowpass[bus], tick.highpass[bus])
    has_stepped = cutoffs != (strip.snapshot_lowpass, strip.snapshot_highpass)
    strip.snapshot_lowpass, strip.snapshot_highpass = cutoffs
    has_changed = effects.present != before.present or (
        effects.present
        and (
            (effects.lowpass, effects.highpass, effects.reverb)
            != (before.lowpass, before.highpass, before.reverb)
            or (effects.threshold, effects.ratio, effects.makeup)
            != (before.threshold, before.ratio, before.makeup)
        )
    )
    copy_row(before, effects)
    return has_changed or has_stepped


@inlined
def _tune_filters(strip: Row, effects: Row, snapshots: Table, tick: Row, frames: int) -> None:
    """Cutoffs blend by octaves, and a filter that is off counts as wide open."""
    lowpass, highpass, send = 0.0, 0.0, 0.0
    has_lowpass = has_highpass = False
    for state in range(MAX_STATES):
        weight, snapshot = tick.weights[state], snapshots[state]
        if weight > 0:
            low = effects.lowpass if snapshot.lowpass == UNCHANGED else snapshot.lowpass
            high = effects.highpass if snapshot.highpass == UNCHANGED else snapshot.highpass
            has_lowpass, has_highpass = has_lowpass or low > 0, has_highpass or high > 0
            lowpass += weight * math.log(np.float64(low) if low > 0 else HIGHEST_CUTOFF)
            highpass += weight * math.log(np.float64(high) if high > 0 else LOWEST_CUTOFF)
            send += weight * (effects.reverb if snapshot.reverb == UNCHANGED else snapshot.reverb)
    lowpass, highpass = math.exp(lowpass) if has_lowpass else 0.0, math.exp(highpass) if has_highpass else 0.0
    if strip.snapshot_lowpass and not 0 < lowpass < strip.snapshot_lowpass:
        lowpass = strip.snapshot_lowpass
    aim_filter(strip.lowpass, lowpass, frames)
    aim_filter(strip.highpass, max(highpass, strip.snapshot_highpass), frames)
    if send != strip.open_send:
        _settle(strip.send_lag, strip.send_lag.value + strip.open_send - send, 0.0, frames)
    strip.send = strip.open_send = send


@subkernel
def _settle(ramp: Row, start: float, goal: float, frames: int) -> None:
    ramp.value = ramp.goal = start
    ramp.left = 0
    aim(ramp, goal, frames)


@inlined
def _compressor_gain(strip: Row) -> float:
    return compression(strip, strip.envelope) * strip.makeup if strip.threshold > 0 else 1.0


@inlined
def _tune_compressor(strip: Row, effects: Row, rate: int, frames: int) -> None:
    before = _compressor_gain(strip)
    if effects.threshold < 0:
        strip.threshold, strip.makeup = gain_of(effects.threshold), gain_of(effects.makeup)
        strip.attack = retention(max(effects.attack, 0.0005), rate)
        strip.release = retention(max(effects.release, 0.005), rate)
        strip.squash = 1 - 1 / max(effects.ratio, 1.0)
    else:
        strip.threshold, strip.envelope, strip.reduction = 0, 0, 1
    if frames == 0 or _compressor_gain(strip) != before:
        _settle(strip.declick, strip.declick.value * before / _compressor_gain(strip), 1.0, frames)


@inlined
def _tune_duck(strip: Row, effects: Row, rate: int) -> None:
    if strip.keyed or strip.forced:
        strip.duck_bus, strip.duck_hold = effects.duckBus % MAX_BUSES, int(effects.duckHold * rate)
        strip.duck_floor, strip.duck_threshold = gain_of(-effects.duckDepth), gain_of(effects.duckThreshold)
        strip.duck_attack = retention(max(effects.duckAttack, 0.001), rate)
        strip.duck_release = retention(max(effects.duckRelease, 0.005), rate)


@inlined
def _tune_effect(tables: MixerTables, bus: int, snapshot: Row, tick: Row, ramp: int) -> None:
    """An action's choice of effect comes before the mix's, and the audition's before the simulation's."""
    strip, audition = tables.strips[bus], tables.last_ticks[AUDITION]
    chooser = audition if audition.effect[bus] else tick
    effect = i64(chooser.effect[bus] - 1 if chooser.effect[bus] else snapshot.effect)
    if effect != strip.effect or ramp == 0:
        blend = tick.state_blend if tick.weights[tick.state] < 1 else f32(0)
        frames = ramp_frames(
            chooser.effect_blend[bus] if chooser.effect[bus] else blend, tables.state[0].rate
        )
        choose_effect(tables, bus, effect, max(frames, DEFAULT_RAMP) if ramp else 0)
        strip.effect = effect


@inlined
def _tune_reverb(reverb: Row, patch: Row, tick: Row) -> None:
    """The mix sets the open air's reverb, unless the game has moved its own setting from the default."""
    room = np.float64(patch.room if tick.room == _DEFAULT_ROOM else tick.room)
    damping = np.float64(patch.damping if tick.damping == _DEFAULT_DAMPING else tick.damping)
    reverb.feedback = 0.7 + 0.28 * (room + (tick.zone_room - room) * tick.zone_weight)
    reverb.damping = 0.4 * (damping + (tick.zone_damping - damping) * tick.zone_weight)
