"""Sets the strips and the reverb from the mix, the game's state, and what the world's entities ask for."""

import math

import numpy as np

from engine.arrays import Row, Table
from engine.audio.components import AUDIO, MASTER_BUS, MAX_BUSES, MAX_STATES
from engine.audio.laws import HIGHEST_CUTOFF, LOWEST_CUTOFF
from engine.audio.memory import copy_row
from engine.audio.mixer.dsp import aim, gain_of, retention
from engine.audio.mixer.filters import aim_filter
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
    master_volume = _blend(snapshots[MASTER_BUS], tick)
    for bus in range(len(tables.strips)):
        strip, effects = tables.strips[bus], tables.world_effects[bus]
        if not effects.present:
            effects = tables.settings.bus_effects[half, bus]
        strip.keyed = effects.duck
        strip.forced = tick.ducked[bus] + tables.last_ticks[AUDITION].ducked[bus] > 0
        strip.awake = strip.awake or strip.keyed or strip.forced or bus == MASTER_BUS
        if strip.awake:
            frames = ramp if strip.tuned else 0
            volume = master_volume * (1.0 if bus == MASTER_BUS else _blend(snapshots[bus], tick))
            aim(strip.fader, volume, frames)
            aim(strip.gate, np.float64(patch.gates[bus]), frames)
            smoothing = 0 if _game_has_changed(strip, tables.world_effects[bus]) else frames
            _tune_filters(strip, effects, snapshots[bus], tick, smoothing)
            _tune_compressor(strip, effects, state.rate, smoothing)
            _tune_duck(strip, effects, state.rate)
            _tune_effect(tables, bus, snapshots[bus, tick.state], tick, frames)
            if tick.zone_bus == bus:
                strip.send += (tick.zone_send - strip.send) * tick.zone_weight
            strip.tuned = True
    _tune_reverb(tables.reverb[0], patch, tick)
    aim(state.main_gate, np.float64(patch.main_gate), ramp)
    aim(state.level, np.float64(patch.level), ramp)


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
def _game_has_changed(strip: Row, effects: Row) -> bool:
    """Origin does not smooth a change of an AudioBusFx. Changes of the mix are ours, and are smoothed."""
    before = strip.game_effects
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
    return has_changed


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
    aim_filter(strip.lowpass, math.exp(lowpass) if has_lowpass else 0.0, frames)
    aim_filter(strip.highpass, math.exp(highpass) if has_highpass else 0.0, frames)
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
