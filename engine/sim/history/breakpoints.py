"""Where playing should stop. Breakpoints only look, so they never change a run."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from psygnal import Signal

from engine.ai.breakpoints import Breakpoint
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import Bound, bind, commands_of
from engine.sim.stage.conditions import LISTENING_FORMS, parse_condition
from engine.sim.stage.description import Stage
from engine.world.records import NOBODY

if TYPE_CHECKING:
    from engine.sim.simulation import Simulation


class CommandBreak(NamedTuple):
    command: str
    entity: int = NOBODY
    """The only agent that it stops for, if any."""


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


class Scope(NamedTuple):
    """When a breakpoint counts."""

    is_on: bool = True
    agent: str = ""
    """By name, which outlasts edits to the stage. With none it stops for every agent."""


class Breakpoints:
    changed = Signal()

    def __init__(self) -> None:
        self.scopes: dict[AnyBreakpoint, Scope] = {}

    @property
    def all(self) -> list[AnyBreakpoint]:
        return list(self.scopes)

    def add(self, breakpoint: AnyBreakpoint) -> None:
        self.set_scope(breakpoint, self.scopes.get(breakpoint, Scope()))

    def set_scope(self, breakpoint: AnyBreakpoint, scope: Scope) -> None:
        self._take({**self.scopes, breakpoint: scope})

    def remove(self, breakpoint: AnyBreakpoint) -> None:
        self._take({each: scope for each, scope in self.scopes.items() if each != breakpoint})

    def move(self, moves: Mapping[AnyBreakpoint, AnyBreakpoint]) -> None:
        """Put new ones in the place of old ones, whose scopes they keep."""
        self._take({moves.get(each, each): scope for each, scope in self.scopes.items()})

    def replace(self, scopes: Mapping[AnyBreakpoint, Scope]) -> None:
        self._take(dict(scopes))

    def why_idle(self, breakpoint: AnyBreakpoint, stage: Stage) -> str:
        """What a stage lacks for a breakpoint's agent, command or condition; nothing if it has it all."""
        agent = self.scopes.get(breakpoint, Scope()).agent
        if isinstance(breakpoint, ConditionBreak):
            try:
                breakpoint.bound(stage)
            except Mistake as mistake:
                return mistake.message
        elif agent and agent not in stage.indices:
            return f"`{agent}` is not on this stage."
        elif isinstance(breakpoint, CommandBreak) and breakpoint.command not in commands_of(stage):
            return f"Nothing on this stage raises `{breakpoint.command}`."
        return ""

    def armed(self, stage: Stage) -> list[AnyBreakpoint]:
        """Those that are on, each limited to its agent. One whose agent is not on the stage is left out."""
        armed = []
        for each, (is_on, agent) in self.scopes.items():
            if is_on and (not agent or isinstance(each, ConditionBreak)):
                armed.append(each)
            elif is_on and agent in stage.indices and not isinstance(each, ConditionBreak):
                armed.append(each._replace(entity=stage.indices[agent]))
        return armed

    def _take(self, scopes: dict[AnyBreakpoint, Scope]) -> None:
        if scopes != self.scopes:
            self.scopes = scopes
            self.changed.emit()


class Lookout:
    """Breakpoints armed on one simulation, from the tick that it is at."""

    def __init__(self, breakpoints: list[AnyBreakpoint], simulation: "Simulation") -> None:
        self.simulation = simulation
        self.stop: Stop | None = None
        self._commands = [each for each in breakpoints if isinstance(each, CommandBreak)]
        self._conditions: dict[ConditionBreak, Bound] = {}
        for each in breakpoints:
            if isinstance(each, ConditionBreak):
                with suppress(Mistake):  # `why_idle` tells the user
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
            for point in self._commands:
                if point.command == command.name and point.entity in (NOBODY, command.entity):
                    sentence = f"{simulation.world.names[command.entity]} raised {command.name}."
                    found.append(Stop(point, simulation.tick, command.entity, sentence))
        for each in self._holding:
            if each not in held:
                found.append(Stop(each, simulation.tick, None, f"`{each.text}` has come to hold."))
        self.stop = found[0] if found else None
        return bool(found)

    def _conditions_that_hold(self) -> list[ConditionBreak]:
        return [
            each for each, bound in self._conditions.items() if self.simulation.judge.verdict(bound).holds
        ]
