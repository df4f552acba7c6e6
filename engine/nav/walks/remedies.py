"""Changes that may free agents. Each is baked and walked before it is offered."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from engine.level.mesh import box_mesh
from engine.nav.bake.baker import bake
from engine.nav.bake.reasons import number
from engine.nav.shapes import Box
from engine.nav.walks.causes import place
from engine.nav.walks.check import Trap, WalkReport, check_walks
from engine.nav.walks.faults import FaultKind
from engine.nav.walks.journeys import Journey
from engine.progress import Progress

_SETTINGS = {"maxError": "max_error", "tileSize": "tile_size"}
_AT_CORNERS = {FaultKind.WEDGE, FaultKind.CREEP, FaultKind.PACE}
_STOP_WEIGHT = 5  # a journey that never arrives is as bad as this many other faults
_NEAR = 1.5  # metres; a fault that moves no farther has not gone
_MOST_BOXES, _JOURNEYS_PER_BOX = 24, 4
_BOX_OFFSETS = (0, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)  # cells from the corner
_USUAL_TRIALS = 14


@dataclass(frozen=True)
class Change:
    navmesh: Mapping[str, Any] = field(default_factory=dict)
    """Lines of the navmesh file, by key."""
    agent: Mapping[str, Any] = field(default_factory=dict)
    """Fields of every agent's NavAgent; `obstacleHorizon` is its Crowd's."""
    boxes: tuple[Box, ...] = ()
    """To add to the navmesh file."""

    def __or__(self, other: "Change") -> "Change":
        return Change(
            {**other.navmesh, **self.navmesh}, {**other.agent, **self.agent}, self.boxes + other.boxes
        )

    def __str__(self) -> str:
        parts = [f"set `{name}` to {number(value)}" for name, value in self.navmesh.items()]
        if fields := [f"`{name}` {number(value)}" for name, value in self.agent.items()]:
            parts.append(f"give the agents {' with '.join(fields)}")
        if len(self.boxes) == 1:
            parts.append(f"add a `box` of size {place(self.boxes[0].size)} at {place(self.boxes[0].center)}")
        elif self.boxes:
            parts.append(f"add {len(self.boxes)} small boxes at corners")
        text = " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
        return text[:1].upper() + text[1:]

    @property
    def size(self) -> int:
        return len(self.navmesh) + len(self.agent) + len(self.boxes)


class Remedy(NamedTuple):
    change: Change
    before: WalkReport
    after: WalkReport
    """The same journeys, with the change."""

    def __str__(self) -> str:
        before, after = self.before, self.after
        return (
            f"{self.change}. Of {len(before.journeys):,} journeys, those that never arrive go from "
            f"{before.stopped:,} to {after.stopped:,}, and those with any fault from {before.troubled:,} "
            f"to {after.troubled:,}."
        )


class Remedies(NamedTuple):
    helpful: list[Remedy]
    """Those that leave the walks better on the whole, the best first."""
    tried: int

    def for_trap(self, trap: Trap) -> Remedy | None:
        """The smallest change of those that do most for one place."""
        offers = [
            (journeys_meeting(trap, each.after), each.change.size, rank)
            for rank, each in enumerate(self.helpful)
        ]
        if offers and min(offers)[0] < journeys_meeting(trap, self.helpful[0].before):
            return self.helpful[min(offers)[2]]
        return None

    def fix(self, trap: Trap) -> str:
        if remedy := self.for_trap(trap):
            before, after = journeys_meeting(trap, remedy.before), journeys_meeting(trap, remedy.after)
            return f"{remedy} Here they go from {before:,} to {after:,}."
        return (
            f"None of the {self.tried} changes that were tried mends this without doing more harm elsewhere."
        )


def find_remedies(report: WalkReport, progress: Progress | None = None) -> Remedies:
    """Try each change alone, then those that help together, then boxes at the corners that still hold."""
    progress, trials = progress or Progress(), list[Remedy]()

    def attempt(change: Change) -> Remedy:
        done = len(trials)
        step = Progress(
            lambda share, _: progress.report(min((done + share) / _USUAL_TRIALS, 1), "Trying remedies")
        )
        trials.append(Remedy(change, report, _walk_with(change, report, report.journeys, step)))
        return trials[-1]

    best = Remedy(Change(), report, report)
    for single in sorted(map(attempt, _candidates(report)), key=_rank):
        joined = best.change | single.change
        if _helps(single) and joined != best.change and best.after.faults:
            offer = attempt(joined) if best.change.size else single
            best = min(best, offer, key=_rank) if _helps(offer) else best
    for base in (Remedy(Change(), report, report), *([best] if best.change.size else [])):
        if boxes := tuple(islice(_boxes(base.after, progress), _MOST_BOXES)):
            attempt(base.change | Change(boxes=boxes))
    return Remedies(sorted(filter(_helps, trials), key=_rank), len(trials))


def _harm(report: WalkReport) -> int:
    return len(report.faults) + (_STOP_WEIGHT - 1) * report.stopped


def _helps(remedy: Remedy) -> bool:
    return remedy.after.stopped <= remedy.before.stopped and _harm(remedy.after) < _harm(remedy.before)


def _rank(remedy: Remedy) -> tuple[int, int]:
    return _harm(remedy.after), remedy.change.size


def journeys_meeting(trap: Trap, report: WalkReport) -> int:
    """The journeys with a fault at a trap's place. A wedge that has become a creep is still there."""
    kinds = _AT_CORNERS if trap.kind in _AT_CORNERS else {trap.kind}
    near = trap.reach + _NEAR
    return len(
        {
            at
            for at, fault in report.faults
            if fault.kind in kinds and math.dist(fault.point, trap.point) <= near
        }
    )


def _candidates(report: WalkReport) -> Iterator[Change]:
    kinds, settings = {trap.kind for trap in report.traps}, report.course.bake.settings
    agents = {journey.agent for journey in report.journeys}
    if kinds - {FaultKind.OVERSHOOT}:
        errors = [error for error in (1.3, 0.9, 0.5) if error < settings.max_error] or [1.3]
        sizes = (8, 16, 24) if FaultKind.SINK in kinds else (16, 24, 48)
        yield from (Change({"maxError": error}) for error in errors)
        yield from (Change({"tileSize": size}) for size in sizes if size != settings.tile_size)
    if kinds & _AT_CORNERS and any(agent.radius > 0.1 or agent.stopDistance > 0.02 for agent in agents):
        yield Change(agent={"radius": 0.1, "stopDistance": 0.02})
    if kinds & _AT_CORNERS and any(agent.obstacleHorizon for agent in agents):
        yield Change(agent={"obstacleHorizon": 0})
    if FaultKind.TURN_BACK in kinds and any(0 < agent.repathTicks < 120 for agent in agents):
        yield Change(agent={"repathTicks": 120})
    if FaultKind.OVERSHOOT in kinds:
        needed = max(max(agent.braking_distance * 1.1, agent.slowRadius) for agent in agents)
        yield Change(agent={"slowRadius": min(math.ceil(10 * needed) / 10, 20)})


def _boxes(report: WalkReport, progress: Progress) -> Iterator[Box]:
    """A post at a corner changes its outline. For each, the first that frees a few of the trap's journeys."""
    settings = report.course.bake.settings
    side, height = settings.cell_size, round(settings.climb + 3 * settings.cell_height, 2)
    held = [(trap, trap.fault.corner) for trap in report.traps if trap.fault.corner]
    for trap, (x, y, z) in held[: 2 * _MOST_BOXES]:
        journeys = [report.journeys[index] for index in trap.journeys[:_JOURNEYS_PER_BOX]]
        for along_x, along_z in _BOX_OFFSETS:
            progress.report(1, "Trying boxes")
            centre = np.round((x + along_x * side, y + height / 2, z + along_z * side), 2)
            box = Box(tuple(centre.tolist()), (side, height, side))
            after = _walk_with(Change(boxes=(box,)), report, journeys, None)
            if not journeys_meeting(trap, after) and not any(
                fault.kind is FaultKind.STRAND for _, fault in after.faults
            ):
                yield box
                break


def _walk_with(
    change: Change, report: WalkReport, journeys: Sequence[Journey], progress: Progress | None
) -> WalkReport:
    course, old = report.course, report.course.bake
    if change.navmesh or change.boxes:
        settings = replace(old.settings, **{_SETTINGS[name]: value for name, value in change.navmesh.items()})
        triangles = np.concatenate(
            [*(box_mesh(box.center, box.size).corners for box in change.boxes), old.triangles]
        )
        bounds = old.lattice.bounds if old.lattice.is_bounded else None
        course = replace(course, bake=bake(triangles, settings, bounds, markup=old.markup, previous=old))
    changed = [journey._replace(agent=journey.agent._replace(**change.agent)) for journey in journeys]
    return check_walks(course, changed, progress, report.gauge)
