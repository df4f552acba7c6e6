"""What a walk check walks: who, from where to where, and over what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Vec3
from engine.nav.bake.baker import Bake
from engine.nav.components import CROWD, NAV_AGENT
from engine.nav.markup import NO_FILTER, AreaFilter
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.shapes import Shape

LEAST_SPEED = 0.1

_DRAWS = 8  # rounds of drawing again, for pairs that a one-way link or a filter parts


class AgentSettings(NamedTuple):
    """What decides how an agent walks when it is alone, by the names of its components' fields."""

    speed: float = NAV_AGENT.by_name["speed"].default
    acceleration: float = NAV_AGENT.by_name["acceleration"].default
    radius: float = NAV_AGENT.by_name["radius"].default
    stopDistance: float = NAV_AGENT.by_name["stopDistance"].default
    slowRadius: float = NAV_AGENT.by_name["slowRadius"].default
    repathTicks: int = NAV_AGENT.by_name["repathTicks"].default
    obstacleHorizon: float = 0.0
    """Its Crowd's; 0 with none."""
    area_filter: AreaFilter = NO_FILTER

    @classmethod
    def of(
        cls, agent: Mapping[str, Any], crowd: Mapping[str, Any] | None, area_filter: AreaFilter = NO_FILTER
    ) -> "AgentSettings":
        """From the fields that its NavAgent and Crowd set."""
        values = {**({} if crowd is None else {**CROWD.defaults(), **crowd}), **agent}
        return cls(**{name: values[name] for name in cls._fields if name in values}, area_filter=area_filter)

    @property
    def braking_distance(self) -> float:
        return self.speed**2 / (2 * max(self.acceleration, 1e-6))


class Journey(NamedTuple):
    start: Vec3
    goal: Vec3
    agent: AgentSettings = AgentSettings()
    name: str = ""
    """Of a stage's own journey. One with no name was drawn, and starts on whichever mesh it is walked on."""


@dataclass(frozen=True, eq=False)
class Course:
    bake: Bake
    obstacles: Sequence[Shape] = ()
    open_links: Mapping[int, bool] = field(default_factory=dict)
    """By a link's place in the file, where it is not as the file has it."""
    rate: int = 60

    def query(self) -> MeshQuery:
        query = MeshQuery(self.bake)
        query.set_obstacles(dict(enumerate(self.obstacles)))
        query.open_links[list(self.open_links)] = list(self.open_links.values())
        return query


def draw_journeys(
    course: Course, count: int, seed: int = 0, agents: Sequence[AgentSettings] = (AgentSettings(),)
) -> list[Journey]:
    """Every pair of points that a path joins is as likely. The agents take turns."""
    query, random, journeys = course.query(), np.random.default_rng(seed), list[Journey]()
    triangles, polygons = surface.triangulate(query.mesh)
    if not len(triangles):
        return []
    groups = surface.linked_islands(query.mesh)[query.mesh.polygons["island"][polygons]]
    order = np.argsort(groups, kind="stable")
    triangles, groups = triangles[order].astype(float), groups[order]
    sizes = np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1))[:, 1].clip(1e-12)
    totals, running = np.bincount(groups, sizes), sizes.cumsum()
    for _ in range(_DRAWS):
        chosen = random.choice(len(totals), (count - len(journeys), 1), p=totals**2 / (totals**2).sum())
        places = totals.cumsum()[chosen] - totals[chosen] * random.random((len(chosen), 2))
        corners = triangles[np.searchsorted(running, places).clip(max=len(running) - 1)]
        pairs = np.einsum("pec,peca->pea", random.dirichlet((1, 1, 1), places.shape), corners)
        for start, goal in pairs.round(3).tolist():
            journey = Journey(tuple(start), tuple(goal), agents[len(journeys) % len(agents)])
            if is_possible(query, journey):
                journeys.append(journey)
    return journeys


def is_possible(query: MeshQuery, journey: Journey) -> bool:
    path = query.find_path(journey.start, journey.goal, journey.agent.area_filter)
    return path is not None and path.complete and journey.agent.speed >= LEAST_SPEED
