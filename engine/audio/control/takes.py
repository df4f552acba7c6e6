"""AudioEvents: whether one plays, which take, and how that is varied. Each play is a one-shot.

Events are numbered as `ControlTables.takes` lists them: those of entities, then those of the mix.
"""

import numpy as np

from engine.arrays import Row, Vec3
from engine.audio.components import MAX_TAKES, RANDOM, ROUND_ROBIN
from engine.audio.control.emitters import note_trap
from engine.audio.control.tables import ONE_SHOT_DROPPED, ControlTables
from engine.audio.memory import copy_row
from engine.kernel import inlined, kernel, subkernel
from engine.scalars import i64
from engine.vectors import load, store
from engine.world.records import NOBODY

STREAM_LABEL = "og.audio"

_WORD = 0xFFFFFFFF


def stream_start(seed: int, label: str = STREAM_LABEL) -> int:
    """The first state of one of Origin's random streams."""
    state = seed & _WORD
    for letter in label:
        state = (state ^ ord(letter)) * 0x01000193 & _WORD
    state = (state ^ state >> 16) * 0x21F0AAAD & _WORD
    state = (state ^ state >> 15) * 0x735A2D97 & _WORD
    return state ^ state >> 15 or 1


@subkernel
def _draw(state: Row) -> float:
    """The next number from 0 up to 1 in the stream that all events share."""
    bits = state.random = (state.random + 0x9E3779B9) & _WORD
    bits = (bits ^ bits >> 15) * (bits | 1) & _WORD
    bits ^= (bits + (bits ^ bits >> 7) * (bits | 61)) & _WORD
    return (bits ^ bits >> 14) / 2.0**32


@inlined
def _event_of(control: ControlTables, number: int) -> Row:
    own = number - len(control.takes) + len(control.own_events)
    return control.audio_events[control.takes[number].entity] if own < 0 else control.own_events[own]


@subkernel
def run_events(control: ControlTables) -> None:
    for number in range(len(control.takes)):
        event, entity = _event_of(control, number), i64(control.takes[number].entity)
        if event.trigger and entity != NOBODY:
            event.trigger = False
            play_event(control, number, entity, load(control.poses[entity].position))
        event.voices = 0
    for own in range(control.one_shots if len(control.takes) else 0):
        source, number = control.own_sources[own], i64(control.anchors[own].event) - 1
        if source.playing and number >= 0:
            source.playing = _event_of(control, number).present
            _event_of(control, number).voices += source.playing


@kernel
def free_one_shot(control: ControlTables) -> int:
    """The next idle emitter of the pool, or failing that the one whose turn it is."""
    direction = control.direction[0]
    own = i64(direction.next_one_shot)
    for offset in range(control.one_shots):
        if not control.own_sources[(own + offset) % control.one_shots].playing:
            own = (own + offset) % control.one_shots
            break
    direction.next_one_shot = (own + 1) % control.one_shots
    if control.own_sources[own].playing:
        note_trap(control, len(control.sources) + own, ONE_SHOT_DROPPED, np.float64(control.one_shots))
    return own


@kernel
def play_event(control: ControlTables, number: int, follows: int, position: Vec3) -> bool:
    """Ask for one play, which follows an entity or stays at a point. Returns whether it was granted."""
    event, takes, now = (
        _event_of(control, number),
        control.takes[number],
        control.clock[0].tick / control.clock[0].rate,
    )
    count, oldest = _plays_of(control, number) if event.maxVoices else (0, 0)
    is_full = 0 < event.maxVoices <= count
    is_cooling = event.played > 0 and now - event.last < event.cooldown
    if not (event.present and takes.playable) or is_cooling or (is_full and not event.steal):
        return False
    own = free_one_shot(control)
    if is_full:
        control.own_sources[oldest].playing = False
    event.index = _choose(event, takes, control.state[0])
    event.played, event.last = event.played + 1, now
    source, anchor = control.own_sources[own], control.anchors[own]
    copy_row(source, control.event_source[0])
    anchor.jitter = 10 ** (_jitter(control.state[0], event.volumeJitter) / 20)
    source.sound, source.volume = takes.sounds[event.index], event.volume * anchor.jitter
    source.pitch = event.pitch * 2 ** (_jitter(control.state[0], event.pitchJitter) / 12)
    source.bus, source.userBus, source.priority = event.bus, event.userBus, event.priority
    source.spatial, source.refDistance, source.maxDistance = (
        event.spatial,
        event.refDistance,
        event.maxDistance,
    )
    anchor.event, anchor.play, anchor.follows, anchor.stop_at = number + 1, event.played, follows, 0
    store(anchor.position, position)
    return True


@inlined
def _plays_of(control: ControlTables, number: int) -> tuple[int, int]:
    """How many of an event's plays are sounding, and the emitter of the oldest."""
    count = oldest = 0
    for own in range(control.one_shots):
        if control.own_sources[own].playing and control.anchors[own].event == number + 1:
            if count == 0 or control.anchors[own].play < control.anchors[oldest].play:
                oldest = own
            count += 1
    return count, oldest


@inlined
def _jitter(state: Row, most: float) -> float:
    return (2 * _draw(state) - 1) * most if most > 0 else 0.0


@inlined
def _choose(event: Row, takes: Row, state: Row) -> int:
    playable, last = i64(takes.playable), i64(event.index)
    if event.order == RANDOM:
        return _by_weight(takes, _draw(state))
    if event.order == ROUND_ROBIN:
        later = playable >> (last + 1) << (last + 1) if event.played else 0
        return _item(later if later else playable, np.float64(0))
    bag = offered = event.bag & playable
    if bag == 0:
        bag, others = playable, playable & ~(1 << last)
        offered = others if event.played and others else playable
    take = _item(offered, _draw(state))
    event.bag = bag & ~(1 << take)
    return take


@subkernel
def _item(takes: int, share: float) -> int:
    """The take that lies a share of the way through a set, which has a bit for each."""
    count = 0
    for take in range(MAX_TAKES):
        count += takes >> take & 1
    skipped = int(share * count)
    for take in range(MAX_TAKES):
        skipped -= takes >> take & 1
        if skipped < 0:
            return take
    return 0


@inlined
def _by_weight(takes: Row, share: float) -> int:
    total = running = 0.0
    for take in range(MAX_TAKES):
        total += takes.weights[take]
    for take in range(MAX_TAKES):
        running += takes.weights[take]
        if running > share * total:
            return take
    return _item(i64(takes.playable), share)
