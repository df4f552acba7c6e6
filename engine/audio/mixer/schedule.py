"""When each tick is played, and what a pause or a seek does to the sound."""

from engine.arrays import Row
from engine.audio.components import RATE
from engine.audio.memory import copy_row, fence
from engine.audio.mixer.cues import follow_cues, let_go
from engine.audio.mixer.dsp import aim
from engine.audio.mixer.feed import TICKS, Feed
from engine.audio.mixer.strips import forget_tails
from engine.audio.mixer.tables import SIMULATION, SLICE, MixerTables
from engine.audio.mixer.tuning import tune
from engine.audio.playhead import DEFAULT_RAMP
from engine.kernel import inlined, kernel, subkernel
from engine.scalars import boolean, i64

_AT_ONCE = i64(0)
_LATE_TICKS_BEFORE_SLIP = 120
"""More than a world runs to catch up after a stall, so that only lost time makes the music slip."""
_EARLIEST_SECONDS = 0.5


@kernel
def play_ticks(tables: MixerTables) -> int:
    """Play the ticks whose time has come, and answer how many frames may pass before looking again."""
    state, frames = tables.state[0], i64(SLICE)
    was_silent = state.voices == 0 and not tables.lanes[SIMULATION].sounding
    for number in range(len(tables.lanes)):
        _notice_break(tables, number)
    if state.hush.goal == 0 and state.hush.left == 0:
        _finish_hush(tables)
    for number in range(len(tables.lanes)):
        is_hushing = number == SIMULATION and state.hush.goal == 0
        frames = min(frames, state.hush.left if is_hushing else _play_lane(tables, number))
    if state.untuned or state.tuned_revision != state.revision:
        state.untuned, state.tuned_revision = False, state.revision
        fence()
        tune(tables, _AT_ONCE if was_silent and not tables.reverb[0].ringing else DEFAULT_RAMP)
    return frames


@inlined
def _feed_of(tables: MixerTables, lane: int) -> Feed:
    return tables.simulation if lane == SIMULATION else tables.audition


@subkernel
def _notice_break(tables: MixerTables, number: int) -> None:
    """When a world's time breaks off, the audition's voices fade. For the simulation, all sound does."""
    lane, epoch = tables.lanes[number], _feed_of(tables, number).flow[0].epoch
    if lane.epoch != epoch:
        lane.epoch, lane.anchored, lane.end = epoch, False, 0
        if number == SIMULATION and lane.sounding:
            aim(tables.state[0].hush, 0.0, DEFAULT_RAMP)
        elif lane.sounding:
            _release(tables, number, boolean(False))
            _fall_silent(tables, number)


@subkernel
def _finish_hush(tables: MixerTables) -> None:
    """The output has faded to nothing, so the simulation's voices and every tail can go without a click."""
    state, others_play = tables.state[0], False
    for slot in range(state.voices):
        voice = tables.voices[slot]
        if voice.lane == SIMULATION:
            voice.orphan = voice.spent = True
        others_play = others_play or not voice.spent
    for bus in range(len(tables.strips)):
        tables.world_effects[bus].present = False
    forget_tails(tables)
    _fall_silent(tables, SIMULATION)
    aim(state.hush, 1.0, DEFAULT_RAMP if others_play else _AT_ONCE)


@subkernel
def _fall_silent(tables: MixerTables, lane: int) -> None:
    tick = tables.last_ticks[lane]
    tables.lanes[lane].sounding, tick.zone_weight = False, 0
    for bus in range(len(tables.strips)):
        tick.effect[bus], tick.ducked[bus] = 0, False
        tick.node_parent[bus], tick.lowpass[bus], tick.highpass[bus] = 0, 0, 0
    tables.state[0].untuned = True


@subkernel
def _release(tables: MixerTables, lane: int, only_on_beat: bool) -> None:
    for slot in range(tables.state[0].voices):
        voice = tables.voices[slot]
        if voice.lane == lane and (voice.on_beat or not only_on_beat):
            voice.ends = voice.orphan = False
            let_go(voice)


@subkernel
def _play_lane(tables: MixerTables, number: int) -> int:
    state, lane, feed = tables.state[0], tables.lanes[number], _feed_of(tables, number)
    flow = feed.flow[0]
    while flow.ticks_read < flow.ticks_written:
        fence()
        tick = feed.ticks[flow.ticks_read % TICKS]
        if tick.epoch > lane.epoch:
            break
        if tick.epoch == lane.epoch:
            late = _lateness(tables, number, feed, tick)
            if late < 0:
                return -late
            _play_tick(tables, number, feed, tick, late)
            lane.end = (tick.frame + tick.frames) * state.rate // RATE + lane.offset
        fence()
        flow.cues_read += tick.cues
        flow.ticks_read += 1
    return SLICE


@inlined
def _lateness(tables: MixerTables, number: int, feed: Feed, tick: Row) -> int:
    """How many frames ago a tick was due. A live world that has drifted is anchored anew."""
    state, lane, flow = tables.state[0], tables.lanes[number], feed.flow[0]
    stamp = tick.frame * state.rate // RATE
    if not flow.real_time:
        lane.offset = state.frame - stamp
        return 0
    newest = feed.ticks[(flow.ticks_written - 1) % TICKS]
    newest_stamp = newest.frame * state.rate // RATE if newest.epoch == tick.epoch else stamp
    if not lane.anchored:
        lane.offset, lane.anchored, lane.late_ticks = state.frame + flow.lead - stamp, True, 0
    is_early = newest_stamp + lane.offset - state.frame > flow.lead + _EARLIEST_SECONDS * state.rate
    if flow.lead and (is_early or lane.late_ticks >= _LATE_TICKS_BEFORE_SLIP):
        lane.offset, lane.late_ticks = state.frame + flow.lead - newest_stamp, 0
        _release(tables, number, boolean(True))
    return state.frame - stamp - lane.offset


@inlined
def _play_tick(tables: MixerTables, number: int, feed: Feed, tick: Row, late: int) -> None:
    lane = tables.lanes[number]
    lane.sounding, lane.late_ticks = True, lane.late_ticks + 1 if late else 0
    copy_row(tables.last_ticks[number], tick)
    for bus in range(len(tables.strips) if number == SIMULATION else 0):
        copy_row(tables.world_effects[bus], feed.bus_effects[feed.flow[0].ticks_read % TICKS, bus])
    follow_cues(tables, feed, number, tick.cues, late)
    tables.state[0].untuned = True
