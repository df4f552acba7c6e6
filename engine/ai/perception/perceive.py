"""Every agent's sight and hearing for one tick."""

import math

from engine.ai.perception.buckets import clear, gather, put, sort
from engine.ai.perception.sight import SEEN, eye_at, heading_of, judge, walking_heading
from engine.ai.perception.tables import PerceptionTables
from engine.ai.records import NEVER, NONE
from engine.ai.terms import FAR
from engine.arrays import Row, Table, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.scalars import f32, i64
from engine.vectors import ZERO, load, store
from engine.world.records import NOBODY


@kernel
def perceive(senses: PerceptionTables) -> int:
    clock = senses.clock[0]
    _sort_eyes(senses)
    loudest = _sort_noises(senses, clock.tick)
    # Neighbours go one after another, so that the walls and the crowd around them stay in the cache.
    for item in range(_sort_watchers(senses)):
        agent = i64(senses.watchers.items[item].id)
        entity, sensed = senses.agents[agent].entity, senses.sensed[agent]
        perception, position = senses.perceptions[entity], load(senses.watchers.items[item].point)
        perception.sees = _look(senses, agent, entity, perception, eye_at(position, perception.eyeHeight))
        perception.heard = loudest >= 0 and _listen(senses, entity, perception, position, loudest)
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
def _sort_watchers(senses: PerceptionTables) -> int:
    """Also remembers the way that each is walking. Answers how many there are."""
    clear(senses.watchers, len(senses.agents))
    for agent in range(len(senses.agents)):
        entity = senses.agents[agent].entity
        if senses.perceptions[entity].present and senses.ai_agents[entity].present:
            put(senses.watchers, agent, load(senses.transforms[entity].position))
            walking = walking_heading(senses, entity)
            if walking != ZERO:
                store(senses.sensed[agent].heading, walking)
    return sort(senses.watchers)


@subkernel
def _sort_eyes(senses: PerceptionTables) -> None:
    clear(senses.eyes, len(senses.candidates))
    for entity in senses.candidates:
        perceivable = senses.perceivables[entity]
        if perceivable.present:
            put(senses.eyes, entity, eye_at(load(senses.transforms[entity].position), perceivable.eyeHeight))
    sort(senses.eyes)


@subkernel
def _look(senses: PerceptionTables, agent: int, entity: int, perception: Row, eye: Vec3) -> bool:
    """Make the nearest visible candidate the target, if there is one."""
    eyes, nearest, least = senses.eyes, NONE, math.inf
    count = gather(eyes, eye, perception.sight)
    heading = heading_of(senses, agent) if count else ZERO
    for index in range(count):
        item, gap = eyes.items[eyes.found[index].item], eyes.found[index].distance
        other = i64(item.id)
        is_nearer = gap < least or (gap == least and other < nearest)
        is_foe = other != entity and senses.perceivables[other].team != perception.team
        if is_nearer and is_foe and judge(senses, entity, eye, heading, other, load(item.point)) == SEEN:
            nearest, least = other, gap
            perception.target = senses.entities[other].handle
            store(perception.lastSeen, load(item.point))
    return nearest != NONE


@inlined
def _sort_noises(senses: PerceptionTables, tick: int) -> float:
    """Answers the loudness of the loudest noise that is due, or less than 0 if none is."""
    noises, count, loudest = senses.noises, 0, f32(-1)
    while count < len(noises) and noises[count].due:
        count += 1
    clear(senses.sounds, count)
    for noise in range(count):
        if noises[noise].due <= tick:
            put(senses.sounds, noise, load(noises[noise].position))
            loudest = max(loudest, noises[noise].loudness)
            _keep_echo(senses.echoes, noises[noise])
    sort(senses.sounds)
    return loudest


@inlined
def _keep_echo(echoes: Table, noise: Row) -> None:
    oldest = 0
    for place in range(len(echoes)):
        if abs(echoes[place].due) < abs(echoes[oldest].due):
            oldest = place
    echoes[oldest] = noise


@subkernel
def _listen(senses: PerceptionTables, entity: int, perception: Row, position: Vec3, loudest: float) -> bool:
    sounds, nearest, least = senses.sounds, NONE, math.inf
    for index in range(gather(sounds, position, perception.hearing * loudest)):
        order, gap = i64(sounds.items[sounds.found[index].item].id), sounds.found[index].distance
        noise = senses.noises[order]
        is_nearer = gap < least or (gap == least and order < nearest)
        if is_nearer and gap <= perception.hearing * noise.loudness and not _made(senses, entity, noise):
            nearest, least = order, gap
            store(perception.heardAt, load(noise.position))
    return nearest != NONE


@inlined
def _made(senses: PerceptionTables, entity: int, noise: Row) -> bool:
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
