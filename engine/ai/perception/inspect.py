"""What agents perceive as the world now stands, and why, for the overlays. Nothing here changes the world."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.node import Point
from engine.ai.perception import sight
from engine.ai.perception.surveys import clip_cones, judge_points
from engine.ai.system import AiSystem
from engine.arrays import Array
from engine.ogt.schema import Schema
from engine.world.components import TRANSFORM
from engine.world.records import NOBODY


class Verdict(StrEnum):
    SEEN = "seen"
    BLIND = "blind"
    IMPERCEPTIBLE = "imperceptible"
    SAME_TEAM = "same team"
    TOO_FAR = "too far"
    OUTSIDE_CONE = "outside the cone"
    BLOCKED = "blocked"


class Mood(StrEnum):
    SEEING = "seeing"
    REMEMBERING = "remembering"
    IDLE = "idle"


class Sighting(NamedTuple):
    verdict: Verdict
    sentence: str
    eye: Point
    other_eye: Point
    blocked_at: Point | None = None


class Senses(NamedTuple):
    eye: Point
    position: Point
    heading: Point
    """A unit vector on the ground plane, or zero if it has none and so sees all round."""
    sight: float
    fov: float
    hearing: float
    mood: Mood
    target: int | None
    """An entity's index."""
    last_seen: Point
    memory_left: float
    """From 1 while it sees its target down to 0."""


def senses(ai: AiSystem, entity: int) -> Senses:
    """Of an agent with Perception."""
    perception = ai.world.read(entity, PERCEPTION)
    heading = np.array(sight.heading_of(ai.senses, ai.place_of(entity)), np.float64)
    mood = Mood.SEEING if perception["sees"] else Mood.REMEMBERING if perception["target"] else Mood.IDLE
    spent = perception["sinceSeen"] / perception["memory"] if perception["memory"] else 0.0
    return Senses(
        eye=_eye(ai, entity, PERCEPTION),
        position=_point(ai.world.table(TRANSFORM)[entity]["position"]),
        heading=_point(heading / (np.linalg.norm(heading) or 1)),
        sight=perception["sight"],
        fov=perception["fov"],
        hearing=perception["hearing"],
        mood=mood,
        target=ai.world.index_of(perception["target"]),
        last_seen=perception["lastSeen"],
        memory_left=0.0 if mood is Mood.IDLE else max(1 - spent, 0.0),
    )


def sighting(ai: AiSystem, watcher: int, other: int) -> Sighting:
    """Whether one entity can see another, with the numbers and the setting that decide it."""
    world, name, other_name = ai.world, ai.name_of(watcher), ai.name_of(other)
    eyes = _eye(ai, watcher, PERCEPTION), _eye(ai, other, PERCEIVABLE)
    if lack := next((schema for schema in (PERCEPTION, AI_AGENT) if not world.has(watcher, schema)), None):
        return Sighting(Verdict.BLIND, f"{name} sees nothing: it has no {lack.name}.", *eyes)
    if watcher == other:
        return Sighting(Verdict.IMPERCEPTIBLE, f"{name} never sees itself.", *eyes)
    if not world.has(other, PERCEIVABLE):
        return Sighting(Verdict.IMPERCEPTIBLE, f"Nobody sees {other_name}: it has no Perceivable.", *eyes)
    team = world.table(PERCEPTION)[watcher]["team"]
    if team == world.table(PERCEIVABLE)[other]["team"]:
        return Sighting(Verdict.SAME_TEAM, f"{name} ignores {other_name}: both are on team {team}.", *eyes)
    verdict, reason, blocked_at = _line_of_sight(ai, watcher, other)
    verb = "sees" if verdict is Verdict.SEEN else "does not see"
    return Sighting(verdict, f"{name} {verb} {other_name}{reason}.", *eyes, blocked_at)


def _line_of_sight(ai: AiSystem, watcher: int, other: int) -> tuple[Verdict, str, Point | None]:
    own, other_eye = senses(ai, watcher), _eye(ai, other, PERCEIVABLE)
    line, gap = np.subtract(other_eye, own.eye), math.dist(own.eye, other_eye)
    [found] = _judge(ai, watcher, [own.position], [own.heading], other, [other_eye])
    if found == sight.TOO_FAR:
        return (
            Verdict.TOO_FAR,
            f": it is {gap:.2f} m away, {gap - own.sight:.2f} m past its sight of {own.sight:g} m",
            None,
        )
    if found == sight.OUTSIDE_CONE:
        level = _flattened(ai, line)
        angle = math.degrees(math.acos(np.clip(level @ own.heading / np.linalg.norm(level), -1, 1)))
        return (
            Verdict.OUTSIDE_CONE,
            f": it is {angle - own.fov / 2:.1f}° outside the cone (fov {own.fov:g}°)",
            None,
        )
    if found == sight.BLOCKED:
        hit = ai.caster.cast(own.eye, line, gap, ai.world.table(PERCEPTION)[watcher]["occluders"], watcher)
        if hit is None:  # the ray grazes an edge
            return Verdict.BLOCKED, ": the view is blocked", None
        blocker = ai.name_of(hit.entity) if hit.entity > NOBODY else "the level"
        place = " ".join(f"{lane:.1f}" for lane in hit.point)
        return (
            Verdict.BLOCKED,
            f": {blocker} blocks the view {hit.distance:.2f} m away, at {place}",
            hit.point,
        )
    is_passed_over = own.mood is Mood.SEEING and own.target not in (other, None)
    rival = f", but its target is the nearer {ai.name_of(own.target or 0)}" if is_passed_over else ""
    return Verdict.SEEN, f", {gap:.2f} m away{rival}", None


def cone_outlines(ai: AiSystem, entities: Sequence[int], rays: int = 48) -> Array:
    """A triangle fan on the floor for each agent: its foot, then the rim as walls clip it."""
    outlines = np.zeros((len(entities), max(rays, 2) + 1, 3), np.float32)
    clip_cones(ai.senses, np.array([ai.place_of(entity) for entity in entities], np.int64), outlines)
    return outlines


def ever_seen(
    ai: AiSystem,
    entity: int,
    positions: ArrayLike,
    headings: ArrayLike,
    points: ArrayLike,
    height: float = 1.0,
) -> Array:
    """Which floor points the agent sees from any of the poses, were someone with eyes at `height` there."""
    ai.place_of(entity)
    eyes = _rows(points) + np.array([0, 0 if ai.world.flat else height, 0], np.float32)
    return _judge(ai, entity, positions, _flattened(ai, headings), NOBODY, eyes) == sight.SEEN


def _judge(
    ai: AiSystem, entity: int, positions: ArrayLike, headings: ArrayLike, other: int, eyes: ArrayLike
) -> Array:
    starts, ends = _rows(positions), _rows(eyes)
    ways, verdicts = np.broadcast_to(_rows(headings), starts.shape).copy(), np.zeros(len(ends), np.int64)
    judge_points(ai.senses, int(entity), starts, ways, int(other), ends, verdicts)
    return verdicts


def _eye(ai: AiSystem, entity: int, schema: Schema) -> Point:
    eye = ai.world.table(TRANSFORM)[entity]["position"].copy()
    eye[1] += ai.world.table(schema)[entity]["eyeHeight"]
    return _point(eye)


def _flattened(ai: AiSystem, vectors: ArrayLike) -> Array:
    return np.reshape(vectors, (-1, 3)).squeeze() * np.array((1, 1, 0) if ai.world.flat else (1, 0, 1))


def _rows(points: ArrayLike) -> Array:
    return np.array(points, np.float32, order="C").reshape(-1, 3)


def _point(lanes: Array) -> Point:
    x, y, z = lanes.tolist()
    return x, y, z
