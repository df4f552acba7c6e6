"""The buses' chain, from the voices' sums to the limiter."""

import math

from engine.arrays import Array, Row
from engine.audio.components import MASTER_BUS
from engine.audio.memory import floats_at
from engine.audio.mixer.dsp import add_into, advance, apply_ramp, flushed, retention
from engine.audio.mixer.filters import apply_filter, forget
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
        if tables.strips[bus].awake:
            apply_ramp(tables.strips[bus].fader, tables.buses[bus], frames)
    for bus in range(len(tables.strips)):  # before any insert, as each bus may be another's key
        if tables.strips[bus].awake:
            _plan_duck(
                tables.strips[bus], tables.buses[tables.strips[bus].duck_bus], tables.ducks[bus], frames
            )
    for frame in range(frames):
        tables.sends[frame] = 0
    apply_ramp(tables.strips[MASTER_BUS].gate, master, frames)
    for turn in range(1, len(tables.strips) + 1):
        bus = turn % len(tables.strips)  # master goes last
        if tables.strips[bus].awake:
            is_sent_to = is_sent_to or _sends(tables.strips[bus])
            _run_strip(tables, bus, frames)
    add_reverb(tables, master, frames, is_sent_to)
    _limit(state, master, frames)
    apply_ramp(state.hush, master, frames)
    apply_ramp(state.main_gate, master, frames)
    _tap(tables, i64(OUTPUT_TAP), master, frames)
    apply_ramp(state.level, master, frames)


@inlined
def _run_strip(tables: MixerTables, bus: int, frames: int) -> None:
    strip, block = tables.strips[bus], tables.buses[bus]
    apply_effects(tables, bus, frames)
    apply_filter(strip.highpass, boolean(True), block, frames, tables.state[0].rate)
    apply_filter(strip.lowpass, boolean(False), block, frames, tables.state[0].rate)
    if strip.threshold > 0:
        _compress(strip, block, frames)
    apply_ramp(strip.declick, block, frames)
    for frame in range(frames if strip.ducking else 0):
        block[2 * frame] *= tables.ducks[bus, frame]
        block[2 * frame + 1] *= tables.ducks[bus, frame]
    if bus != MASTER_BUS:
        apply_ramp(strip.gate, block, frames)
        add_into(tables.buses[MASTER_BUS], block, frames)
    for frame in range(frames if _sends(strip) else 0):
        send = INPUT_GAIN * (strip.send + advance(strip.send_lag))
        tables.sends[frame] += send * (block[2 * frame] + block[2 * frame + 1])
    _tap(tables, bus, block, frames)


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
        for number in range(tables.effect_units.shape[1]):
            unit = tables.effect_units[bus, number]
            unit.age = 0
            forget(unit.highpass)
            forget(unit.lowpass)
    silence_reverb(tables)
