"""Where playing should stop. Breakpoints only look, so they never change a run."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from psygnal import Signal

from engine.ai.breakpoints import Breakpoint
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import Bound, bind
from engine.sim.stage.conditions import LISTENING_FORMS, parse_condition
from engine.sim.stage.description import Stage

if TYPE_CHECKING:
    from engine.sim.simulation import Simulation


@dataclass(frozen=True)
class CommandBreak:
    command: str


@dataclass(frozen=True)
class ConditionBreak:
    """Stops at the tick when a condition, written as in a stage, comes to hold."""

    text: str

    def bound(self, stage: Stage) -> Bound:
        condition = parse_condition(self.text)
        if condition.form in LISTENING_FORMS:
            raise Mistake("A breakpoint cannot depend on the mixer.", "Use `playing` with a sound's path.")
        return bind(stage, condition)


AnyBreakpoint: TypeAlias = Breakpoint | CommandBreak | ConditionBreak


class Stop(NamedTuple):
    breakpoint: AnyBreakpoint
    tick: int
    entity: int | None
    sentence: str


class Breakpoints:
    changed = Signal()

    def __init__(self) -> None:
        self.all: list[AnyBreakpoint] = []

    def add(self, breakpoint: AnyBreakpoint) -> None:
        if breakpoint not in self.all:
            self.all.append(breakpoint)
            self.changed.emit()

    def remove(self, breakpoint: AnyBreakpoint) -> None:
        if breakpoint in self.all:
            self.all.remove(breakpoint)
            self.changed.emit()

    def toggle(self, breakpoint: AnyBreakpoint) -> None:
        (self.remove if breakpoint in self.all else self.add)(breakpoint)


class Lookout:
    """Breakpoints armed on one simulation, from the tick that it is at."""

    def __init__(self, breakpoints: list[AnyBreakpoint], simulation: "Simulation") -> None:
        self.simulation = simulation
        self.stop: Stop | None = None
        self._commands = {each.command for each in breakpoints if isinstance(each, CommandBreak)}
        self._conditions: dict[ConditionBreak, Bound] = {}
        for each in breakpoints:
            if isinstance(each, ConditionBreak):
                with suppress(Mistake):  # it is about something that this stage lacks
                    self._conditions[each] = each.bound(simulation.stage)
        self._holding = self._conditions_that_hold()
        simulation.ai.set_breakpoints([each for each in breakpoints if isinstance(each, Breakpoint)])
        simulation.heed_commands(bool(self._commands))

    @property
    def stride(self) -> int | None:
        """How many ticks may run between two looks."""
        return 1 if self._conditions else None

    def stops(self) -> bool:
        simulation, held, self._holding = self.simulation, self._holding, self._conditions_that_hold()
        found = [
            Stop(hit.breakpoint, simulation.tick, hit.entity, hit.sentence) for hit in simulation.ai.hits()
        ]
        for command in simulation.ai.raised() if self._commands else ():
            if command.name in self._commands:
                sentence = f"{simulation.world.names[command.entity]} raised {command.name}."
                found.append(Stop(CommandBreak(command.name), simulation.tick, command.entity, sentence))
        for each in self._holding:
            if each not in held:
                found.append(Stop(each, simulation.tick, None, f"`{each.text}` has come to hold."))
        self.stop = found[0] if found else None
        return bool(found)

    def _conditions_that_hold(self) -> list[ConditionBreak]:
        return [
            each for each, bound in self._conditions.items() if self.simulation.judge.verdict(bound).holds
        ]
