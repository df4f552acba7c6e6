"""A stage's rules at run time: what the game does about each command and each action."""

from typing import Any, NamedTuple

from engine.ai.components import PERCEPTION
from engine.ai.node import Node
from engine.sim.actions import Actions
from engine.sim.compiled.rule_layout import lay_out_rules
from engine.sim.compiled.rules import answer_commands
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
        self._ai = systems.ai
        self._by_command: dict[str, list[BoundRule]] = {}
        for rule in systems.stage.rules:
            self._by_command.setdefault(rule.command, []).append(bind_rule(systems.stage, rule))
        self._ends_actions = any(
            rule.delay is not None for rules in self._by_command.values() for rule in rules
        )
        self._tables = lay_out_rules(systems, lambda node: self._answering(node.name, node.arguments))
        self._cursor = self._tables.cursor[0]
        if self._by_command:
            systems.link(RULES, bind(answer_commands, self._tables))

    @property
    def are_under_way(self) -> bool:
        """Whether the ticks have stopped among a tick's commands, for `answer_commands` to finish them."""
        return bool(self._cursor["is_under_way"])

    def answer_commands(self) -> None:
        """As `apply` for each of the last tick's commands, but in a kernel where that can."""
        self._cursor["is_under_way"] = True
        while answer_commands(self._tables):
            command = self._ai.command_at(*self._ai.tables.raised[self._cursor["command"]].tolist())
            self._try(self._answering(command.name, command.arguments)[self._cursor["rule"]], command.entity)
            self._cursor["rule"] += 1

    def apply(self, agent: int, command: str, arguments: tuple[str, ...]) -> None:
        for rule in self._answering(command, arguments):
            self._try(rule, agent)

    def start_action(self, agent: int, action: Node) -> None:
        for rule in self._answering(action.name, action.arguments):
            if rule.delay is None:
                self._try(rule, agent)

    def end_actions(self) -> list[int]:
        """Run the first rule that is due for each running action. Returns the ticks to look again on.

        All that it needs is in the world's state, so it goes on rightly after any restore.
        """
        tick, later, ended = self._world.tick, [], set()
        for action in self._ai.actions.running() if self._ends_actions else ():
            for rule in (
                () if action.is_finished else self._answering(action.node.name, action.node.arguments)
            ):
                own = action.entity, action.node.name
                if rule.delay is not None and own not in ended:
                    if tick >= action.since + rule.delay and self._try(rule, action.entity):
                        ended.add(own)
                    else:
                        later.append(max(action.since + rule.delay, tick + 1))
        return later

    def _answering(self, name: str, arguments: tuple[str, ...]) -> list[BoundRule]:
        return [rule for rule in self._by_command.get(name, ()) if rule.answers(arguments)]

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
