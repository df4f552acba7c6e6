"""Why an agent of a running simulation is getting nowhere."""

import math
from typing import NamedTuple

from engine.nav.components import CROWD, NAV_AGENT, STEERING, NavStatus
from engine.nav.markup import NO_FILTER
from engine.nav.system import NavSystem
from engine.nav.walks.check import Trap, WalkReport, check_walks
from engine.nav.walks.faults import FaultKind
from engine.nav.walks.journeys import LEAST_SPEED, AgentSettings, Course, Journey
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.world import World

_HERE = 2.0  # metres
_HOLDING = FaultKind.WEDGE, FaultKind.CREEP, FaultKind.PACE, FaultKind.TURN_BACK, FaultKind.OVERSHOOT


class Snag(NamedTuple):
    """All that the diagnosis needs, so that it can run on another thread while the simulation goes on."""

    course: Course | None
    """None if the mesh cannot be the cause."""
    journey: Journey
    position: tuple[float, float, float]
    otherwise: str
    """The cause, if the agent gets through when it walks alone."""


class Verdict(NamedTuple):
    message: str
    trap: Trap | None = None
    report: WalkReport | None = None
    """Of its journey alone, for `find_remedies`."""


def snag_of(world: World, nav: NavSystem, entity: int) -> Snag:
    """For an entity with a NavAgent, as it is now."""
    agent, position = world.read(entity, NAV_AGENT), world.read(entity, TRANSFORM)["position"]
    crowd = world.read(entity, CROWD) if world.has(entity, CROWD) else None
    settings = AgentSettings.of(agent, crowd, nav.filters.get(entity, NO_FILTER))
    corners = (nav.dump(entity) or {}).get("corners")
    # One that never plans again is still on the path that it made where it set out.
    start = tuple(corners[0].values()) if corners and not settings.repathTicks else position
    journey = Journey(start, agent["target"], settings, f"the journey of {world.names[entity]}")
    query, plain = nav.navmesh_of(entity), _plain_cause(world, nav, entity)
    if plain or query is None or world.has(entity, VELOCITY):
        return Snag(None, journey, position, plain or _company(world, entity))
    links = dict(enumerate(nav.open_links.tolist()))
    course = Course(query.bake, list(nav.obstacles.values()), links, world.rate)
    return Snag(course, journey, position, f"Alone, it gets through here. {_company(world, entity)}")


def diagnose(snag: Snag) -> Verdict:
    if snag.course:
        report = check_walks(snag.course, [snag.journey])
        for trap in report.traps:
            if trap.kind in _HOLDING and math.dist(trap.point, snag.position) <= _HERE:
                return Verdict(trap.message, trap, report)
    return Verdict(snag.otherwise)


def _plain_cause(world: World, nav: NavSystem, entity: int) -> str:
    agent = world.read(entity, NAV_AGENT)
    if (link := nav.link_of(entity)) and link.by_game:
        return f"It waits on link {link.id} until the game finishes it, as `finish_link` does."
    if nav.tables.walkers["waiting"][nav.tables.members == entity].any():
        return "It is waiting for a plan. Origin makes 32 a tick, and earlier agents have taken them all."
    if not agent["drive"]:
        return "Its `drive` is off, so it plans but does not move."
    if agent["speed"] < LEAST_SPEED or not agent["acceleration"]:
        return "Its `speed` or `acceleration` is too low to get it anywhere."
    if agent["status"] == NavStatus.UNREACHABLE:
        return "It has no path: it or its target is off the ground, or nothing joins them."
    if agent["status"] == NavStatus.PARTIAL:
        return "Its target is cut off, so its path ends at the nearest place that it can reach."
    return ""


def _company(world: World, entity: int) -> str:
    forces = [schema.name for schema in (STEERING, CROWD) if world.has(entity, schema)]
    if forces:
        return f"Its {' or '.join(forces)} works against its path."
    return "Something keeps changing its target or its position."
