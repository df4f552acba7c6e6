"""The queue from a world's ticks to a mixer: one thread writes, one reads, and neither waits.

A tick is sent whole, as a time stamp and a cue for each of its voices. A cue says where the voice is and
where it is heading, not what has changed, so the mixer can join at any tick and can miss any.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Table
from engine.audio.components import AUDIO_BUS_FX, MAX_BUSES, MAX_STATES
from engine.tables import Tables
from engine.world.records import layout, record

TICKS = 512
CUES = 1 << 15

SAMPLES = {
    "pages": "i8",  # the address of a table of the addresses of its chunks; 0 there for one not in memory
    "frames": "i8",
    "page_frames": "i8",
    "channels": "i8",
}
PAGED_SOUND = record(**SAMPLES)

PLAYHEAD = {"cursor": "i8", "speed": "f8", "loop_start": "i4", "loop_end": "i4"}

CUE = record(
    **SAMPLES,
    **PLAYHEAD,
    id="i8",
    bus="i4",
    delay="i4",  # frames of the world from the tick's start to the voice's
    ramp_delay="i4",  # and to its ramp's
    ramp_left="i4",
    fade="f4",
    level="f4",  # the gain that its ramp has reached
    gain="f4",
    pan="f4",
    cutoff="f4",
    fresh="?",
    changed="?",
    swept="?",  # its ramp spans the tick, and is a frame along at the first
    sinc="?",
    hrtf="?",
    on_beat="?",
    ends="?",  # it runs out or fades out by itself, so the mixer should let it
)

TICK = record(
    epoch="i8",
    frame="i8",
    frames="i8",
    cues="i8",
    weights=("f4", MAX_STATES),
    state="i4",
    state_blend="f4",
    effect=("i1", MAX_BUSES),
    effect_blend=("f4", MAX_BUSES),
    ducked=("u1", MAX_BUSES),
    node_parent=("i1", MAX_BUSES),  # 1 + the parent that an AudioBusNode gives; 0 leaves it to the mix
    lowpass=("f4", MAX_BUSES),  # of the AudioSnapshots
    highpass=("f4", MAX_BUSES),
    room="f4",
    damping="f4",
    zone_weight="f4",
    zone_bus="i4",
    zone_send="f4",
    zone_room="f4",
    zone_damping="f4",
)

FLOW = record(
    ticks_written="i8",
    cues_written="i8",
    ticks_read="i8",
    cues_read="i8",
    epoch="i8",  # goes up with each break in time; the mixer throws away ticks from before it
    lead="i8",  # frames from the arrival of an epoch's first tick to its sound; 0 when offline
    open="?",
    real_time="?",  # ticks come at their own rate. Otherwise each is played as it arrives
)


@dataclass(frozen=True, eq=False)
class Feed(Tables):
    flow: Table
    ticks: Table
    bus_effects: Table
    """For each tick, a row for each bus: present if an entity sets that bus's effects."""
    cues: Table

    @classmethod
    def empty(cls) -> "Feed":
        effects = np.zeros((TICKS, MAX_BUSES), layout(AUDIO_BUS_FX))
        return cls(np.zeros(1, FLOW), np.zeros(TICKS, TICK), effects, np.zeros(CUES, CUE))

    def waiting_cues(self) -> Table:
        flow = self.flow[0]
        return self.cues[np.arange(flow["cues_read"], flow["cues_written"]) % CUES]
