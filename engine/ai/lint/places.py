"""Points that an agent cannot stand on, or cannot get to."""

import math
from itertools import pairwise

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.lint.catalogue import Lint
from engine.ai.lint.surroundings import WalkQuery
from engine.ai.node import Point
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.spelling import spell_point

_TOLERANCE = 0.3
"""A navmesh lies a cell or two off the true floor."""


def lint_places(behaviour: Behaviour, ground: WalkQuery, report: Report) -> None:
    for node in behaviour.own_nodes:
        if node.kind is grammar.MOVE_TO and isinstance(node.subject, tuple):
            _footing(node.entry, node.subject, ground, report)
    for route in behaviour.routes.values():
        stops = zip(route.point_entries, route.points, strict=True)
        footed = [(entry, spot) for entry, point in stops if (spot := _footing(entry, point, ground, report))]
        for (previous, start), (entry, end) in pairwise(footed):
            if not ground.connects(start, end):
                line = previous.place.line
                message = f"No path leads here from the point on line {line}, so a patrol stalls for good."
                Lint.CUT_OFF.warn(
                    report, entry, message, "Move the point, or join the two parts of the ground."
                )


def _footing(entry: Entry, point: Point, ground: WalkQuery, report: Report) -> Point | None:
    """The walkable spot that stands for a point."""
    spot = ground.nearest(point)
    if spot is None:
        message = "There is no walkable ground near this point, so no agent can reach it."
        Lint.OFF_MESH.warn(report, entry, message, "Move it onto the navmesh.")
    elif (gap := math.dist(point, spot)) > _TOLERANCE:
        spelt = spell_point(*spot, decimals=2)
        message, fix = f"This point is {gap:.2f} m from walkable ground.", f"Move it to {' '.join(spelt)}."
        Lint.OFF_MESH.warn(report, entry, message, fix, *edits.set_values(entry, spelt))
    return spot
