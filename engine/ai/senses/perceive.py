"""Every agent's sight and hearing for one tick."""

import math

from engine.ai.grammar import FAR
from engine.ai.records import NEVER, NONE, i64
from engine.ai.senses.buckets import clear, gather, put
from engine.ai.senses.sight import SEEN, eye_at, heading_of, judge, walking_heading
from engine.ai.senses.tables import SenseTables
from engine.arrays import Row, Table
from engine.kernel import inlined, kernel
from engine.vectors import ZERO, f32, load, store
from engine.world.records import NOBODY


@kernel
def perceive(senses: SenseTables) -> int:
    clock = senses.clock[0]
    _sort_eyes(senses)
    loudest = _sort_noises(senses, clock.tick)
    for agent in range(len(senses.agents)):
        entity, sensed = senses.agents[agent].entity, senses.sensed[agent]
        perception = senses.perceptions[entity]
        if not (perception.present and senses.ai_agents[entity].present):
            continue
        walking = walking_heading(senses, entity)
        if walking != ZERO:
            store(sensed.heading, walking)
        perception.sees = _look(senses, agent, entity, perception)
        perception.heard = loudest >= 0 and _listen(senses, entity, perception, loudest)
        if perception.sees:
            sensed.seen = clock.tick
        if perception.heard:
            sensed.heard = clock.tick
        perception.sinceSeen, perception.sinceHeard = _age(clock, sensed.seen), _age(clock, sensed.heard)
        if not perception.sees and perception.sinceSeen > perception.memory:
            perception.target = 0
    _drop_noises(senses.noises, clock.tick)
    return 0


@inlined
def _age(clock: Row, tick: int) -> float:
    return f32(FAR) if tick == NEVER else f32(clock.tick - tick) * clock.dt


@inlined
def _sort_eyes(senses: SenseTables) -> None:
    clear(senses.eyes, len(senses.candidates))
    for item in range(len(senses.candidates)):
        entity = senses.candidates[item]
        perceivable = senses.perceivables[entity]
        if perceivable.present:
            put(senses.eyes, item, eye_at(load(senses.transforms[entity].position), perceivable.eyeHeight))


@inlined
def _look(senses: SenseTables, agent: int, entity: int, perception: Row) -> bool:
    """Make the nearest visible candidate the target, if there is one."""
    eyes = senses.eyes
    eye = eye_at(load(senses.transforms[entity].position), perception.eyeHeight)
    nearest, least = NONE, math.inf
    for index in range(gather(eyes, eye, perception.sight)):
        item, gap = i64(eyes.found[index].item), eyes.found[index].distance
        other = senses.candidates[item]
        if other == entity or senses.perceivables[other].team == perception.team:
            continue
        if gap < least or (gap == least and item < nearest):
            other_eye = load(eyes.items[item].point)
            if judge(senses, entity, eye, heading_of(senses, agent), other, other_eye) == SEEN:
                nearest, least = item, gap
    if nearest != NONE:
        perception.target = senses.entities[senses.candidates[nearest]].handle
        store(perception.lastSeen, load(eyes.items[nearest].point))
    return nearest != NONE


@inlined
def _sort_noises(senses: SenseTables, tick: int) -> float:
    """Answers the loudness of the loudest noise that is due, or less than 0 if none is."""
    noises, count, loudest = senses.noises, 0, f32(-1)
    while count < len(noises) and noises[count].due:
        count += 1
    clear(senses.sounds, count)
    for item in range(count):
        if noises[item].due == tick:
            put(senses.sounds, item, load(noises[item].position))
            loudest = max(loudest, noises[item].loudness)
    return loudest


@inlined
def _listen(senses: SenseTables, entity: int, perception: Row, loudest: float) -> bool:
    sounds = senses.sounds
    nearest, least = NONE, math.inf
    for index in range(
        gather(sounds, load(senses.transforms[entity].position), perception.hearing * loudest)
    ):
        item, gap = i64(sounds.found[index].item), sounds.found[index].distance
        noise = senses.noises[item]
        is_nearer = gap < least or (gap == least and item < nearest)
        if is_nearer and gap <= perception.hearing * noise.loudness and not _made(senses, entity, noise):
            nearest, least = item, gap
    if nearest != NONE:
        store(perception.heardAt, load(senses.noises[nearest].position))
    return nearest != NONE


@inlined
def _made(senses: SenseTables, entity: int, noise: Row) -> bool:
    """Whether the noise is the entity's own or a descendant's."""
    maker = noise.source
    while NOBODY < maker < len(senses.entities) and maker != entity:
        maker = senses.entities[maker].parent
    return maker == entity


@inlined
def _drop_noises(noises: Table, tick: int) -> None:
    """Keep only the noises that are still to be heard, packed from the first row."""
    kept = 0
    for item in range(len(noises)):
        due = noises[item].due
        if due == 0:
            break
        noises[item].due = 0
        if due > tick:
            noises[kept] = noises[item]
            noises[kept].due = due
            kept += 1
