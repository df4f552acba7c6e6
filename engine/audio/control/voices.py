"""A voice's life in the world: it starts, follows its source, moves its playhead, and ends."""

import numpy as np

from engine.arrays import Row
from engine.audio.components import MUSIC_BUS, RATE, SINC
from engine.audio.control.emitters import (
    entity_of,
    is_participant,
    new_event,
    note_trap,
    position_of,
    source_of,
)
from engine.audio.control.routing import bus_of
from engine.audio.control.spatialize import doppler_shift, hear, teleport_speed, travel_velocity
from engine.audio.control.tables import (
    ALIASING,
    CULLED,
    DOPPLER_BY_DEFAULT,
    ENDED,
    FINISHED,
    LOOP_CULLED,
    LOOP_POINTS,
    MAX_LIVE_VOICES,
    NOISE_LOST,
    OFFSET_PAST_END,
    REMOVED,
    REPLACED,
    RETRIGGERED,
    STARTED,
    STOPPED,
    ControlTables,
)
from engine.audio.memory import copy_row
from engine.audio.playhead import (
    DEFAULT_RAMP,
    FRACTION_BITS,
    ONE_FRAME,
    frame_at,
    ramp_frames,
    stride_of,
    wrapped,
)
from engine.kernel import inlined, subkernel
from engine.scalars import boolean, f32, i64
from engine.vectors import distance, load, store
from engine.world.kernels import draw

_SLOWEST, _FASTEST = 1 / 16, 16.0
_LOOP_FLAG, _SPATIAL_FLAG = 1, 2
_NO_FADE = f32(0)
_UNREPORTED = i64(-1)
_NOTICED_SHIFT = 0.03
"""Half a semitone."""


@inlined
def level_at(voice: Row, frame: int) -> float:
    """The gain that a voice's ramp has reached, with the game's bus volumes."""
    done = min(max(frame - voice.ramp_start, 0) / voice.ramp_frames, 1.0)
    return voice.ramp_from * (1 - done) + voice.gain * voice.bus_gain * done


@inlined
def cursor_after_tick(control: ControlTables, voice: Row) -> int:
    moved = (control.state[0].frames - voice.delay) * stride_of(voice.speed, i64(RATE))
    return wrapped(voice.cursor + moved, voice.loop_start, voice.loop_end)


@inlined
def runs_out(control: ControlTables, voice: Row) -> bool:
    return cursor_after_tick(control, voice) >> FRACTION_BITS >= control.sounds[voice.sound].frames


@subkernel
def review_voices(control: ControlTables) -> None:
    """End the voices that their sources no longer want, and steer the rest."""
    for entity in range(len(control.sources)):
        if control.sources[entity].retrigger:
            control.sources[entity].playing = True
    for slot in range(control.state[0].voices):
        voice = control.voices[slot]
        if voice.fading:
            continue
        emitter = i64(voice.emitter)
        source, now = source_of(control, emitter), control.state[0].frame
        stop_frame = _stop_frame(control, emitter)
        if emitter < len(control.entities) and not control.entities[emitter].alive:
            end_voice(control, voice, _UNREPORTED, _NO_FADE, now)
        elif not source.present:
            end_voice(control, voice, REMOVED, _NO_FADE, now)
        elif not source.playing:
            end_voice(control, voice, STOPPED, source.fade, now)
        elif 0 < stop_frame < now + control.state[0].frames:
            source.playing = False
            end_voice(control, voice, STOPPED, source.fade, max(stop_frame, now))
        elif source.sound != voice.sound:
            end_voice(control, voice, REPLACED, _NO_FADE, now)
        elif source.retrigger:
            is_games = emitter < len(control.footsteps) and not control.footsteps[emitter].present
            end_voice(control, voice, RETRIGGERED, source.fade if is_games else _NO_FADE, now)
        elif is_out_of_range(control, emitter):
            mark_culled(control, emitter, boolean(True))
            end_voice(control, voice, CULLED, _NO_FADE, now)
        else:
            _steer(control, voice)


@inlined
def _stop_frame(control: ControlTables, emitter: int) -> int:
    own = emitter - len(control.sources)
    return 0 if own < 0 else frame_at(control.anchors[own].stop_at, i64(RATE))


@subkernel
def is_out_of_range(control: ControlTables, emitter: int) -> bool:
    reach = control.audio[0].cullDistance
    if reach == 0 or not (source_of(control, emitter).spatial or is_participant(control, emitter)):
        return False
    return distance(position_of(control, emitter), load(control.ear[0].position)) > reach


@subkernel
def mark_culled(control: ControlTables, emitter: int, out_of_range: bool) -> None:
    """A culled sound does not come back, except a loop that was only too far away."""
    source, row = source_of(control, emitter), control.emitters[emitter]
    source.playing = out_of_range and source.loop
    if source.loop and not out_of_range:
        note_trap(control, emitter, LOOP_CULLED, np.float64(source.priority))
    row.culled_on, row.out_of_range = control.clock[0].tick + 1, out_of_range


@subkernel
def end_voice(control: ControlTables, voice: Row, reason: int, fade: float, frame: int) -> None:
    """Part a voice from its emitter. It sounds on while it fades, from `frame`."""
    _restart_ramp(voice, fade, frame)
    voice.gain, voice.fading = 0, True
    control.emitters[voice.emitter].voiced = False
    if voice.emitter < len(control.playbacks):
        control.playbacks[voice.emitter].present = False
    if reason != _UNREPORTED:
        _announce(control, voice, ENDED).reason = reason


@inlined
def _restart_ramp(voice: Row, fade: float, frame: int) -> None:
    voice.ramp_from = level_at(voice, frame)
    voice.ramp_start, voice.ramp_frames = frame, ramp_frames(fade, i64(RATE))
    voice.fade, voice.changed = fade, True


@subkernel
def _announce(control: ControlTables, voice: Row, kind: int) -> Row:
    event = new_event(control, kind)
    event.entity, event.sound = entity_of(control, i64(voice.emitter)), voice.sound
    event.voice, event.bus = voice.id, voice.bus
    event.time += voice.delay / RATE
    return event


@subkernel
def start_voice(control: ControlTables, emitter: int) -> None:
    state, source = control.state[0], source_of(control, emitter)
    if state.voices >= min(len(control.voices), MAX_LIVE_VOICES):
        _cut_oldest_fade(control)
    voice, sound = control.voices[state.voices], control.sounds[source.sound]
    state.voices += 1
    state.last_id += 1
    voice.id, voice.emitter, voice.sound = state.last_id, emitter, source.sound
    voice.fresh, voice.fading, voice.ramp_frames = True, False, DEFAULT_RAMP
    voice.virtual, voice.swept = control.emitters[emitter].virtual, False
    voice.delay = max(frame_at(source.startAt, i64(RATE)) - state.frame, 0)
    voice.detune = (
        1 + source.pitchVariation * (2 * draw(control.clock[0]) - 1) if source.pitchVariation else 1
    )
    store(voice.position, position_of(control, emitter))
    _steer(control, voice)
    voice.on_beat = source.startAt > 0 or voice.bus == MUSIC_BUS
    offset = frame_at(source.startOffset, sound.rate)
    if 0 < voice.loop_end <= offset:
        offset = voice.loop_start + (offset - voice.loop_start) % (voice.loop_end - voice.loop_start)
    if offset >= sound.frames:
        note_trap(control, emitter, OFFSET_PAST_END, np.float64(source.startOffset))
    voice.cursor = min(offset, sound.frames) * ONE_FRAME
    _restart_ramp(voice, source.fade, state.frame + voice.delay)
    voice.ramp_from = 0 if source.fade > 0 else voice.gain * voice.bus_gain
    row = control.emitters[emitter]
    row.voiced, row.culled_on, row.out_of_range = True, 0, False
    _announce(control, voice, STARTED)
    if voice.spatial:
        _make_noise(control, emitter, source.volume)


@inlined
def _cut_oldest_fade(control: ControlTables) -> None:
    """Keep those that are heard within their limit. Virtual voices take only a row."""
    state, oldest, heard = control.state[0], control.state[0].voices - 1, 0
    for slot in range(state.voices - 1, -1, -1):
        oldest = slot if control.voices[slot].fading else oldest
        heard += not control.voices[slot].virtual
    if state.voices < len(control.voices) and (heard < MAX_LIVE_VOICES or not control.voices[oldest].fading):
        return
    state.voices -= 1
    for slot in range(oldest, state.voices):
        copy_row(control.voices[slot], control.voices[slot + 1])


@inlined
def _make_noise(control: ControlTables, emitter: int, loudness: float) -> None:
    for index in range(len(control.noises)):
        noise = control.noises[index]
        if noise.due == 0:
            noise.due, noise.loudness = control.clock[0].tick + 1, loudness
            noise.source = entity_of(control, emitter)
            store(noise.position, position_of(control, emitter))
            return
    if len(control.noises):
        note_trap(control, emitter, NOISE_LOST, np.float64(len(control.noises)))


@subkernel
def _steer(control: ControlTables, voice: Row) -> None:
    """Bring a voice into line with its source. Any change starts its ramp again."""
    emitter, heard, now = i64(voice.emitter), control.heard[0], control.state[0].frame
    source, sound = source_of(control, emitter), control.sounds[voice.sound]
    hear(control, control.ear[0], emitter, heard)
    pitch = _pitch(control, voice, source, heard)
    step = np.float64(pitch) * sound.rate / RATE
    if control.audio[0].resampler == SINC and step >= 2 and step == int(step):
        note_trap(control, emitter, ALIASING, step)
    loop_start, loop_end = _loop_points(source, sound)
    if source.loop and (
        0 < source.loopEnd <= source.loopStart or source.loopStart * sound.rate >= sound.frames
    ):
        note_trap(control, emitter, LOOP_POINTS, np.float64(0))
    bus = bus_of(control, emitter)
    bus_gain = control.routes[bus].gain
    moved = voice.gain != heard.gain or voice.pan != heard.pan or voice.cutoff != heard.cutoff
    looped = voice.loop_start != loop_start or voice.loop_end != loop_end
    if moved or looped or voice.pitch != pitch or voice.bus != bus:
        _restart_ramp(voice, source.fade, now)
    elif voice.bus_gain != bus_gain:
        left, frames = voice.ramp_start + voice.ramp_frames - now, control.state[0].frames
        voice.ramp_from, voice.swept = (
            level_at(voice, now),
            control.scratch[0].snapshots_moved and left <= frames,
        )
        voice.ramp_start, voice.ramp_frames = now, frames if voice.swept else max(left, DEFAULT_RAMP)
    voice.gain, voice.pan, voice.cutoff, voice.spatial = heard.gain, heard.pan, heard.cutoff, heard.spatial
    voice.pitch, voice.speed = pitch, np.float64(pitch) * sound.rate
    voice.loop_start, voice.loop_end, voice.bus, voice.bus_gain = loop_start, loop_end, bus, bus_gain
    voice.cursor = wrapped(voice.cursor, voice.loop_start, voice.loop_end)


@inlined
def _pitch(control: ControlTables, voice: Row, source: Row, heard: Row) -> float:
    pitch = np.float64(source.pitch * voice.detune)
    if heard.spatial:
        position = load(heard.position)
        ear, speed_of_sound = control.ear[0], np.float64(control.audio[0].speedOfSound)
        if source.doppler * ear.doppler > 0:
            velocity = travel_velocity(
                load(voice.position), position, control.clock[0].rate, teleport_speed(control)
            )
            shift = doppler_shift(ear, position, velocity, source.doppler * ear.doppler, speed_of_sound)
            if abs(shift - 1) > _NOTICED_SHIFT and source.doppler == ear.doppler == 1:
                note_trap(control, i64(voice.emitter), DOPPLER_BY_DEFAULT, shift)
            pitch *= shift
        store(voice.position, position)
    return f32(min(pitch, _FASTEST) if pitch > _SLOWEST else _SLOWEST)


@inlined
def _loop_points(source: Row, sound: Row) -> tuple[int, int]:
    if not source.loop:
        return 0, 0
    start = min(max(frame_at(source.loopStart, sound.rate), 0), sound.frames)
    end = min(frame_at(source.loopEnd, sound.rate), sound.frames)
    return start if start < sound.frames else 0, end if end > start else sound.frames


@subkernel
def advance_voices(control: ControlTables) -> None:
    """Move every playhead to the next tick's start, and drop the voices that are over."""
    state, kept, playing = control.state[0], 0, 0
    for slot in range(state.voices):
        voice = control.voices[slot]
        is_over = runs_out(control, voice)
        voice.cursor = cursor_after_tick(control, voice)
        if is_over and not voice.fading:
            source_of(control, i64(voice.emitter)).playing = False
            end_voice(control, voice, FINISHED, _NO_FADE, state.frame)
        voice.delay, voice.fresh, voice.changed, voice.swept = 0, False, False, False
        if is_over or (voice.fading and voice.ramp_start + voice.ramp_frames <= state.frame + state.frames):
            continue
        playing += not (voice.fading or voice.virtual)
        if not voice.fading and voice.emitter < len(control.playbacks):
            _report(voice, control.playbacks[voice.emitter])
        if kept != slot:
            copy_row(control.voices[kept], voice)
        kept += 1
    state.voices, control.audio[0].activeSources = kept, playing


@inlined
def _report(voice: Row, playback: Row) -> None:
    playback.present, playback.voice, playback.sound, playback.bus = True, voice.id, voice.sound, voice.bus
    playback.cursor, playback.pitch = voice.cursor / ONE_FRAME, voice.pitch
    playback.gain, playback.pan, playback.lowpass = voice.gain, voice.pan, voice.cutoff
    playback.flags = _LOOP_FLAG * (voice.loop_end > 0) + _SPATIAL_FLAG * voice.spatial
    playback.loopStart, playback.loopEnd = voice.loop_start, voice.loop_end
