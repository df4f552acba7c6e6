"""What a walk check walks for a stage: its agents' routes and goals, and drawn journeys at their speeds."""

import math
from collections.abc import Iterator
from itertools import pairwise

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.arrays import Vec3
from engine.nav.bake.baker import Bake
from engine.nav.components import CROWD, NAV_AGENT, NAV_FILTER, NO_NAV, area_filter
from engine.nav.navmesh_file import NavmeshFile
from engine.nav.walks.journeys import LEAST_SPEED, AgentSettings, Course, Journey, draw_journeys, is_possible
from engine.sim.stage.description import Stage, StageEntity
from engine.world.components import TRANSFORM, VELOCITY


def plan_walks(
    bake: Bake,
    count: int,
    seed: int = 0,
    *,
    stage: Stage | None = None,
    navmesh: NavmeshFile | None = None,
    profile: str | None = None,
    speed: float | None = None,
) -> tuple[Course, list[Journey]]:
    """`count` drawn journeys, then the stage's own that a path allows, with obstacles as the stage starts.

    `bake` is for `profile` of `navmesh`, by default its first. `speed` stands in for every agent's.
    """
    course, agents, own = Course(bake), list[AgentSettings](), list[Journey]()
    if stage:
        course = Course(bake, [each.shape for each in stage.obstacles if each.closed], rate=stage.rate)
        default = navmesh.profiles[0].name if navmesh else ""
        for index, entity in enumerate(stage.entities):
            if slides_on_mesh(entity) and (entity.profile or default) == (profile or default):
                agents += _paces(entity, stage.behaviour_of(index))
                own += _own_journeys(entity, stage.behaviour_of(index))
    agents = [agent for agent in agents if agent.speed >= LEAST_SPEED] or [AgentSettings()]
    if speed:
        agents = [agent._replace(speed=speed) for agent in agents]
        own = [journey._replace(agent=journey.agent._replace(speed=speed)) for journey in own]
    query, distinct = course.query(), {journey[:3]: journey for journey in reversed(own)}
    possible = [journey for journey in reversed(distinct.values()) if is_possible(query, journey)]
    return course, draw_journeys(course, count, seed, list(dict.fromkeys(agents))) + possible


def slides_on_mesh(entity: StageEntity) -> bool:
    """One with a Velocity is moved by physics."""
    agent = entity.components.get(NAV_AGENT.name)
    if agent is None or VELOCITY.name in entity.components:
        return False
    return agent.get("drive", True) and agent.get("nav") != NO_NAV


def _settings(entity: StageEntity, speed: object = None) -> AgentSettings:
    """A node's speed counts if it is a number, and not a field that only a run can read."""
    parts = entity.components
    own = AgentSettings.of(
        parts[NAV_AGENT.name], parts.get(CROWD.name), area_filter(parts.get(NAV_FILTER.name, {}))
    )
    return own._replace(speed=speed) if isinstance(speed, float) else own


def _paces(entity: StageEntity, behaviour: Behaviour | None) -> list[AgentSettings]:
    speeds = [node.options.get("speed") for node in behaviour.every_node] if behaviour else []
    return [_settings(entity, speed) for speed in dict.fromkeys([None, *speeds])]


def _own_journeys(entity: StageEntity, behaviour: Behaviour | None) -> Iterator[Journey]:
    spawn: Vec3 = entity.components[TRANSFORM.name].get("position", (0.0, 0.0, 0.0))
    agent = NAV_AGENT.defaults() | dict(entity.components[NAV_AGENT.name])
    if agent["seeking"]:
        yield Journey(spawn, agent["target"], _settings(entity), f"the way of {entity.name} to its target")
    if behaviour is None:
        return
    for node in behaviour.every_node:
        settings = _settings(entity, node.options.get("speed"))
        if node.kind is grammar.MOVE_TO and isinstance(node.subject, tuple):
            yield Journey(spawn, node.subject, settings, f"a `move_to` of {entity.name}")
        if node.kind is grammar.PATROL and (route := behaviour.all_routes.get(node.name)) and route.points:
            points = [*route.points, *route.points[: bool(node.option("loop"))]]
            nearest = min(points, key=lambda point: math.dist(point, spawn))
            yield Journey(spawn, nearest, settings, f"the way of {entity.name} to route {route.name}")
            for number, (start, goal) in enumerate(pairwise(points), 1):
                yield Journey(start, goal, settings, f"leg {number} of route {route.name}")
