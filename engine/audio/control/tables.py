"""What the audio step reads and writes.

An *emitter* is anything with an AudioSource row. The world's entities come first, by their index, and then
the system's own, which play the music, the UI sounds and the one-shots of rules.
"""

from dataclasses import dataclass

from engine.arrays import Array, Table
from engine.audio.components import MAX_BUSES, MAX_STATES, MAX_TAKES, MAX_VOICES, EndReason
from engine.scalars import i64
from engine.tables import Tables
from engine.world.records import record

MAX_LIVE_VOICES = 2 * MAX_VOICES
"""Those that play and those that are fading out. Virtual voices come on top."""

ONE_SHOTS = 64
"""How many sounds of rules can play at once. One more takes the place of the oldest."""

NO_EVENT = -1

FINISHED, STOPPED, REMOVED, REPLACED, CULLED, RETRIGGERED = map(i64, EndReason)
STARTED, ENDED, BEAT = map(i64, range(3))
TRAPS = 8
LOOP_CULLED, LOOP_POINTS, OFFSET_PAST_END, NOISE_LOST = map(i64, range(4))
ONE_SHOT_DROPPED, UNDECLARED_BUS, DOPPLER_BY_DEFAULT, ALIASING = map(i64, range(4, TRAPS))
BUS_TRAPS = 11
SECOND_EFFECTS, MAKEUP_ALONE, USER_BUS_DUCK, EFFECTS_WITHOUT_NODE = map(i64, range(4))
SECOND_NODE, LATE_PARENT, DISTORTION_BOOST, UNSMOOTHED, OPENS_FILTER = map(i64, range(4, 9))
FADER_BEFORE_COMPRESSOR, FADER_BEFORE_DISTORTION = map(i64, range(9, BUS_TRAPS))
EVENTS_BEFORE_NOTICE = 2048

_POINT = ("f4", 3)

SOUND = record(
    frames="i8",  # 0 for a handle with nothing to play
    rate="i8",
    limit="i8",  # the most voices that may play it; 0 for any number
)

EMITTER = record(
    culled_on="i4",  # 1 + the tick on which it was last refused a voice; 0 once it has one again
    out_of_range="?",  # whether distance was the cause
    voiced="?",
    admitted="?",  # it is about to be given a voice
    virtual="?",  # which will begin unheard
)

ANCHOR = record(
    stop_at="f8",  # the world time at which it stops; 0 for never
    position=_POINT,
    follows="i4",  # an entity, or NOBODY
    event="i4",  # 1 + the number of the event that started it, or 0
    play="u4",  # which of that event's plays it is
    jitter="f4",  # the share of its volume that the event drew
)
"""What the system's own emitters have in place of an entity."""

WALK = record(footfall=_POINT, position=_POINT, placed="?")

VOICE = record(
    cursor="i8",
    ramp_start="i8",  # a frame of the world
    speed="f8",  # source frames a second
    id="i8",
    emitter="i4",
    sound="i4",
    bus="i4",
    loop_start="i4",
    loop_end="i4",  # 0 for a one-shot
    delay="i4",  # frames into this tick at which it begins
    ramp_frames="i4",
    ramp_from="f4",  # gain × bus_gain as the ramp began
    fade="f4",  # the ramp's length as it was asked for
    gain="f4",
    bus_gain="f4",
    pan="f4",
    cutoff="f4",
    pitch="f4",
    detune="f4",
    position=_POINT,
    spatial="?",
    on_beat="?",  # it must keep its place against the music, even if that means starting part-way in
    fresh="?",  # it begins in this tick
    changed="?",  # its ramp began again in this tick
    swept="?",  # a snapshot moves its gain across this tick
    virtual="?",  # it is past the cap, and plays on unheard
    fading="?",  # it has ended, and belongs to its emitter no more
)

EAR = record(
    position=_POINT,
    quaternion=("f4", 4),
    velocity=_POINT,
    volume="f4",
    doppler="f4",
    entity="i4",
    hrtf="?",
    placed="?",
)

ROUTE = record(
    parent="i4",
    volume="f4",  # the game's own
    snapshot="f4",  # the gain of all snapshots
    gain="f4",  # those two, times the parent's gain
    lowpass="f4",  # the narrowest cutoffs of the snapshots; 0 for none
    highpass="f4",
    declared="?",  # by an AudioBusNode
)
"""A bus as the world has it. The mix's faders and effects are the mixer's."""

MIX_INSERTS = record(threshold="f4", distortion="f4", lowpass="f4", highpass="f4")
"""The effects of a bus of the mix that the game's volumes and snapshots can be at odds with."""

SNAPSHOT_LISTS = record(
    entity="i8",  # NOBODY for a snapshot of the mix
    volume=("f4", MAX_BUSES),
    lowpass=("f4", MAX_BUSES),
    highpass=("f4", MAX_BUSES),
)

TAKES = record(
    entity="i8",  # NOBODY for an event of the mix
    sounds=("u4", MAX_TAKES),
    weights=("f4", MAX_TAKES),  # 0 where there is no sound
    playable="i8",  # a bit for each take that has one
)

HEARD = record(
    position=_POINT,
    distance="f4",
    falloff="f4",
    range_gain="f4",
    occlusion="f4",
    occlusion_gain="f4",
    listener_gain="f4",
    cone_gain="f4",
    gain="f4",  # the source's volume times the five gains above
    pan="f4",
    cutoff="f4",
    spatial="?",
)

CONTENDER = record(emitter="i8", voice="i8", sound="i8", priority="i8", gain="f4")

STATE = record(
    frame="i8",  # the first of this tick
    frames="i8",
    voices="i8",  # how many rows of the voices' table are in use, oldest first
    last_id="i8",
    random="i8",  # the state of the events' stream
)

DIRECTION = record(
    blend_start="i8",
    blend_frames="i8",
    blend_from=("f4", MAX_STATES),  # each state's weight as the blend began
    state="i4",
    section="i4",
    section_before="i4",
    section_start="f8",
    layers="u8",  # a bit for each layer that is on
    layers_start="i8",  # the frames over which the layers last changed
    layers_frames="i8",
    effect=("i1", MAX_BUSES),  # 1 + the effect that an action chose; 0 leaves it to the mix
    effect_blend=("f4", MAX_BUSES),
    duck_until=("i8", MAX_BUSES),
    next_one_shot="i4",
)
"""What the mix's actions have decided."""

EVENT = record(
    tick="i8",
    kind="i4",
    entity="i4",
    sound="i4",
    voice="i8",
    reason="i4",
    bus="i4",
    bar="i4",
    beat="i4",
    time="f8",
)

NOISE = record(due="i8", position=_POINT, loudness="f4", source="i4")
"""Something that agents may hear on tick `due`. Rows are packed from 0, and `due` 0 is free."""

RAY = record(origin=_POINT, direction=_POINT, reach="f4", ignore="i4")

SCRATCH = record(events="i8", contenders="i8", writer_code="i8", writer_data="i8", snapshots_moved="?")


@dataclass(frozen=True, eq=False)
class ControlTables(Tables):
    # The world's own tables.
    clock: Table
    entities: Table
    poses: Table
    sources: Table
    playbacks: Table
    bus_effects: Table
    nodes: Table
    snapshots: Table
    audio_events: Table
    listeners: Table
    zones: Table
    volumes: Table
    """Empty where `Volume` is a record of the game's own."""
    music: Table
    footsteps: Table
    participants: Table
    audio: Table
    chat: Table
    noises: Table
    # The system's part of the world's state.
    state: Table
    ear: Table
    voices: Table
    emitters: Table
    own_sources: Table
    anchors: Table
    walks: Table
    score_clock: Table
    direction: Table
    routes: Table
    own_events: Table
    own_snapshots: Table
    # Neither saved nor hashed.
    mix_parents: Array
    mix_inserts: Table
    node_entities: Array
    effect_entities: Array
    effect_bytes: Array
    """`bus_effects` as a row of bytes for each entity."""
    first_effect_bytes: Array
    """Those of the `effect_entities`, as they were written."""
    snapshot_lists: Table
    takes: Table
    footstep_events: Array
    event_source: Table
    """What an event's play is, but for the fields that events have."""
    default_listener: Table
    sounds: Table
    scratch: Table
    heard: Table
    contenders: Table
    events: Table
    incidents: Table
    bus_incidents: Table
    ray: Table
    ray_code: int
    """With `ray_data`, the call that casts `ray`; 0 if there is nothing to hit."""
    ray_data: int
    has_floors: int
    """The level has triangles. Without any, the ground is the plane y = 0."""
    is_late: int
    one_shots: int
    """How many of the system's own emitters, from the first, are for rules and events."""
