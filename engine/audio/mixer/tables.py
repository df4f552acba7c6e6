"""All that the mixer kernel reads and writes.

It mixes a slice at a time. Every stage carries its state from frame to frame, so the samples are the
same however the time is sliced.
"""

import math
import mmap
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Table
from engine.audio.components import AUDIO_BUS_FX, EFFECTS, MAX_BUSES, MAX_DELAY, MAX_STATES
from engine.audio.mixer.feed import PLAYHEAD, SAMPLES, TICK, Feed
from engine.audio.mixer.sinc import sinc_tables
from engine.audio.playhead import ONE_FRAME
from engine.native.simd import WIDTH
from engine.scalars import i64
from engine.tables import Tables
from engine.world.records import layout, record

SLICE = 512
ROW = SLICE + 2 * WIDTH
"""A slice of one channel, with room for the last vector to run over."""
WINDOW = 1 << 14
LONGEST_STRIDE = 2000 * ONE_FRAME
"""More than the fastest sound at the slowest output rate, and little enough that a vector fits a window."""
MAX_MIXED_VOICES = 1024
MIN_RATE, MAX_RATE = 8_000, 192_000

SIMULATION, AUDITION = map(i64, range(2))
"""The mixer's two lanes, each with a feed of its own."""

OUTPUT_TAP = MAX_BUSES
TAP_FRAMES = 1 << 17
ECHO_FRAMES = 1 << 15
EAR_HISTORY = 128
"""The far ear lags by 126 frames at the highest rate."""

COMBS = (1116, 1188, 1277, 1356, 1422, 1491, 1557, 1617)
ALL_PASSES = (556, 441, 341, 225)
STEREO_SPREAD = 23
TUNING_RATE = 44_100

UNCHANGED = -1
"""In a snapshot: the state leaves this field as the bus has it."""

LEFT, RIGHT, RIGHT_INTO_LEFT, LEFT_INTO_RIGHT, SMOOTHING = range(5)
"""A voice's coefficients, which ramp together."""
_COEFFICIENTS = ("f8", 5)

RAMP = record(value="f8", goal="f8", slope="f8", left="i8")

BIQUAD = record(cutoff="f8", b0="f8", b1="f8", b2="f8", a1="f8", a2="f8", past=("f8", (2, 4)))
"""`past` holds each channel's last two inputs and outputs: a form that bears a moving cutoff."""

FILTER = record(biquad=BIQUAD, log_cutoff=RAMP, wet=RAMP)
"""A biquad that can glide to another cutoff, and fade in and out."""

BAND = record(biquad=BIQUAD, decibels=RAMP, log_hertz=RAMP, q=RAMP)
"""One of the equaliser's three."""

ECHO = record(mix=RAMP, feedback="f8", length="i8", at="i8", is_full="?", is_on="?")

GAUGE = record(before="f8", after="f8")
"""The energy that has lately gone into an insert, and come out of it."""

LOWPASSES = record(**dict.fromkeys(("goal", "slope", "due", "length", "level"), ("f4", WIDTH)))
"""The low-pass of each row. Its ramp is `length` frames long, and ends `due` frames into the slice."""

VOICE = record(
    **SAMPLES,
    **PLAYHEAD,
    stride="i8",
    lapped="i8",  # how many frames its loop has taken the playhead back in all
    start=_COEFFICIENTS,
    goal=_COEFFICIENTS,
    slope=_COEFFICIENTS,
    filtered=("f4", 2),
    row="i8",  # its first channel's, in this slice
    first="i8",  # the frames of this slice that it plays in
    end="i8",
    wait="i8",  # frames before it begins
    hold="i8",  # frames before its ramp begins
    ramp_left="i8",
    id="i8",
    lane="i8",
    bus="i8",
    gain="f4",
    pan="f4",
    cutoff="f4",
    on_beat="?",
    ends="?",
    cued="?",  # the tick being read has named it
    orphan="?",  # its world has let go of it, so it leaves once it is silent
    spent="?",  # it has played to its end
    sinc="?",
    hrtf="?",
    glide_left="i8",
    ear_goal=("f8", (2, 2)),  # each ear's delay and brightness
    ear_slope=("f8", (2, 2)),
    ear_past=("f8", (2, 2)),  # the last input and output of each ear's filter
    history=("f4", EAR_HISTORY),
)

STRIP = record(
    parent="i8",
    lineage="i8",  # a bit for itself, and for each bus that it passes through
    fader=RAMP,  # its own times those of its lineage, on the voices that play directly on it
    own_gate=RAMP,  # shuts those voices out while it only carries a soloed bus
    gate=RAMP,  # mute, solo and the listening level
    gates_after="f8",  # those of the buses between it and master, which its send goes round
    highpass=FILTER,
    lowpass=FILTER,
    snapshot_lowpass="f4",  # as last seen
    snapshot_highpass="f4",
    low=BAND,
    mid=BAND,
    high=BAND,
    drive=RAMP,
    distorted=RAMP,  # the share that is
    echo=ECHO,
    equaliser_gauge=GAUGE,
    distortion_gauge=GAUGE,
    echo_gauge=GAUGE,
    game_effects=layout(AUDIO_BUS_FX),  # the world's AudioBusFx as last seen
    threshold="f8",  # linear; 0 when the compressor is off
    squash="f8",
    makeup="f8",
    attack="f8",
    release="f8",
    envelope="f8",
    reduction="f8",
    declick=RAMP,  # a gain that hides the step made by a change of the compressor's settings
    duck_bus="i8",
    duck_floor="f8",
    duck_threshold="f8",
    duck_attack="f8",
    duck_release="f8",
    duck_hold="i8",
    duck_held="i8",
    duck_envelope="f8",
    duck_dip="f8",  # 1 less the gain
    send="f8",
    open_send="f8",  # without the zone's share
    send_lag=RAMP,  # how far the send still is from a new setting
    effect="i8",
    keyed="?",  # `duck_bus` triggers its duck
    forced="?",  # an action holds its duck down
    ducking="?",
    has_children="?",
    awake="?",  # a bus costs nothing until it is first used
    tuned="?",
)

EFFECT_UNIT = record(weight=RAMP, entry=RAMP, highpass=BIQUAD, lowpass=BIQUAD, age="i8")

LINE = record(start="i8", length="i8", at="i8", damped="f8")
"""One of the reverb's delay lines."""

REVERB = record(feedback="f8", damping="f8", last_input="i8", ringing="?")

LANE = record(
    epoch="i8",
    offset="i8",  # the mixer's frame at the world's frame 0
    end="i8",  # the mixer's frame at the end of the last tick played
    late_ticks="i8",
    anchored="?",
    sounding="?",  # it has played a tick in this epoch
)

SNAPSHOT = record(volume="f4", lowpass="f4", highpass="f4", reverb="f4", effect="i4")

PATCH = record(
    parents=("i4", MAX_BUSES),
    gates=("f4", MAX_BUSES),
    soloed="i8",  # a bit for each bus
    level="f4",
    room="f4",
    damping="f4",
    initial_state="i4",
    is_late="?",
)

STATE = record(
    rate="i8",
    frame="i8",
    slice="i8",  # the frames being mixed
    renders="i8",  # goes up as a render begins and as it ends, so it is odd while one is running
    voices="i8",
    revision="i8",  # of the settings, written by Python
    tuned_revision="i8",
    limiter="f8",
    hush=RAMP,
    main_gate=RAMP,
    level=RAMP,
    untuned="?",  # a tick has been played since the strips were set
)

STAGES = record(data="i8", play_ticks="i8", mix_voices="i8", mix_buses="i8")
"""The addresses of the kernel's three parts, which compile apart: together they take twice as long."""

ORDER = record(address="i8", frames="i8", stop_when_idle="?")
"""Where the next render puts its stereo floats."""


@dataclass(frozen=True, eq=False)
class Settings(Tables):
    """The mix and the listening levels, twice: Python fills the half not in use, and then swaps them."""

    patches: Table
    bus_effects: Table
    snapshots: Table

    @classmethod
    def empty(cls) -> "Settings":
        effects = np.zeros((2, MAX_BUSES), layout(AUDIO_BUS_FX))
        return cls(np.zeros(2, PATCH), effects, np.zeros((2, MAX_BUSES, MAX_STATES), SNAPSHOT))


@dataclass(frozen=True, eq=False)
class MixerTables(Tables):
    state: Table
    order: Table
    stages: Table
    settings: Settings
    simulation: Feed
    audition: Feed
    lanes: Table
    last_ticks: Table
    """The latest tick that each lane played."""
    world_effects: Table
    voices: Table
    windows: Array
    """Each channel of the stretch of sound that is being resampled."""
    sinc_banks: Table
    sinc_weights: Array
    rows: Array
    """The channels of a group of voices, resampled."""
    lowpasses: Table
    square: Array
    sums: Array
    """The voices of each bus, by channel."""
    strips: Table
    buses: Array
    """A block for each bus, of the present slice."""
    children: Array
    """A block for each bus, of what the buses that feed it put out."""
    key: Array
    ducks: Array
    sends: Array
    dry: Array
    wet: Array
    effect_recipes: Table
    effect_units: Table
    echoes: Array
    delay_lines: Array
    reverb: Table
    combs: Table
    all_passes: Table
    lines: Array
    taps: Array

    @classmethod
    def build(cls, effect_recipes: Table) -> "MixerTables":
        longest = sum(length + STEREO_SPREAD for length in COMBS + ALL_PASSES) * MAX_RATE // TUNING_RATE
        sinc_banks, sinc_weights = sinc_tables()
        return cls(
            state=np.zeros(1, STATE),
            order=np.zeros(1, ORDER),
            stages=np.zeros(1, STAGES),
            settings=Settings.empty(),
            simulation=Feed.empty(),
            audition=Feed.empty(),
            lanes=np.zeros(2, LANE),
            last_ticks=np.zeros(2, TICK),
            world_effects=np.zeros(MAX_BUSES, layout(AUDIO_BUS_FX)),
            voices=np.zeros(MAX_MIXED_VOICES, VOICE),
            windows=_untouched(2, WINDOW + ROW),
            sinc_banks=sinc_banks,
            sinc_weights=sinc_weights,
            rows=_untouched(WIDTH, ROW),
            lowpasses=np.zeros(1, LOWPASSES),
            square=_untouched(WIDTH, WIDTH),
            sums=_untouched(MAX_BUSES, 2, ROW),
            strips=np.zeros(MAX_BUSES, STRIP),
            buses=np.zeros((MAX_BUSES, 2 * SLICE)),
            children=np.zeros((MAX_BUSES, 2 * SLICE)),
            key=np.zeros(2 * SLICE),
            ducks=np.zeros((MAX_BUSES, SLICE)),
            sends=np.zeros(SLICE),
            dry=np.zeros(2 * SLICE),
            wet=np.zeros(2 * SLICE),
            effect_recipes=effect_recipes,
            effect_units=np.zeros((MAX_BUSES, len(EFFECTS)), EFFECT_UNIT),
            echoes=_untouched(MAX_BUSES, len(EFFECTS), ECHO_FRAMES, 2),
            delay_lines=_untouched(MAX_BUSES, round(MAX_DELAY * MAX_RATE), 2),
            reverb=np.zeros(1, REVERB),
            combs=np.zeros((2, len(COMBS)), LINE),
            all_passes=np.zeros((2, len(ALL_PASSES)), LINE),
            lines=np.zeros(2 * longest),
            taps=_untouched(MAX_BUSES + 1, TAP_FRAMES, 2),
        )


def _untouched(*shape: int) -> Array:
    """Zeroed floats, aligned for vectors, that take no memory until written. Most effects never are."""
    return np.frombuffer(mmap.mmap(-1, 4 * math.prod(shape), access=mmap.ACCESS_COPY), np.float32).reshape(
        shape
    )
