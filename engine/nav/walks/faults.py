"""What went wrong on one walk, read from its track."""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Table, Vec3
from engine.nav.components import NavStatus
from engine.nav.walks.journeys import AgentSettings
from engine.nav.walks.tracks import SETTLING_SECONDS

_STILL = 0.25  # metres within which an agent that never arrives is wedged, and not pacing
_CREEP_SECONDS = 1.5
_PACES = 3


class FaultKind(StrEnum):
    WEDGE = "wedge"
    CREEP = "creep"
    PACE = "pace"
    TURN_BACK = "turn-back"
    OVERSHOOT = "overshoot"
    CROSS_WALL = "cross-wall"
    SINK = "sink"
    STRAND = "strand"


class Fault(NamedTuple):
    kind: FaultKind
    tick: int
    """A row of the track."""
    point: Vec3
    amount: float = 0.0
    """Seconds for a creep; else metres."""
    stops: bool = False
    """The agent never arrives."""
    corner: Vec3 | None = None
    """The corner that it had passed, if it is held by the wall beyond."""


def motion_faults(track: Table, agent: AgentSettings, rate: int) -> list[Fault]:
    """What ends a walk is told once, and not again as the creeping or turning that led to it."""
    ending = [] if track["status"][-1] == NavStatus.ARRIVED.value else [_ending(track, rate)]
    passing = [*_creeps(track, agent, rate), *_turns(track), *_overshoot(track, agent)]
    return ending + [
        fault
        for fault in passing
        if not any(math.dist(fault.point, end.point) < end.amount + 2 for end in ending)
    ]


def point_at(track: Table, tick: int, field: str = "position") -> Vec3:
    return tuple(track[field][tick].tolist())


def runs_of(marks: Array) -> list[tuple[int, int]]:
    """The first and the end of each stretch of true values."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _ending(track: Table, rate: int) -> Fault:
    if track["status"][-1] in (NavStatus.PARTIAL, NavStatus.UNREACHABLE):
        tick = int(np.argmax(track["status"] == track["status"][-1]))
        return Fault(FaultKind.STRAND, tick, point_at(track, tick), stops=True)
    tail = track[-SETTLING_SECONDS * rate :]
    low, high = tail["position"].min(axis=0), tail["position"].max(axis=0)
    middle, span = (low + high) / 2, math.dist(low[::2], high[::2])
    first = int(
        np.argmax(np.linalg.norm(track["position"] - middle, axis=1) <= math.dist(low, high) / 2 + 0.05)
    )
    held = np.flatnonzero(tail["sliding"] & (tail["next"] > 1))
    corner = point_at(tail, held[-1], "passed") if len(held) else None
    if span < _STILL:
        kind = FaultKind.WEDGE
    elif tail["is_last_leg"].all() and not tail["sliding"].any():
        kind = FaultKind.OVERSHOOT
    else:
        kind = FaultKind.PACE if corner else FaultKind.TURN_BACK
    return Fault(kind, first, tuple(middle.tolist()), span, True, corner)


def _creeps(track: Table, agent: AgentSettings, rate: int) -> Iterator[Fault]:
    is_slow = track["is_slow"][1:]
    for first, end in runs_of(is_slow) if np.count_nonzero(is_slow) >= _CREEP_SECONDS * rate else ():
        held = first + np.flatnonzero(track["sliding"][first:end])
        if end - first >= _CREEP_SECONDS * rate and (len(held) or agent.obstacleHorizon):
            corner = point_at(track, held[-1], "passed") if len(held) else None
            yield Fault(
                FaultKind.CREEP,
                first,
                point_at(track, (first + end) // 2),
                (end - first) / rate,
                corner=corner,
            )


def _turns(track: Table) -> Iterator[Fault]:
    """A new plan that sends the agent back the way it was going: off a wall, or on open floor."""
    pacing: list[int] = []
    for tick in track["turns_back"].nonzero()[0].tolist():
        point, last_plan = point_at(track, tick), np.flatnonzero(track["planned"][:tick])[-1]
        if not track["sliding"][last_plan:tick].any():
            yield Fault(FaultKind.TURN_BACK, tick, point)
            continue
        pacing = [*(each for each in pacing if math.dist(point_at(track, each), point) < 1.5), tick]
        if len(pacing) == _PACES:
            span = math.hypot(*np.ptp(track["position"][pacing[0] : tick, ::2], axis=0))
            yield Fault(FaultKind.PACE, pacing[0], point, span, corner=point_at(track, tick - 1, "passed"))


def _overshoot(track: Table, agent: AgentSettings) -> Iterator[Fault]:
    """Coming out of the goal's circle again, or passing it by."""
    start = int(track["is_last_leg"].argmax())
    goal, tail = track["waypoint"][-1], track[start:]
    gaps = np.hypot(*(tail["position"] - goal)[:, ::2].T)
    is_near = tail["is_last_leg"] & (gaps < max(agent.stopDistance, agent.speed / 30))
    first, allowed = int(is_near.argmax()), max(2 * agent.stopDistance, 0.1)
    if tail["status"][-1] == NavStatus.ARRIVED.value and is_near[first] and gaps[first:].max() > allowed:
        first += int(np.argmax(np.diff(gaps[first:], append=np.inf) > 0))
        if (beyond := float(gaps[first:].max())) > allowed:
            yield Fault(FaultKind.OVERSHOOT, start + first, tuple(goal.tolist()), beyond)
