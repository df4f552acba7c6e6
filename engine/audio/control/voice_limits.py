"""Who gets a voice: the cull by distance, each sound's own limit, and the cap.

Contenders are listed oldest first, so of two equals the earlier one is the weaker.
"""

from engine.arrays import Row
from engine.audio.components import MAX_VOICES, RATE
from engine.audio.control.emitters import entity_of, new_event, source_of
from engine.audio.control.spatialize import hear
from engine.audio.control.tables import CULLED, ENDED, ControlTables
from engine.audio.control.voices import end_voice, is_out_of_range, mark_culled, runs_out, start_voice
from engine.audio.memory import copy_row
from engine.audio.playhead import frame_at
from engine.kernel import inlined, subkernel
from engine.scalars import boolean, f32, i64

_NO_VOICE = i64(-1)


@subkernel
def admit_voices(control: ControlTables) -> None:
    scratch = control.scratch[0]
    scratch.contenders = 0
    for slot in range(control.state[0].voices):
        voice = control.voices[slot]
        if not (voice.fading or _is_finishing(control, voice)):
            voice.virtual = False
            _contend(control, i64(voice.emitter), slot, voice.gain)
    has_newcomers = False
    for emitter in range(len(control.emitters)):
        source_of(control, emitter).retrigger = False
        if _wants_voice(control, emitter):
            _consider(control, emitter)
            has_newcomers = True
    for emitter in range(len(control.emitters) if has_newcomers else 0):
        if control.emitters[emitter].admitted:
            start_voice(control, emitter)
        control.emitters[emitter].admitted = control.emitters[emitter].virtual = False


@inlined
def _is_finishing(control: ControlTables, voice: Row) -> bool:
    """A one-shot in its last tick takes no place from another."""
    return voice.loop_end == 0 and runs_out(control, voice)


@inlined
def _wants_voice(control: ControlTables, emitter: int) -> bool:
    source, state = source_of(control, emitter), control.state[0]
    if not (source.present and source.playing) or control.emitters[emitter].voiced:
        return False
    is_loaded = source.sound < len(control.sounds) and control.sounds[source.sound].frames > 0
    return is_loaded and frame_at(source.startAt, i64(RATE)) < state.frame + state.frames


@subkernel
def _consider(control: ControlTables, emitter: int) -> None:
    source = source_of(control, emitter)
    if not is_out_of_range(control, emitter):
        _make_room_for(control, i64(source.sound))
        hear(control, control.ear[0], emitter, control.heard[0])
        control.emitters[emitter].admitted = True
        _contend(control, emitter, _NO_VOICE, control.heard[0].gain)
    elif not (source.loop and control.emitters[emitter].out_of_range):
        _refuse(control, emitter, boolean(True))


@inlined
def _make_room_for(control: ControlTables, sound: int) -> None:
    """At a sound's own limit, its oldest voice goes."""
    limit, count = control.sounds[sound].limit, 0
    for place in range(control.scratch[0].contenders - 1 if limit else -1, -1, -1):
        count += control.contenders[place].sound == sound
        if count == limit:
            _evict(control, place, boolean(False))
            return


@subkernel
def _contend(control: ControlTables, emitter: int, voice: int, gain: float) -> None:
    scratch, source = control.scratch[0], source_of(control, emitter)
    newest = control.contenders[scratch.contenders]
    newest.emitter, newest.voice, newest.gain = emitter, voice, gain
    newest.sound, newest.priority = source.sound, source.priority
    scratch.contenders += 1
    if scratch.contenders > min(control.audio[0].maxVoices, MAX_VOICES):
        weakest = i64(0)
        for place in range(1, scratch.contenders):
            one, other = control.contenders[place], control.contenders[weakest]
            if one.priority < other.priority or (one.priority == other.priority and one.gain < other.gain):
                weakest = place
        _evict(control, weakest, source_of(control, control.contenders[weakest].emitter).virtualize)


@subkernel
def _evict(control: ControlTables, place: int, plays_on: bool) -> None:
    scratch, loser = control.scratch[0], control.contenders[place]
    if loser.voice == _NO_VOICE:
        control.emitters[loser.emitter].admitted = control.emitters[loser.emitter].virtual = plays_on
        if not plays_on:
            _refuse(control, loser.emitter, boolean(False))
    elif plays_on:
        control.voices[loser.voice].virtual = True
    else:
        mark_culled(control, loser.emitter, boolean(False))
        end_voice(control, control.voices[loser.voice], CULLED, f32(0), control.state[0].frame)
    scratch.contenders -= 1
    for later in range(place, scratch.contenders):
        copy_row(control.contenders[later], control.contenders[later + 1])


@subkernel
def _refuse(control: ControlTables, emitter: int, out_of_range: bool) -> None:
    mark_culled(control, emitter, out_of_range)
    source, event = source_of(control, emitter), new_event(control, ENDED)
    event.entity, event.sound, event.bus = entity_of(control, emitter), source.sound, source.bus
    event.reason = CULLED
