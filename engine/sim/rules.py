"""A stage's rules at run time: what the game does about each command and each action."""

from typing import Any, NamedTuple

from engine.ai.components import PERCEPTION
from engine.sim.actions import Actions
from engine.sim.compiled.rule_layout import lay_out_rules
from engine.sim.compiled.rules import EVERY_OCCASION, run_rules
from engine.sim.conditions import Judge
from engine.sim.roles import SELF, TARGET
from engine.sim.script.actions import ActionName
from engine.sim.script.verbs import Mistake, Name
from engine.sim.stage.binding import Bound
from engine.sim.stage.bound_rules import BoundRule, bind_rule
from engine.sim.stage.description import RuleLine
from engine.sim.stage.references import Reference
from engine.sim.systems import Systems
from engine.sim.tick import RULES
from engine.tables import bind
from engine.world.records import NOBODY
from engine.world.warning_log import Cause


class _Roles(NamedTuple):
    agent: int
    target: int | None


class Rules:
    def __init__(self, systems: Systems, actions: Actions, judge: Judge) -> None:
        self._world, self._actions, self._judge = systems.world, actions, judge
        self._by_command: dict[str, list[BoundRule]] = {}
        for rule in systems.stage.rules:
            self._by_command.setdefault(rule.command, []).append(bind_rule(systems.stage, rule))
        self._tables, self._by_row = lay_out_rules(systems, self._answering)
        self._cursor = self._tables.cursor[0]
        if self._by_row:
            systems.link(RULES, bind(run_rules, self._tables))

    @property
    def are_under_way(self) -> bool:
        """Whether the ticks have stopped among a tick's rules, for `run` to finish them."""
        return bool(self._cursor["is_under_way"])

    def begin(self) -> None:
        self._cursor["occasion"], self._cursor["done"], self._cursor["is_under_way"] = 0, 0, True

    def run(self, stop: int = EVERY_OCCASION) -> None:
        """Answer the last tick's commands, then its actions' starts, and then end the actions that are due.

        `stop` is a count of those commands and action events, after which to wait for another call.
        """
        self._cursor["stop"] = stop
        while run_rules(self._tables):
            self._try(self._by_row[self._cursor["rule"]], int(self._cursor["agent"]))
            self._cursor["done"] += 1

    def apply(self, agent: int, command: str, arguments: tuple[str, ...]) -> None:
        """For a command that no node raised."""
        for rule in self._answering(command, arguments):
            self._try(rule, agent)

    def _answering(self, name: str, arguments: tuple[str, ...]) -> list[BoundRule]:
        return [rule for rule in self._by_command.get(name, ()) if rule.answers(arguments)]

    def _try(self, rule: BoundRule, agent: int) -> None:
        roles = self._roles(agent)
        if self._holds(rule, roles) and self._can_run(rule, roles):
            self._run(rule, roles)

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
        if roles.target is None and effect.is_about(TARGET):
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
