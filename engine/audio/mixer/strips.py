"""The buses' chain, from the voices' sums to the limiter."""

import math

from engine.arrays import Array, Row
from engine.audio.components import FIRST_USER_BUS, MASTER_BUS
from engine.audio.memory import floats_at
from engine.audio.mixer.dsp import add_into, advance, apply_ramp, clear, flushed, retention
from engine.audio.mixer.filters import apply_filter, forget
from engine.audio.mixer.inserts import add_echo, distort, equalise, forget_inserts
from engine.audio.mixer.reverb import INPUT_GAIN, add_reverb, silence_reverb
from engine.audio.mixer.tables import OUTPUT_TAP, TAP_FRAMES, MixerTables
from engine.audio.mixer.voice_effects import apply_effects
from engine.kernel import inlined, kernel, subkernel
from engine.scalars import boolean, i64

_KEY_DECAY = 0.9995
_DUCK_SETTLED = 1e-9
_LIMITER_KNEE = 0.8
_LIMITER_RELEASE = 0.1


@kernel
def mix_buses(tables: MixerTables) -> None:
    """Leaves the finished slice in master's block."""
    master, state, is_sent_to = tables.buses[MASTER_BUS], tables.state[0], boolean(False)
    frames = state.slice
    for bus in range(len(tables.strips)):
        strip = tables.strips[bus]
        if strip.awake:
            apply_ramp(strip.fader, tables.buses[bus], frames)
            clear(tables.children[bus], frames if strip.has_children else 0)
            is_sent_to = is_sent_to or _sends(strip)
    for frame in range(frames):
        tables.sends[frame] = 0
    _plan_ducks(tables, boolean(True))
    for bus in range(len(tables.strips) - 1, FIRST_USER_BUS - 1, -1):
        _run_strip(tables, bus, frames)
    _plan_ducks(tables, boolean(False))
    for turn in range(1, FIRST_USER_BUS + 1):
        _run_strip(tables, turn % FIRST_USER_BUS, frames)  # master goes last
    add_reverb(tables, master, frames, is_sent_to)
    _limit(state, master, frames)
    apply_ramp(state.hush, master, frames)
    apply_ramp(state.main_gate, master, frames)
    _tap(tables, i64(OUTPUT_TAP), master, frames)
    apply_ramp(state.level, master, frames)


@subkernel
def _plan_ducks(tables: MixerTables, of_extra_buses: bool) -> None:
    """Origin's ducks are among its four buses, and hear user buses through their effects.

    A duck of or under an extra bus is planned before any effect has run, as each may be the other's key.
    """
    frames, patch = tables.state[0].slice, tables.settings.patches[tables.state[0].tuned_revision % 2]
    for bus in range(len(tables.strips)):
        strip, key = tables.strips[bus], tables.strips[bus].duck_bus
        if not strip.awake or (max(bus, key) >= FIRST_USER_BUS) != of_extra_buses:
            continue
        if strip.keyed:
            clear(tables.key, frames)
            add_into(tables.key, tables.buses[key], frames)
            if of_extra_buses:
                _add_descendants(tables, key, frames)
            elif tables.strips[key].has_children and (key != MASTER_BUS or patch.is_late):
                add_into(tables.key, tables.children[key], frames)
        _plan_duck(strip, tables.key, tables.ducks[bus], frames)


@inlined
def _add_descendants(tables: MixerTables, key: int, frames: int) -> None:
    for bus in range(key + 1, len(tables.strips) if key != MASTER_BUS else 0):
        if tables.strips[bus].awake and tables.strips[bus].lineage >> key & 1:
            add_into(tables.key, tables.buses[bus], frames)


@subkernel
def _run_strip(tables: MixerTables, bus: int, frames: int) -> None:
    strip, block, rate = tables.strips[bus], tables.buses[bus], tables.state[0].rate
    if not strip.awake:
        return
    apply_ramp(strip.own_gate, block, frames)
    if strip.has_children:
        add_into(block, tables.children[bus], frames)
    apply_effects(tables, bus, frames)
    apply_filter(strip.highpass, boolean(True), block, frames, rate)
    apply_filter(strip.lowpass, boolean(False), block, frames, rate)
    equalise(strip, block, frames, rate)
    distort(strip, block, frames, rate)
    if strip.threshold > 0:
        _compress(strip, block, frames)
    apply_ramp(strip.declick, block, frames)
    add_echo(strip, tables.delay_lines[bus], block, frames, rate)
    for frame in range(frames if strip.ducking else 0):
        block[2 * frame] *= tables.ducks[bus, frame]
        block[2 * frame + 1] *= tables.ducks[bus, frame]
    if bus != MASTER_BUS:
        apply_ramp(strip.gate, block, frames)
        add_into(tables.children[strip.parent], block, frames)
    if _sends(strip):
        _send(strip, block, tables.sends, frames)
    _tap(tables, bus, block, frames)


@inlined
def _send(strip: Row, block: Array, sends: Array, frames: int) -> None:
    gain, moving = INPUT_GAIN * strip.gates_after, min(strip.send_lag.left, frames)
    for frame in range(moving):
        sends[frame] += gain * (strip.send + advance(strip.send_lag)) * _mono(block, frame)
    steady = gain * strip.send
    for frame in range(max(moving, 0), frames):
        sends[frame] += steady * _mono(block, frame)


@inlined
def _mono(block: Array, frame: int) -> float:
    """The reverb would never get over a sample that is no number."""
    total = block[2 * frame] + block[2 * frame + 1]
    return total if math.isfinite(total) else 0.0


@inlined
def _sends(strip: Row) -> bool:
    return strip.send > 0 or strip.send_lag.left > 0


@inlined
def compression(strip: Row, envelope: float) -> float:
    """The compressor's gain at a level, before its make-up."""
    return (strip.threshold / envelope) ** strip.squash if envelope > strip.threshold else 1.0


@inlined
def _peak(block: Array, frame: int) -> float:
    return max(abs(block[2 * frame]), abs(block[2 * frame + 1]))


@subkernel
def _plan_duck(strip: Row, key: Array, gains: Array, frames: int) -> None:
    """Work out the duck's gain for each frame. A trigger carries on from wherever the gain is."""
    strip.ducking = strip.keyed or strip.forced or strip.duck_dip > 0
    envelope, dip, held, depth = strip.duck_envelope, strip.duck_dip, strip.duck_held, 1 - strip.duck_floor
    for frame in range(frames if strip.ducking else 0):
        peak = _peak(key, frame) if strip.keyed else 0.0
        envelope = peak if peak > envelope else envelope * _KEY_DECAY
        triggered = strip.forced or (strip.keyed and envelope > strip.duck_threshold)
        held = strip.duck_hold + 1 if triggered else max(held - 1, 0)
        goal = depth if held else 0.0
        dip = goal + (dip - goal) * (strip.duck_attack if goal > dip else strip.duck_release)
        if dip < _DUCK_SETTLED:
            dip = 0.0
        gains[frame] = 1 - dip
    strip.duck_envelope = flushed(envelope) if strip.keyed else 0.0
    strip.duck_dip, strip.duck_held = dip, held


@subkernel
def _compress(strip: Row, block: Array, frames: int) -> None:
    envelope, reduction = strip.envelope, strip.reduction
    for frame in range(frames):
        peak = _peak(block, frame)
        envelope = peak + (envelope - peak) * (strip.attack if peak > envelope else strip.release)
        reduction = compression(strip, envelope)
        block[2 * frame] *= reduction * strip.makeup
        block[2 * frame + 1] *= reduction * strip.makeup
    strip.envelope, strip.reduction = flushed(envelope), reduction


@subkernel
def _limit(state: Row, block: Array, frames: int) -> None:
    envelope, release = state.limiter, retention(_LIMITER_RELEASE, state.rate)
    for frame in range(frames):
        if not math.isfinite(block[2 * frame] + block[2 * frame + 1]):
            block[2 * frame] = block[2 * frame + 1] = 0
        peak = _peak(block, frame)
        envelope = max(peak, envelope * release + peak * (1 - release))
        if envelope > _LIMITER_KNEE:
            room = 1 - _LIMITER_KNEE
            gain = (_LIMITER_KNEE + room * math.tanh((envelope - _LIMITER_KNEE) / room)) / envelope
            block[2 * frame] *= gain
            block[2 * frame + 1] *= gain
    state.limiter = flushed(envelope)


@subkernel
def _tap(tables: MixerTables, tap: int, block: Array, frames: int) -> None:
    """A slice never crosses a multiple of its greatest length, so it never wraps round the ring."""
    ring = floats_at(i64(tables.taps[tap, tables.state[0].frame % TAP_FRAMES].ctypes.data))
    for sample in range(2 * frames):
        ring[sample] = block[sample]


@subkernel
def forget_tails(tables: MixerTables) -> None:
    """Empty everything that would ring on after its input has stopped."""
    for bus in range(len(tables.strips)):
        forget(tables.strips[bus].highpass.biquad)
        forget(tables.strips[bus].lowpass.biquad)
        forget_inserts(tables.strips[bus])
        for number in range(tables.effect_units.shape[1]):
            unit = tables.effect_units[bus, number]
            unit.age = 0
            forget(unit.highpass)
            forget(unit.lowpass)
    silence_reverb(tables)
