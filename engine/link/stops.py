"""Breakpoints on a game that is only polled: they compare one frame with the one before."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from engine.ai.behaviour import State
from engine.ai.breakpoints import Breakpoint, Trigger
from engine.ai.components import AI_AGENT
from engine.ai.node import Node
from engine.ai.wording import title
from engine.arrays import Vec3
from engine.ogt.schema import Field
from engine.sim.conditions import Judge, Verdict
from engine.sim.frames.frame import Frame
from engine.sim.history.breakpoints import AnyBreakpoint, Breakpoints, CommandBreak, ConditionBreak, Stop
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Stage
from engine.sim.stage.references import NODE, STATE, Reference
from engine.sim.values import Values
from engine.world.records import INDEX_BITS, NOBODY

_FORMS = ("compare", "running", "distance", "alive")


def why_blind(point: AnyBreakpoint, stage: Stage) -> str:
    """Why a poll cannot see what a breakpoint waits for; nothing if it can."""
    if isinstance(point, CommandBreak):
        return "A live game does not report its commands."
    if isinstance(point, ConditionBreak):
        with suppress(Mistake):  # `Breakpoints.why_idle` tells of it
            if point.bound(stage).name not in _FORMS:
                return "A live game does not report its commands or its voices."
        return ""
    for behaviour in stage.behaviours.values():
        for part in (part for part in behaviour.parts.values() if point.node.covers(part.id)):
            can_run = isinstance(part, Node) and part in behaviour.nodes and part.test is None
            is_seen = can_run or isinstance(part, State)
            if not is_seen or point.on & (Trigger.SUCCEEDED | Trigger.FAILED):
                return "A live game reports states and running nodes, not checks, results or transitions."
    return ""


def first_stop(breakpoints: Breakpoints, before: Frame, now: Frame) -> Stop | None:
    for point in breakpoints.armed(now.stage):
        if isinstance(point, ConditionBreak):
            if _holds(point, now) and not _holds(point, before):
                return Stop(point, now.tick, None, f"`{point.text}` came to hold")
        elif isinstance(point, Breakpoint):
            for index in now.living(AI_AGENT).tolist():
                if point.entity in (NOBODY, index) and (deed := _deed(point, before, now, index)):
                    return Stop(point, now.tick, index, f"{now.name(index)} {deed}")
    return None


def with_lateness(stop: Stop, last_clear: int, paused_at: int) -> Stop:
    late = paused_at - last_clear - 1
    when = f"at tick {stop.tick}"
    if stop.tick > last_clear + 1:
        when = f"between ticks {last_clear + 1} and {stop.tick}"
    lateness = f"at tick {paused_at}, up to {late} tick{'s' * (late > 1)} late" if late > 0 else "there"
    return stop._replace(sentence=f"{stop.sentence} {when}. The game paused {lateness}.")


def _deed(point: Breakpoint, before: Frame, now: Frame, index: int) -> str:
    earlier = before.find(now.name(index))
    if (
        earlier is not None
        and before.stage.entities[earlier].behaviour != now.stage.entities[index].behaviour
    ):
        return ""  # its behaviour has only now been recognised
    was, is_in = _active(point, before, earlier), _active(point, now, index)
    if is_in and not was and point.on & Trigger.ENTERED:
        return f"entered {_named(is_in)}"
    return f"left {_named(was)}" if was and not is_in and point.on & Trigger.PREEMPTED else ""


def _active(point: Breakpoint, frame: Frame, index: int | None) -> State | Node | None:
    trace = None if index is None else frame.trace(index)
    parts: Sequence[State | Node] = [*filter(None, [trace.state]), *trace.running] if trace else []
    return next((part for part in parts if point.node.covers(part.id)), None)


def _named(part: State | Node) -> str:
    return f"the state {part.name}" if isinstance(part, State) else f"“{title(part)}”"


def _holds(point: ConditionBreak, frame: Frame) -> bool:
    with suppress(Mistake):  # `Breakpoints.why_idle` tells of it
        bound = point.bound(frame.stage)
        return bound.name in _FORMS and _FrameJudge(frame).verdict(bound).holds
    return False


class _FrameJudge(Judge):
    def __init__(self, frame: Frame) -> None:
        self._frame, self.values = frame, _FrameValues(frame)

    def alive(self, entity: Reference) -> Verdict:
        return Verdict(bool(self._frame.alive[entity.entity]), "")


class _FrameValues(Values):
    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def read(self, operand: Any) -> Any:
        is_entity = isinstance(operand, Reference) and operand.field is None
        return (1 << INDEX_BITS) + self.living(operand) if is_entity else super().read(operand)

    def living(self, reference: Reference) -> int:
        if not self._frame.alive[reference.entity]:
            raise Mistake("It has been despawned.")
        return reference.entity

    def place(self, place: Reference | tuple[float, ...], depth: float = 0.0) -> Vec3:
        if isinstance(place, Reference):
            place = tuple(self._frame.poses[self.living(place)]["position"].tolist())
        return super().place(place, depth)

    def running_path(self, reference: Reference) -> list[str]:
        trace = self._frame.trace(self.living(reference))
        return [node.dump_name for node in trace.running] if trace else []

    def _whole(self, reference: Reference, field: Field) -> Any:
        frame, index = self._frame, max(reference.entity, 0)
        if reference.record and frame.has(index, reference.record):
            return frame.read(index, reference.record)[field.name]
        if not reference.record and (trace := frame.trace(index)):
            if field is STATE:
                return trace.state.name if trace.state else ""
            if field is NODE:
                return trace.path[-1].dump_name if trace.path else ""
            slot = frame.blackboard(index).get(field.name)
            if slot and isinstance(slot.value, tuple) == (field.kind.lanes > 1):
                return slot.value
        raise Mistake("The game has not reported it.")
