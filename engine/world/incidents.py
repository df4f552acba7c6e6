"""How a kernel reports that something went wrong. `WarningLog.watch` turns the rows into warnings."""

from engine.arrays import Row
from engine.kernel import inlined
from engine.world.records import record

INCIDENT = record(
    tick="i8",  # the first that shows it; 0 while nothing has happened
    entity="i8",
    subject="i8",  # with `value`, whatever the message needs: a sound, a node's row, a distance
    value="f8",
    is_logged="?",
)


@inlined
def note(incident: Row, tick: int, entity: int, subject: int, value: float) -> None:
    """`tick` is the one being run. A row keeps its first incident, so a kernel may call this every tick."""
    if incident.tick == 0:
        incident.tick, incident.entity, incident.subject, incident.value = tick + 1, entity, subject, value
