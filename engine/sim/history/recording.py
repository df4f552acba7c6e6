"""The kernel that notes, at the end of each tick, what has changed. It only reads the world."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.records import SUCCESS
from engine.arrays import Array, Row, Table
from engine.kernel import inlined, kernel, subkernel
from engine.nav.components import NAV_AGENT, NavStatus
from engine.sim.history.rows import DIGEST, EVENT, NO_LABEL, SAMPLE, Kind
from engine.tables import Tables
from engine.vectors import distance, dot, length, load, store, sub
from engine.world.components import VELOCITY
from engine.world.kernels import index_of
from engine.world.records import NOBODY, PRESENT, record
from engine.world.world import World

STUCK_SECONDS = 2
STUCK_SHARE = 0.1
"""A stuck agent gains less than this share of its speed, or of 1 m/s if that is less."""
JITTER_REVERSALS = 6
FLIP_RETURNS = 4
"""How often in a second an agent must turn about, or go back to the node that it has just left."""
EVENTS_PER_SUBJECT = 8
"""The most that one tick can note about one entity, commands apart."""
OTHER, CHECK, ACTION = range(3)
"""The roles of nodes."""

_i64: Any = np.int64  # one type for each argument, or a subkernel compiles again
_SPARE_ROWS = 4096
_TREMOR = 1e-3
_DIGEST_STEPS_PER_METRE = 4096
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_RUNNING = 1
_ARRIVED = int(NavStatus.ARRIVED)
_NO_LABEL = _i64(NO_LABEL)
_STATE, _NODE, _SIGHT, _HEARD, _COMMAND, _, _STUCK, _JITTERING, _FLIPPING, _ = map(_i64, Kind)

SUBJECT = record(
    entity="i8",
    agent="i8",  # its row in `thinks`
    state="i8",  # labels, as last noted
    node="i8",
    action="i8",  # the node, unless that is only a check
    sight="i8",
    doing="i8",  # its state and node together, and what they were before
    did="i8",
    position=("f4", 3),
    stride=("f4", 3),
    anchor=("f4", 3),  # where this second began
    reversals="i4",
    returns="i4",
    stalled_seconds="i4",
    rested="?",  # at some tick of this second it did not want to move
)

TALLY = record(events="i8", samples="i8", digests="i8", is_full="?")


@dataclass(frozen=True, eq=False)
class Recording(Tables):
    clock: Table
    entities: Table
    poses: Table
    minds: Table
    senses: Table
    walkers: Table
    agents: Table
    thinks: Table
    memories: Table
    raised: Table
    raised_count: Array
    lanes: Array
    """By entity."""
    state_labels: Array
    """By behaviour handle, then index."""
    node_labels: Array
    node_roles: Array
    idle_label: int
    subjects: Table
    sample_ticks: int
    tally: Table
    events: Table
    samples: Table
    digests: Table


def lay_out_recording(
    world: World, agents: Table, thinks: Table, memories: Table, raised: Table, raised_count: Array
) -> Recording:
    """For everyone who can think, move or be seen. The lanes and labels are the caller's to fill in."""
    marks = [world.table(each)[PRESENT] for each in (AI_AGENT, PERCEPTION, PERCEIVABLE, NAV_AGENT, VELOCITY)]
    indices = np.flatnonzero(np.any(marks, axis=0))
    subjects = np.zeros(len(indices), SUBJECT)
    subjects["entity"], subjects["agent"] = indices, np.searchsorted(agents["entity"], indices)
    subjects["position"] = subjects["anchor"] = world.poses["position"][indices]
    subjects["rested"] = world.tick % world.rate != 0
    return Recording(
        clock=world.clock,
        entities=world.entities,
        poses=world.poses,
        minds=world.table(AI_AGENT),
        senses=world.table(PERCEPTION),
        walkers=world.table(NAV_AGENT),
        agents=agents,
        thinks=thinks,
        memories=memories,
        raised=raised,
        raised_count=raised_count,
        lanes=np.zeros(world.capacity, np.int32),
        state_labels=np.zeros((0, 0), np.int32),
        node_labels=np.zeros((0, 0), np.int32),
        node_roles=np.zeros((0, 0), np.int32),
        idle_label=NO_LABEL,
        subjects=subjects,
        sample_ticks=1,
        tally=np.zeros(1, TALLY),
        events=np.zeros(len(subjects) * EVENTS_PER_SUBJECT + len(raised) + _SPARE_ROWS, EVENT),
        samples=np.zeros(len(subjects) + _SPARE_ROWS, SAMPLE),
        digests=np.zeros(_SPARE_ROWS, DIGEST),
    )


@kernel
def record_tick(recording: Recording) -> int:
    """Returns 1 when the buffers might not hold another tick."""
    tally, tick, digest = recording.tally[0], recording.clock[0].tick + 1, np.uint64(0)
    samples_now, second_ends = tick % recording.sample_ticks == 0, tick % recording.clock[0].rate == 0
    for subject in recording.subjects:
        _follow_mind(recording, subject)
        if recording.entities[subject.entity].alive:
            _follow_senses(recording, subject)
            _follow_motion(recording, subject)
            digest += _digest(recording, subject)
            if samples_now:
                _sample(recording, subject)
            if second_ends:
                _flag(recording, subject)
    for place in range(recording.raised_count[0]):
        command = recording.raised[place]
        _note(recording, _i64(command.entity), _COMMAND, _i64(command.row))
        digest += _mixed(_MIXER, _i64(recording.lanes[command.entity]))
    recording.digests[tally.digests].tick, recording.digests[tally.digests].digest = tick, digest
    tally.digests += 1
    count = len(recording.subjects)
    tally.is_full = (
        tally.events + count * EVENTS_PER_SUBJECT + len(recording.raised) > len(recording.events)
        or tally.samples + count > len(recording.samples)
        or tally.digests == len(recording.digests)
    )
    return 1 if tally.is_full else 0


@subkernel
def _note(recording: Recording, entity: int, kind: int, label: int) -> None:
    event = recording.events[recording.tally[0].events]
    event.tick, event.lane, event.kind, event.label = (
        recording.clock[0].tick + 1,
        recording.lanes[entity],
        kind,
        label,
    )
    recording.tally[0].events += 1


@inlined
def _label(labels: Array, mind: Row, index: int) -> int:
    has_thought = mind.present and mind.status != 0
    if has_thought and mind.behaviour < labels.shape[0] and index < labels.shape[1]:
        return _i64(labels[mind.behaviour, index])
    return _NO_LABEL


@inlined
def _last_action(recording: Recording, subject: Row) -> int:
    """Origin reports the first leaf when none is running, which is often a check that failed."""
    think, agent = recording.thinks[subject.agent], recording.agents[subject.agent]
    for row in range(min(recording.node_roles.shape[1], agent.room) - 1, -1, -1):
        memory = recording.memories[agent.first_memory + row]
        has_succeeded = memory.ticked == think.thought and memory.answer == SUCCESS
        if has_succeeded and recording.node_roles[think.behaviour, row] == ACTION:
            return _i64(recording.node_labels[think.behaviour, row])
    return _i64(recording.idle_label)


@inlined
def _follow_mind(recording: Recording, subject: Row) -> None:
    mind = recording.minds[subject.entity]
    state, node = (
        _label(recording.state_labels, mind, mind.state),
        _label(recording.node_labels, mind, mind.node),
    )
    if state != subject.state:
        _note(recording, subject.entity, _STATE, state)
    is_check = node != _NO_LABEL and recording.node_roles[mind.behaviour, mind.node] == CHECK
    action = _last_action(recording, subject) if is_check else node
    if action != subject.action:
        _note(recording, subject.entity, _NODE, action)
    subject.state, subject.node, subject.action = state, node, action
    doing = (state << 32) + node
    if doing != subject.doing:
        subject.returns += doing == subject.did
        subject.did, subject.doing = subject.doing, doing


@inlined
def _follow_senses(recording: Recording, subject: Row) -> None:
    senses = recording.senses[subject.entity]
    if senses.present:
        seen = index_of(recording.entities, senses.target) if senses.sees else NOBODY
        sight = _NO_LABEL if seen == NOBODY else _i64(recording.lanes[seen])
        if sight != subject.sight:
            subject.sight = sight
            _note(recording, subject.entity, _SIGHT, sight)
        if senses.heard:
            _note(recording, subject.entity, _HEARD, _NO_LABEL)


@inlined
def _follow_motion(recording: Recording, subject: Row) -> None:
    walker, position = recording.walkers[subject.entity], load(recording.poses[subject.entity].position)
    stride = sub(position, load(subject.position))
    store(subject.position, position)
    if length(stride) > _TREMOR:
        subject.reversals += dot(stride, load(subject.stride)) < 0
        store(subject.stride, stride)
    if not (walker.present and walker.seeking and walker.drive and walker.status != _ARRIVED):
        subject.rested = True


@subkernel
def _flag(recording: Recording, subject: Row) -> None:
    """Judge the second that has just ended, and begin the next."""
    gained = distance(load(subject.position), load(subject.anchor))
    is_stalled = not subject.rested and gained < STUCK_SHARE * min(recording.walkers[subject.entity].speed, 1)
    subject.stalled_seconds = subject.stalled_seconds + 1 if is_stalled else 0
    if subject.stalled_seconds >= STUCK_SECONDS:
        _note(recording, subject.entity, _STUCK, _NO_LABEL)
    if subject.reversals >= JITTER_REVERSALS:
        _note(recording, subject.entity, _JITTERING, _NO_LABEL)
    if subject.returns >= FLIP_RETURNS:
        _note(recording, subject.entity, _FLIPPING, _NO_LABEL)
    store(subject.anchor, load(subject.position))
    subject.reversals, subject.returns, subject.rested = 0, 0, False


@inlined
def _sample(recording: Recording, subject: Row) -> None:
    sample = recording.samples[recording.tally[0].samples]
    sample.tick, sample.lane = recording.clock[0].tick + 1, recording.lanes[subject.entity]
    sample.state = subject.action if subject.state == NO_LABEL else subject.state
    store(sample.position, load(subject.position))
    recording.tally[0].samples += 1


@inlined
def _mixed(digest: np.uint64, word: int) -> np.uint64:
    product = (digest ^ np.uint64(word)) * _MIXER
    return product ^ (product >> np.uint64(29))


@inlined
def _digest(recording: Recording, subject: Row) -> np.uint64:
    """Made of labels, not indices, so that an edit which only moves nodes does not count as parting."""
    digest = _mixed(np.uint64(recording.lanes[subject.entity]), subject.state)
    digest = _mixed(digest, subject.node if recording.minds[subject.entity].status == _RUNNING else _NO_LABEL)
    for axis in range(3):
        digest = _mixed(digest, _i64(subject.position[axis] * _DIGEST_STEPS_PER_METRE))
    return digest
