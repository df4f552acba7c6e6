"""Writes a world's tick into a mixer's feed. It changes nothing in the world."""

from dataclasses import dataclass

from engine.arrays import Row, Table
from engine.audio.components import FIRST_USER_BUS, MAX_BUSES, MAX_STATES, RATE, SINC
from engine.audio.control.spatialize import hear
from engine.audio.control.surroundings import weigh_zones
from engine.audio.control.tables import MAX_LIVE_VOICES, ControlTables
from engine.audio.control.voices import level_at, runs_out
from engine.audio.memory import copy_row, fence
from engine.audio.mixer.feed import CUES, TICKS, Feed
from engine.kernel import inlined, kernel
from engine.scalars import boolean, i64
from engine.tables import Tables
from engine.world.records import NOBODY

_OFFLINE_BACKLOG = 2 * RATE


@dataclass(frozen=True, eq=False)
class FeedWriter(Tables):
    control: ControlTables
    feed: Feed
    sounds: Table
    """Where the mixer keeps each handle's samples."""
    camera: Table
    """An ear that, once placed, is heard in place of the world's listener."""


@kernel
def send(writer: FeedWriter) -> int:
    """Answers 1 when an offline mixer must render before the next tick. A live one just misses ticks."""
    control, feed, flow = writer.control, writer.feed, writer.feed.flow[0]
    if not flow.open:
        return 0
    if _has_room(flow):
        tick = feed.ticks[flow.ticks_written % TICKS]
        tick.epoch, tick.cues = flow.epoch, _describe_voices(writer)
        tick.frame, tick.frames = control.state[0].frame, control.state[0].frames
        _describe_direction(control.direction[0], tick)
        _describe_routes(control.routes, tick)
        _describe_room(writer, tick)
        _copy_bus_effects(control.bus_effects, feed.bus_effects[flow.ticks_written % TICKS])
        fence()
        flow.cues_written += tick.cues
        flow.ticks_written += 1
    backlog = control.state[0].frame - feed.ticks[flow.ticks_read % TICKS].frame
    return int(flow.lead == 0 and (backlog >= _OFFLINE_BACKLOG or not _has_room(flow)))


@inlined
def _has_room(flow: Row) -> bool:
    cues_waiting = flow.cues_written - flow.cues_read
    return flow.ticks_written - flow.ticks_read < TICKS and cues_waiting + MAX_LIVE_VOICES <= CUES


@inlined
def _describe_direction(direction: Row, tick: Row) -> None:
    frames = direction.blend_frames
    done = min((tick.frame + tick.frames - direction.blend_start) / frames, 1.0) if frames else 1.0
    for state in range(MAX_STATES):
        tick.weights[state] = direction.blend_from[state] * (1 - done) + done * (state == direction.state)
    tick.state, tick.state_blend = direction.state, frames / RATE
    for bus in range(MAX_BUSES):
        tick.effect[bus], tick.effect_blend[bus] = direction.effect[bus], direction.effect_blend[bus]
        tick.ducked[bus] = tick.frame < direction.duck_until[bus]


@inlined
def _describe_routes(routes: Table, tick: Row) -> None:
    for bus in range(MAX_BUSES):
        route = routes[bus]
        tick.node_parent[bus] = 1 + route.parent if route.declared else 0
        tick.lowpass[bus], tick.highpass[bus] = route.lowpass, route.highpass


@inlined
def _describe_room(writer: FeedWriter, tick: Row) -> None:
    control = writer.control
    ear = writer.camera[0] if writer.camera[0].placed else control.ear[0]
    tick.room, tick.damping = control.audio[0].reverbRoom, control.audio[0].reverbDamping
    strongest, tick.zone_weight = weigh_zones(control, ear, boolean(False))
    if strongest != NOBODY:
        zone = control.zones[strongest]
        tick.zone_bus, tick.zone_send = zone.bus, zone.send
        tick.zone_room, tick.zone_damping = zone.room, zone.damping


@inlined
def _copy_bus_effects(by_entity: Table, by_bus: Table) -> None:
    for bus in range(MAX_BUSES):
        by_bus[bus].present = False
    for entity in range(len(by_entity) - 1, -1, -1):
        effects = by_entity[entity]
        if effects.present:
            is_users = effects.userBus >= FIRST_USER_BUS
            copied = by_bus[(effects.userBus if is_users else effects.bus) % MAX_BUSES]
            copy_row(copied, effects)
            copied.duck = effects.duck and not is_users


@inlined
def _describe_voices(writer: FeedWriter) -> int:
    """Returns how many cues it wrote. A virtual voice has none, so the mixer fades it out, and in again."""
    voices, first = writer.control.voices[: writer.control.state[0].voices], writer.feed.flow[0].cues_written
    count = 0
    for slot in range(len(voices)):
        if not voices[slot].virtual and count < MAX_LIVE_VOICES:
            _describe_voice(writer, voices[slot], writer.feed.cues[(first + count) % CUES])
            count += 1
    return count


@inlined
def _describe_voice(writer: FeedWriter, voice: Row, cue: Row) -> None:
    control, sound, now = writer.control, writer.sounds[voice.sound], writer.control.state[0].frame
    cue.pages, cue.page_frames = sound.pages, sound.page_frames
    cue.frames, cue.channels = sound.frames, sound.channels
    cue.id, cue.bus, cue.delay, cue.cursor = voice.id, voice.bus, voice.delay, voice.cursor
    cue.speed, cue.loop_start, cue.loop_end = voice.speed, voice.loop_start, voice.loop_end
    cue.fresh, cue.changed, cue.on_beat = voice.fresh, voice.changed, voice.on_beat
    cue.swept, cue.sinc = voice.swept, control.audio[0].resampler == SINC
    cue.hrtf = voice.spatial and control.ear[0].hrtf
    cue.ends = voice.fading or runs_out(control, voice)
    cue.fade, cue.ramp_delay = voice.fade, max(voice.ramp_start - now - voice.delay, 0)
    cue.ramp_left = max(voice.ramp_start + voice.ramp_frames - now, 0)
    cue.level, cue.gain = level_at(voice, now), voice.gain * voice.bus_gain
    cue.pan, cue.cutoff = voice.pan, voice.cutoff
    if writer.camera[0].placed and voice.spatial and not voice.fading:
        heard = control.heard[0]
        hear(control, writer.camera[0], i64(voice.emitter), heard)
        reached = cue.level / cue.gain if cue.level < cue.gain else 1.0
        cue.gain, cue.pan, cue.cutoff = heard.gain * voice.bus_gain, heard.pan, heard.cutoff
        cue.level = cue.gain * reached
