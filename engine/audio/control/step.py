"""Sound's turn in a tick."""

import numpy as np

from engine.arrays import Row
from engine.audio.components import RATE
from engine.audio.control.bus_traps import check_buses
from engine.audio.control.emitters import new_event
from engine.audio.control.routing import route_buses
from engine.audio.control.surroundings import (
    count_participants,
    follow_entities,
    place_ear,
    shape_zones,
    take_steps,
    weigh_zones,
)
from engine.audio.control.tables import BEAT, EVENTS_BEFORE_NOTICE, ControlTables
from engine.audio.control.takes import run_events
from engine.audio.control.voice_limits import admit_voices
from engine.audio.control.voices import advance_voices, review_voices
from engine.kernel import kernel, subkernel
from engine.scalars import boolean, i64
from engine.tables import invoke
from engine.world.records import NOBODY

_ON_THE_TICK = 1e-7
_MOST_BEATS_IN_A_TICK = 16


@kernel
def step(control: ControlTables) -> int:
    """Answers 1 when the events, or an offline mixer's feed, must be emptied before the next tick."""
    state, clock, scratch = control.state[0], control.clock[0], control.scratch[0]
    state.frame = clock.tick * RATE // clock.rate
    state.frames = (clock.tick + 1) * RATE // clock.rate - state.frame
    place_ear(control)
    follow_entities(control)
    shape_zones(control)
    weigh_zones(control, control.ear[0], boolean(True))
    count_participants(control)
    route_buses(control)
    take_steps(control)
    run_events(control)
    review_voices(control)
    admit_voices(control)
    check_buses(control)
    feed_is_full = scratch.writer_code != 0 and invoke(scratch.writer_code, scratch.writer_data) != 0
    advance_voices(control)
    for entity in range(len(control.music)):
        if control.music[entity].present:
            _keep_time(control, control.music[entity], entity)
    if control.score_clock[0].present:
        _keep_time(control, control.score_clock[0], i64(NOBODY))
    return int(feed_is_full or scratch.events >= EVENTS_BEFORE_NOTICE)


@subkernel
def _keep_time(control: ControlTables, music: Row, entity: int) -> None:
    """Send the beats that fall in this tick, and set the outputs for the start of the next."""
    clock, per_bar = control.clock[0], max(i64(music.beatsPerBar), 1)
    beat_seconds = 60 / np.float64(max(music.bpm, 1))
    first = i64(max((clock.tick / clock.rate - music.start) / beat_seconds, 0.0))
    beat = first
    for beat in range(first, first + _MOST_BEATS_IN_A_TICK):
        time = music.start + beat * beat_seconds
        if time * clock.rate + _ON_THE_TICK >= clock.tick + 1:
            break
        if time * clock.rate + _ON_THE_TICK >= clock.tick:
            event = new_event(control, BEAT)
            event.entity, event.time = entity, time
            event.bar, event.beat = beat // per_bar + 1, beat % per_bar + 1
    music.bar, music.beat = ((beat - 1) // per_bar + 1, (beat - 1) % per_bar + 1) if beat else (0, 0)
    music.nextBeat = music.start + beat * beat_seconds
    music.nextBar = music.start + -(-beat // per_bar) * per_bar * beat_seconds
