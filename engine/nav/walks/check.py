"""Walking many journeys, and gathering their faults into the places where they happen."""

import math
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Vec3
from engine.nav.bake.clusters import clusters
from engine.nav.markup import Link
from engine.nav.mesh.linking import LINK_REACH
from engine.nav.mesh.locate import TOLERANCE
from engine.nav.mesh.query import MeshQuery
from engine.nav.walks.causes import describe
from engine.nav.walks.faults import Fault, FaultKind, motion_faults
from engine.nav.walks.ground_faults import GroundGauge
from engine.nav.walks.journeys import Course, Journey
from engine.nav.walks.walker import LoneWalker
from engine.progress import Progress

_SPACING = {FaultKind.SINK: 2.0}
_LEAST_REACH = 0.05  # metres within which any agent passes a corner
_USUAL_SPACING = 0.5  # metres; faults in touching cubes of this size are one trap


class Trap(NamedTuple):
    """One place and one kind of fault. An overshoot has no place of its own: it is one for each agent."""

    kind: FaultKind
    point: Vec3
    message: str
    journeys: tuple[int, ...]
    """The indices of those that meet it."""
    stopped: int
    """How many of them never arrive because of it."""
    journey: Journey
    """The worst of them, for `replay`."""
    fault: Fault
    """As that journey meets it."""
    reach: float
    """Metres from `point` to the farthest of its faults."""


@dataclass(frozen=True, eq=False)
class WalkReport:
    course: Course
    journeys: Sequence[Journey]
    faults: Sequence[tuple[int, Fault]]
    """Each with its journey's index."""
    traps: Sequence[Trap]
    """The worst first."""
    gauge: GroundGauge
    milliseconds: float

    @property
    def stopped(self) -> int:
        return sum(fault.stops for _, fault in self.faults)

    @property
    def troubled(self) -> int:
        """The journeys that meet any trap."""
        return len({index for index, _ in self.faults})


def check_walks(
    course: Course,
    journeys: Sequence[Journey],
    progress: Progress | None = None,
    gauge: GroundGauge | None = None,
) -> WalkReport:
    """`gauge` is an earlier report's, over the same level, which saves building its ray tree again."""
    began, progress = time.perf_counter(), progress or Progress()
    walker, gauge, faults = LoneWalker(course), gauge or GroundGauge(course.bake.triangles), []
    for index, journey in enumerate(journeys):
        progress.report(index / len(journeys), "Walking")
        track = walker.walk(journey)
        found = [
            *motion_faults(track, journey.agent, course.rate),
            *gauge.faults(track, course.bake.settings),
        ]
        faults += [(index, fault) for fault in found]
    traps = [_trap(group, journeys, walker.query) for group in _places(faults, journeys)]
    traps.sort(key=lambda trap: (-trap.stopped, -len(trap.journeys)))
    return WalkReport(course, journeys, faults, traps, gauge, 1000 * (time.perf_counter() - began))


def _places(
    faults: list[tuple[int, Fault]], journeys: Sequence[Journey]
) -> Iterator[list[tuple[int, Fault]]]:
    alike: dict[Hashable, list[tuple[int, Fault]]] = defaultdict(list)
    for index, fault in faults:
        alike[journeys[index].agent if fault.kind is FaultKind.OVERSHOOT else fault.kind].append(
            (index, fault)
        )
    for key, group in alike.items():
        if isinstance(key, FaultKind):
            points = np.array([fault.point for _, fault in group])
            yield from (
                [group[at] for at in near] for near in clusters(points, _SPACING.get(key, _USUAL_SPACING))
            )
        else:
            yield group


def _trap(group: list[tuple[int, Fault]], journeys: Sequence[Journey], query: MeshQuery) -> Trap:
    index, worst = max(group, key=lambda met: (met[1].stops, met[1].amount))
    journey = journeys[index]
    is_adrift = bool(journey.name) and not query.nearest(journey.start, (TOLERANCE, 1, TOLERANCE))
    named = next((journeys[each].name for each, _ in group if journeys[each].name), "")
    stray = _stray_link(worst, query)
    return Trap(
        worst.kind,
        worst.point,
        describe(worst, journey, is_adrift, stray) + f" It happens on {named}." * bool(named),
        tuple(dict.fromkeys(each for each, _ in group)),
        sum(fault.stops for _, fault in group),
        journey,
        worst,
        max(math.dist(fault.point, worst.point) for _, fault in group),
    )


def _stray_link(fault: Fault, query: MeshQuery) -> Link | None:
    """One that starts near a fault but off the mesh, so that the mesh's edge keeps agents from it."""
    for link in query.bake.markup.links if fault.kind is FaultKind.WEDGE else ():
        for end in (link.start, link.end)[: 1 + link.bidirectional]:
            is_near = math.dist(end, fault.point) <= 1.5 * LINK_REACH
            if is_near and not query.nearest(end, (_LEAST_REACH, 1, _LEAST_REACH)):
                return link
    return None
