"""Sight for the overlays: cones cut short by walls, and what a run of poses sees. None of it writes state."""

import math

from engine.ai.perception.sight import SEEN, TOO_FAR, eye_at, heading_of, judge
from engine.ai.perception.tables import PerceptionTables
from engine.arrays import Array
from engine.kernel import kernel
from engine.level.rays.queries import first_hit
from engine.scalars import f32, i64
from engine.vectors import ZERO, add, load, scale, store, vec

_OFF_THE_FLOOR = f32(0.05)


@kernel
def judge_points(
    senses: PerceptionTables,
    entity: int,
    positions: Array,
    headings: Array,
    other: int,
    points: Array,
    verdicts: Array,
) -> None:
    """For each point, `SEEN` if the agent sees it from any of the poses, and else why not from the last."""
    height = senses.perceptions[entity].eyeHeight
    for point in range(len(points)):
        verdicts[point] = TOO_FAR
        for pose in range(len(positions)):
            eye = eye_at(load(positions[pose]), height)
            verdicts[point] = judge(senses, entity, eye, load(headings[pose]), other, load(points[point]))
            if verdicts[point] == SEEN:
                break


@kernel
def clip_cones(senses: PerceptionTables, agents: Array, outlines: Array) -> None:
    """A fan for each agent: its foot, then the ends of level rays from its eye, lowered to the foot."""
    flat, rays = senses.clock[0].flat, outlines.shape[1] - 1
    for index in range(len(agents)):
        entity = senses.agents[agents[index]].entity
        perception, heading = senses.perceptions[entity], heading_of(senses, agents[index])
        eye = eye_at(load(senses.transforms[entity].position), perception.eyeHeight)
        foot = eye if flat else load(senses.transforms[entity].position)
        if not flat:
            eye = eye[0], max(eye[1], foot[1] + _OFF_THE_FLOOR), eye[2]
        width = math.tau if heading == ZERO else math.radians(perception.fov)
        middle = math.atan2(heading[1] if flat else heading[2], heading[0])
        store(outlines[index, 0], foot)
        for ray in range(rays):
            angle = middle + width * (ray / (rays - 1) - 0.5)
            across, along = math.cos(angle), math.sin(angle)
            direction, reach = vec(across, along, 0.0) if flat else vec(across, 0.0, along), perception.sight
            if perception.occlude:
                reach = f32(
                    first_hit(senses.rays, eye, direction, reach, i64(perception.occluders), entity)[0]
                )
            store(outlines[index, ray + 1], add(foot, scale(direction, reach)))
