"""The kernel that finds agents who see nothing only because eyes are at the level of feet."""

from dataclasses import dataclass

from engine.ai.perception.buckets import gather
from engine.ai.perception.sight import BLOCKED, SEEN, eye_at, heading_of, judge
from engine.ai.perception.tables import PerceptionTables
from engine.arrays import Table, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.scalars import f32, i64
from engine.tables import Tables
from engine.vectors import load
from engine.world.incidents import note

EYE_HEIGHT = 1.5
"""The remedy, which is tried before it is offered."""

_KNEE_HEIGHT = 0.6
"""What still hides a target from here is cover, and no trap."""
_TICKS_BETWEEN_LOOKS = 16


@dataclass(frozen=True, eq=False)
class EyeTables(Tables):
    senses: PerceptionTables
    low_eyes: Table
    """An incident for each agent. Its subject is whom the agent would see."""


@kernel
def watch_eyes(tables: EyeTables) -> int:
    senses, tick = tables.senses, tables.senses.clock[0].tick
    for agent in range(tick % _TICKS_BETWEEN_LOOKS, len(senses.agents), _TICKS_BETWEEN_LOOKS):
        entity = senses.agents[agent].entity
        perception = senses.perceptions[entity]
        if (
            perception.present
            and perception.occlude
            and not perception.sees
            and tables.low_eyes[agent].tick == 0
        ):
            _look_higher(tables, agent, entity)
    return 0


@subkernel
def _look_higher(tables: EyeTables, agent: int, entity: int) -> None:
    senses = tables.senses
    perception, heading = senses.perceptions[entity], heading_of(senses, agent)
    eye = eye_at(load(senses.transforms[entity].position), perception.eyeHeight)
    for index in range(gather(senses.eyes, eye, perception.sight)):
        other = i64(senses.eyes.items[senses.eyes.found[index].item].id)
        seen = senses.perceivables[other]
        if (
            other != entity
            and seen.team != perception.team
            and (perception.eyeHeight == 0 or seen.eyeHeight == 0)
            and _sight_at(senses, entity, heading, other, f32(0)) == BLOCKED
            and _sight_at(senses, entity, heading, other, f32(_KNEE_HEIGHT)) == SEEN
            and _sight_at(senses, entity, heading, other, f32(EYE_HEIGHT)) == SEEN
        ):
            note(tables.low_eyes[agent], senses.clock[0].tick, entity, other, 0.0)
            return


@subkernel
def _sight_at(senses: PerceptionTables, entity: int, heading: Vec3, other: int, height: float) -> int:
    """The verdict if every eye height that is 0 were `height`."""
    eye = _raised(senses, entity, senses.perceptions[entity].eyeHeight, height)
    other_eye = _raised(senses, other, senses.perceivables[other].eyeHeight, height)
    return judge(senses, entity, eye, heading, other, other_eye)


@inlined
def _raised(senses: PerceptionTables, entity: int, own: float, height: float) -> Vec3:
    return eye_at(load(senses.transforms[entity].position), height if own == 0 else own)
