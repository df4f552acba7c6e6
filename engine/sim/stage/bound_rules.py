"""A rule with its names looked up in a stage."""

from typing import NamedTuple

from engine.sim.roles import SELF
from engine.sim.script.actions import ActionName
from engine.sim.script.steps import tick_at
from engine.sim.script.verbs import Takes
from engine.sim.stage.binding import Bound, actions_of, bind
from engine.sim.stage.conditions import FormName
from engine.sim.stage.description import Rule, RuleLine, Stage
from engine.sim.stage.references import Reference


class BoundLine(NamedTuple):
    effect: Bound[ActionName]
    line: RuleLine


class BoundRule(NamedTuple):
    arguments: tuple[str, ...]
    conditions: tuple[Bound[FormName], ...]
    lines: tuple[BoundLine, ...]
    delay: int | None = None
    """If it ends the action that it answers: after how many ticks, at the earliest."""

    def answers(self, arguments: tuple[str, ...]) -> bool:
        return arguments[: len(self.arguments)] == self.arguments


def bind_rule(stage: Stage, rule: Rule) -> BoundRule:
    conditions = tuple(bind(stage, condition, in_rule=True) for condition in rule.conditions)
    lines, delay = [_bind_line(stage, line) for line in rule.lines], None
    for place, (effect, line) in enumerate(lines if rule.command in actions_of(stage) else ()):
        if line.ends_action(rule.command):
            lines[place] = BoundLine(effect._replace(values=(*effect.values[:2], rule.command)), line)
            delay = max(delay or 0, tick_at(line.options.get("after", 0), stage.rate))
    return BoundRule(rule.arguments, conditions, tuple(lines), delay)


def _bind_line(stage: Stage, line: RuleLine) -> BoundLine:
    """In a rule, a place that is left out is the agent's own."""
    name, values = bind(stage, line.step, in_rule=True)
    pairs, here = zip(line.step.verb.parameters, values, strict=True), Reference("self", SELF)
    placed = tuple(here if p.takes is Takes.PLACE and value is None else value for p, value in pairs)
    return BoundLine(Bound(name, placed), line)
