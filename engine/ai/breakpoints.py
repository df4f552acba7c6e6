"""Breakpoints on a behaviour's parts. They are no part of the world, so they never change its hash."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.ai import wording
from engine.ai.behaviour import Part, State, Transition
from engine.ai.compiler import Unit
from engine.ai.node import Node, NodeId
from engine.ai.records import Trigger
from engine.world.records import NOBODY

__all__ = ["Breakpoint", "Hit", "Trap", "Trigger", "traps_for"]

_PAST_TENSES = {
    Trigger.ENTERED: "entered",
    Trigger.SUCCEEDED: "succeeded at",
    Trigger.FAILED: "failed at",
    Trigger.PREEMPTED: "was pre-empted in",
}


class Breakpoint(NamedTuple):
    """On a transition it catches that being taken. A state is pre-empted when it is left."""

    node: NodeId
    """With no calls, it stops in every use of its file."""
    on: Trigger = Trigger.ENTERED
    entity: int = NOBODY
    """The only agent that it stops for, if any."""


class Hit(NamedTuple):
    breakpoint: Breakpoint
    entity: int
    part: Part
    sentence: str


class Trap(NamedTuple):
    """One moment of one row that a breakpoint waits for."""

    row: int
    trigger: Trigger
    breakpoint: Breakpoint
    part: Part

    def hit(self, entity: int, name: str) -> Hit:
        part = self.part
        if isinstance(part, Node):
            deed = f"{_PAST_TENSES[self.trigger]} “{wording.title(part)}”"
        elif isinstance(part, Transition):
            deed = f"took the transition to {part.entry.name}"
        else:
            deed = f"{'left' if self.trigger is Trigger.SUCCEEDED else 'entered'} the state {part.name}"
        return Hit(self.breakpoint, entity, part, f"{name} {deed} ({wording.whereabouts(part)}).")


def traps_for(units: Sequence[Unit], breakpoints: Sequence[Breakpoint]) -> Iterator[Trap]:
    wanted = defaultdict(list)
    for point in breakpoints:
        wanted[point.node.file, point.node.address].append(point)
    for unit in units if wanted else ():
        for node, part in unit.behaviour.parts.items():
            for point in wanted.get((node.file, node.address), ()):
                if point.node.covers(node) and part not in unit.behaviour.skipped:
                    for trigger in point.on:
                        yield from _traps(unit, part, trigger, point)


def _traps(unit: Unit, part: Part, trigger: Trigger, point: Breakpoint) -> Iterator[Trap]:
    if isinstance(part, Transition):
        yield Trap(unit.row(part), Trigger.SUCCEEDED, point, part)
    elif not isinstance(part, State) or trigger is Trigger.ENTERED:
        yield Trap(unit.row(part), trigger, point, part)
    elif trigger is Trigger.PREEMPTED:
        yield Trap(unit.exit_row(part), Trigger.SUCCEEDED, point, part)
    elif part.body:
        yield Trap(unit.row(part.body), trigger, point, part.body)
