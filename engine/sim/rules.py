"""A stage's rules at run time: what the game does about each command and each action."""

from typing import Any, NamedTuple

from engine.ai.components import PERCEPTION
from engine.ai.node import Node
from engine.sim.actions import Actions
from engine.sim.conditions import Judge
from engine.sim.script.actions import ActionName
from engine.sim.script.steps import tick_at
from engine.sim.script.verbs import Mistake, Name, Takes
from engine.sim.stage.binding import Bound, actions_of, bind
from engine.sim.stage.conditions import FormName
from engine.sim.stage.description import Rule, RuleLine, Stage
from engine.sim.stage.references import SELF, TARGET, Reference
from engine.sim.systems import Systems
from engine.world.records import NOBODY
from engine.world.warning_log import Cause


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


class _Roles(NamedTuple):
    agent: int
    target: int | None


class Rules:
    def __init__(self, systems: Systems, actions: Actions, judge: Judge) -> None:
        self._world, self._actions, self._judge = systems.world, actions, judge
        self._game_actions = systems.ai.actions
        self._by_command: dict[str, list[BoundRule]] = {}
        for rule in systems.stage.rules:
            self._by_command.setdefault(rule.command, []).append(bind_rule(systems.stage, rule))
        self._ends_actions = any(
            rule.delay is not None for rules in self._by_command.values() for rule in rules
        )

    def apply(self, agent: int, command: str, arguments: tuple[str, ...]) -> None:
        for rule in self._by_command.get(command, ()):
            if rule.answers(arguments):
                self._try(rule, agent)

    def start_action(self, agent: int, action: Node) -> None:
        for rule in self._by_command.get(action.name, ()):
            if rule.delay is None and rule.answers(action.arguments):
                self._try(rule, agent)

    def end_actions(self) -> list[int]:
        """Run the first rule that is due for each running action. Returns the ticks to look again on.

        All that it needs is in the world's state, so it goes on rightly after any restore.
        """
        tick, later, ended = self._world.tick, [], set()
        for action in self._game_actions.running() if self._ends_actions else ():
            for rule in () if action.is_finished else self._by_command.get(action.node.name, ()):
                own = action.entity, action.node.name
                if rule.delay is not None and rule.answers(action.node.arguments) and own not in ended:
                    if tick >= action.since + rule.delay and self._try(rule, action.entity):
                        ended.add(own)
                    else:
                        later.append(max(action.since + rule.delay, tick + 1))
        return later

    def _try(self, rule: BoundRule, agent: int) -> bool:
        roles = self._roles(agent)
        runs = self._holds(rule, roles) and self._can_run(rule, roles)
        if runs:
            self._run(rule, roles)
        return runs

    def _roles(self, agent: int) -> _Roles:
        world = self._world
        target = int(world.table(PERCEPTION)[agent]["target"]) if world.has(agent, PERCEPTION) else 0
        return _Roles(agent, world.index_of(target))

    def _holds(self, rule: BoundRule, roles: _Roles) -> bool:
        conditions = (self._with_roles(condition, roles) for condition in rule.conditions)
        return all(condition and self._judge.verdict(condition).holds for condition in conditions)

    def _can_run(self, rule: BoundRule, roles: _Roles) -> bool:
        """Every line is checked before any runs, so a rule that cannot run changes nothing."""
        for effect, line in rule.lines:
            try:
                if filled := self._with_roles(effect, roles):
                    self._actions.check(filled)
            except Mistake as mistake:
                message = f"The rule did not run. {mistake.message}"
                self._world.warnings.add(Cause("rule-failed", message, mistake.fix, line.entry), roles.agent)
                return False
        return True

    def _run(self, rule: BoundRule, roles: _Roles) -> None:
        for effect, line in rule.lines:
            if filled := self._with_roles(effect, roles):
                self._actions.apply(filled, line.options)
            else:
                self._warn_of_skipping(effect, line, roles)

    def _warn_of_skipping(self, effect: Bound[ActionName], line: RuleLine, roles: _Roles) -> None:
        if roles.target is None and any(_is_target(value) for value in effect.values):
            code, reason = "no-target", "the agent has no target"
            fix = "Raise the command only after `check sees`, or begin the rule `when alive target`."
        else:
            code, reason = "despawned", "an entity that it is about has been despawned"
            fix = "Put it before the `despawn`, or begin the rule with `when alive` and that entity."
        cause = Cause(code, f"This line was skipped, as {reason}.", fix, line.entry)
        self._world.warnings.add(cause, roles.agent)

    def _with_roles(self, phrase: Bound[Name], roles: _Roles) -> Bound[Name] | None:
        """A phrase with entities in place of its roles; None if it is about someone who is not there."""
        values: list[Any] = list(phrase.values)
        for place, value in enumerate(values):
            if isinstance(value, Reference) and value.entity != NOBODY:
                index = {SELF: roles.agent, TARGET: roles.target}.get(value.entity, value.entity)
                if index is None or not self._world.entities[index]["alive"]:
                    return None
                values[place] = value._replace(entity=index)
        return Bound(phrase.name, tuple(values))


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


def _is_target(value: object) -> bool:
    return isinstance(value, Reference) and value.entity == TARGET
