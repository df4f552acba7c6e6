"""The components that make an entity walk."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from engine.nav.markup import AREA_IDS, AreaFilter
from engine.ogt.list_field import NumberList, numbers_of
from engine.ogt.schema import Field, Kind, Schema

NO_NAV = 0
STAGE_NAV = 1
"""The handle of the stage's grid, or of its navmesh's default profile. The other profiles follow it."""
FIRST_FLOW = 2
"""The handle of a grid's first flow field; the others follow it."""
LINK_REACHED = "NavLinkReached"
"""Origin's event, which rules and scripts take as a command with the link's kind and id."""


class NavStatus(IntEnum):
    IDLE = 0
    MOVING = 1
    ARRIVED = 2
    UNREACHABLE = 3
    PARTIAL = 4
    ON_LINK = 5


STATUSES = tuple(status.name.lower() for status in NavStatus)

_ORIGIN = (0.0, 0.0, 0.0)


def _amount(name: str, default: float, high: float, unit: str, help: str) -> Field:
    return Field(name, Kind.F32, float(default), help, low=0, high=high, unit=unit)


def _weight(name: str, default: float, help: str) -> Field:
    return _amount(name, default, 10, "", help)


NAV_AGENT = Schema(
    "NavAgent",
    "Plans a path to its target and walks it.",
    (
        Field(
            "nav",
            Kind.U32,
            NO_NAV,
            "0 walks straight; 1 is the ground; then its other agent profiles, or flows.",
        ),
        Field("target", Kind.VEC3, _ORIGIN, "Where it is going.", unit="m"),
        Field("seeking", Kind.BOOL, False, "Whether it is going there."),
        _amount("speed", 3.5, 100, "m/s", "Its top speed."),
        _amount("acceleration", 20, 1000, "m/s²", "How fast it speeds up, turns and brakes."),
        _amount("radius", 0.4, 10, "m", "Its size among other agents. It does not change navmesh paths."),
        _amount("stopDistance", 0.1, 10, "m", "It has arrived when this near the end of its path."),
        _amount("slowRadius", 1, 20, "m", "It slows down when this near the end of its path."),
        Field("repathTicks", Kind.U32, 30, "A plan this old is remade; 0 is never.", high=3600, unit="ticks"),
        _amount("repathDistance", 0.5, 100, "m", "It plans again when the target has moved this far."),
        Field("smooth", Kind.BOOL, True, "On a grid, cut straight to the farthest point in sight."),
        Field("drive", Kind.BOOL, True, "Move the entity. When off, it only plans."),
        Field("faceMovement", Kind.BOOL, False, "Turn the entity to face the way it moves."),
        _amount("turnSpeed", 10, 100, "rad/s", "How fast it turns to face its movement."),
        Field("status", Kind.ENUM, 0, "How its journey is going.", choices=STATUSES, output=True),
        Field("velocity", Kind.VEC3, _ORIGIN, "The motion it made last tick.", unit="m/s", output=True),
        Field("waypoint", Kind.VEC3, _ORIGIN, "The corner it is heading for.", unit="m", output=True),
        Field("remaining", Kind.F32, 0.0, "The length of path still ahead.", unit="m", output=True),
        Field("plans", Kind.U32, 0, "How many times it has planned.", output=True),
    ),
)

STEERING = Schema(
    "Steering",
    "Urges that are weighted and added to a NavAgent's velocity.",
    (
        _weight("seek", 1, "How strongly it follows its path or flow field."),
        _weight("flee", 0, "How strongly it runs from `fleeFrom`."),
        Field("fleeFrom", Kind.VEC3, _ORIGIN, "The point it runs from.", unit="m"),
        _amount("fleeRadius", 6, 100, "m", "It flees and evades only when nearer than this; 0 is always."),
        _weight("wander", 0, "How strongly it roams."),
        _amount("wanderRadius", 1, 20, "m", "The size of the circle that it aims at; larger turns harder."),
        _amount("wanderDistance", 2, 20, "m", "How far ahead that circle is held."),
        _amount("wanderJitter", 3, 50, "rad/s", "How fast its aim drifts around the circle."),
        Field("wanderAngle", Kind.F32, 0.0, "Where on the circle it aims.", unit="rad", output=True),
        Field("pursue", Kind.ENTITY, 0, "The entity that it heads off."),
        _weight("pursueWeight", 1, "How strongly it pursues."),
        Field("evade", Kind.ENTITY, 0, "The entity whose coming position it runs from."),
        _weight("evadeWeight", 1, "How strongly it evades."),
        _weight("separation", 0, "How strongly it keeps apart from other agents."),
        _amount(
            "separationRadius", 1, 20, "m", "Agents nearer than this, or than twice its radius, push it."
        ),
        _weight("avoidance", 0, "How strongly it veers from walls and colliders ahead."),
        _amount("avoidDistance", 2, 50, "m", "How far ahead it looks for them."),
        Field("avoidMask", Kind.U32, 0, "The layers it avoids, a bit each; 0 is all."),
    ),
)

CROWD = Schema(
    "Crowd",
    "Dodges other NavAgents, and the walls of its navmesh.",
    (
        Field("neighbours", Kind.U32, 8, "How many of the nearest agents it dodges.", high=32),
        _amount("horizon", 2, 10, "s", "How far ahead it foresees agents; 0 ignores them."),
        _amount("obstacleHorizon", 0.5, 10, "s", "How far ahead it foresees walls; 0 ignores them."),
        _amount("weight", 0.5, 1, "", "Its share of a dodge with another Crowd agent."),
    ),
)


def _area_list(name: str, help: str, **limits: Any) -> Field:
    return NumberList(name, Kind.TEXT, "", help, most=AREA_IDS, **limits)


NAV_FILTER = Schema(
    "NavFilter",
    "What the navmesh's areas cost this agent, and which its paths keep out of.",
    (
        _area_list("areaCosts", "The cost of a metre in area 0, 1, 2 and on; 1 for the rest."),
        _area_list(
            "excluded", "The ids of the areas that it never plans through.", largest=AREA_IDS - 1, whole=True
        ),
    ),
)


def area_filter(values: Mapping[str, Any]) -> AreaFilter:
    """From the fields that a NavFilter block sets."""
    costs, excluded = (numbers_of(values.get(name, "")) for name in NAV_FILTER.by_name)
    return AreaFilter(tuple(costs), tuple(map(int, excluded)))


COMPONENTS = (NAV_AGENT, STEERING, CROWD, NAV_FILTER)
RESOURCES: tuple[Schema, ...] = ()
