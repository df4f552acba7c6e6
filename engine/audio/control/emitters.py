"""Entities and the system's own emitters seen alike, and the events that they send."""

from engine.arrays import Row, Vec3
from engine.audio.control.tables import TRAPS, ControlTables
from engine.kernel import inlined, subkernel
from engine.scalars import i64
from engine.vectors import load
from engine.world.incidents import note
from engine.world.records import NOBODY


@inlined
def source_of(control: ControlTables, emitter: int) -> Row:
    own = emitter - len(control.sources)
    return control.sources[emitter] if own < 0 else control.own_sources[own]


@inlined
def entity_of(control: ControlTables, emitter: int) -> int:
    own = emitter - len(control.sources)
    return emitter if own < 0 else control.anchors[own].follows


@inlined
def position_of(control: ControlTables, emitter: int) -> Vec3:
    own = emitter - len(control.sources)
    return load(control.poses[emitter].position if own < 0 else control.anchors[own].position)


@inlined
def is_participant(control: ControlTables, emitter: int) -> bool:
    return emitter < len(control.participants) and control.participants[emitter].present


@subkernel
def new_event(control: ControlTables, kind: int) -> Row:
    """A blank event of this tick. If nobody takes the events, the last row is used again."""
    scratch = control.scratch[0]
    scratch.events = min(scratch.events + 1, len(control.events))
    event = control.events[scratch.events - 1]
    event.tick, event.kind, event.entity = control.clock[0].tick, kind, NOBODY
    event.sound = event.voice = event.reason = event.bus = event.bar = event.beat = 0
    event.time = event.tick / control.clock[0].rate
    return event


@subkernel
def note_trap(control: ControlTables, emitter: int, trap: int, value: float) -> None:
    """Leave word for `runtime_warnings` that an emitter's sound has met a trap."""
    subject = i64(source_of(control, emitter).sound) * TRAPS + trap
    incident, entity = control.incidents[emitter * TRAPS + trap], i64(entity_of(control, emitter))
    note(incident, control.clock[0].tick, entity, subject, value)
