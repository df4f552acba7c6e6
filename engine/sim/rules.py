"""A stage's rules at run time: what the game does about each command."""

from typing import TYPE_CHECKING, Any, NamedTuple

from engine.ai.components import PERCEPTION
from engine.sim.script.verbs import Mistake, Takes
from engine.sim.stage.binding import Bound, bind
from engine.sim.stage.description import Rule, RuleLine, Stage
from engine.sim.stage.references import SELF, TARGET, Reference
from engine.world.warning_log import Cause

if TYPE_CHECKING:
    from engine.sim.simulation import Simulation


class _BoundRule(NamedTuple):
    arguments: tuple[str, ...]
    conditions: list[Bound]
    lines: list[tuple[Bound, RuleLine]]


class Rules:
    def __init__(self, simulation: "Simulation") -> None:
        self.simulation = simulation
        self._by_command: dict[str, list[_BoundRule]] = {}
        for rule in simulation.stage.rules:
            self._by_command.setdefault(rule.command, []).append(_bind_rule(simulation.stage, rule))

    def answer(self, agent: int, command: str, arguments: tuple[str, ...]) -> None:
        for rule in self._by_command.get(command, ()):
            if arguments[: len(rule.arguments)] == rule.arguments:
                self._run(rule, self._roles(agent))

    def _roles(self, agent: int) -> dict[int, int | None]:
        world = self.simulation.world
        target = int(world.table(PERCEPTION)[agent]["target"]) if world.has(agent, PERCEPTION) else 0
        return {SELF: agent, TARGET: world.index_of(target)}

    def _run(self, rule: _BoundRule, roles: dict[int, int | None]) -> None:
        """Every line is checked before any runs, so a rule that cannot run changes nothing."""
        simulation = self.simulation
        for condition in rule.conditions:
            if not ((cast := self._cast(condition, roles)) and simulation.judge.verdict(cast).holds):
                return
        for effect, line in rule.lines:
            try:
                if cast := self._cast(effect, roles):
                    simulation.actions.check(cast)
            except Mistake as mistake:
                message = f"The rule did not run. {mistake.message}"
                cause = Cause("rule-failed", message, mistake.fix, line.entry)
                simulation.world.warnings.add(cause, roles[SELF] or 0)
                return
        for effect, line in rule.lines:
            if cast := self._cast(effect, roles):
                simulation.actions.apply(cast, line.options)

    def _cast(self, phrase: Bound, roles: dict[int, int | None]) -> Bound | None:
        """A phrase with entities in place of its roles; None if it is about someone who is not there."""
        values: list[Any] = list(phrase.values)
        for place, value in enumerate(values):
            if isinstance(value, Reference) and (value.entity in roles or value.entity >= 0):
                index = roles.get(value.entity, value.entity)
                if index is None or not self.simulation.world.entities[index]["alive"]:
                    return None
                values[place] = value._replace(entity=index)
        return Bound(phrase.name, tuple(values))


def _bind_rule(stage: Stage, rule: Rule) -> _BoundRule:
    conditions = [bind(stage, condition, in_rule=True) for condition in rule.conditions]
    return _BoundRule(rule.arguments, conditions, [(_bind_line(stage, line), line) for line in rule.lines])


def _bind_line(stage: Stage, line: RuleLine) -> Bound:
    """In a rule, a place that is left out is the agent's own."""
    name, values = bind(stage, line.step, in_rule=True)
    placed = zip(line.step.verb.parameters, values, strict=True)
    here = Reference("self", SELF)
    return Bound(
        name, tuple(here if p.takes is Takes.PLACE and value is None else value for p, value in placed)
    )
