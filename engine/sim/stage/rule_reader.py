"""The lines of a stage that act and judge: `on`, `at` and `expect`."""

from collections.abc import Sequence
from dataclasses import replace

from engine.audio.components import AUDIO_SOURCE
from engine.nav.components import LINK_REACHED
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Schema, nearest_name, report_unknown
from engine.ogt.spelling import block, quote, spell_name
from engine.ogt.tokens import Token, TokenKind, excerpt
from engine.sim.script.actions import EFFECTS
from engine.sim.script.steps import Step, parse_step
from engine.sim.script.verbs import Mistake, Takes
from engine.sim.stage.binding import actions_of, bind, commands_of, find_number
from engine.sim.stage.blocks import read_fields, reporting
from engine.sim.stage.conditions import COMPARE, Condition, Quantity, Timing, read_condition
from engine.sim.stage.description import Expectation, Measure, Records, Rule, RuleLine, Stage, StageStep
from engine.sim.stage.references import look_up
from engine.sim.stage.schemas import PITCH_SPREAD, RATE, STEP, TIME, WINDOW
from engine.sim.stage.used_files import UsedFiles

WHEN = "when"

_FINISH = Schema(
    "finish",
    "When a rule ends the action that it answers.",
    (replace(TIME, name="after", default=0.0, help="How long the action must have run."),),
)
_WINDOW_KEYS = {Timing.AT: ("rate",), Timing.BY: ("from", "rate")}


def play_options(records: Records) -> Schema:
    """What the block of a `play` line may hold."""
    fields = dict(records.components[AUDIO_SOURCE.name].by_name)
    fields["spatial"] = replace(fields["spatial"], default=True)  # a rule's sound always has a place
    kept = [field for name, field in fields.items() if name not in ("sound", "playing")]
    return Schema("play", "How a rule's sound plays.", (*kept, PITCH_SPREAD))


def line_options(verb: str, records: Records) -> Schema | None:
    """What the block of a rule's line may hold, if it may have one."""
    return play_options(records) if verb == "play" else _FINISH if verb == "finish" else None


def window_options(timing: Timing) -> Schema:
    """What the block of an `expect` line may hold."""
    keys = _WINDOW_KEYS.get(timing, WINDOW.by_name)
    return replace(WINDOW, fields=tuple(WINDOW.by_name[key] for key in keys))


class RuleReader:
    """Each method answers None for a faulty line."""

    def __init__(self, stage: Stage, files: UsedFiles, report: Report) -> None:
        self.stage = stage
        self.files = files
        self.report = report
        self.actions = actions_of(stage)
        self.commands = [*commands_of(stage), *self.actions]
        self._knows_every_command = {each.behaviour for each in stage.entities} <= {*stage.behaviours, None}

    def rule(self, entry: Entry) -> Rule | None:
        found, conditions, lines = Report(), [], []
        if not entry.name:
            found.error(entry, "bad-rule", "This rule names no command.", "For example: `on bite {`.")
        for line in entry.children:
            with reporting(line, "bad-rule", found):
                if line.key == WHEN:
                    conditions.append(self._condition(line, line.values, in_rule=True))
                elif line.key in EFFECTS:
                    lines.append(self._rule_line(line, found))
                else:
                    report_unknown(found, line, "something that a rule can do", [WHEN, *EFFECTS])
        self.report += found
        if found.errors or not entry.name:
            return None
        arguments = tuple(token.text for token in entry.values[1:])
        self._warn_if_never_raised(entry, entry.name, arguments)
        self._warn_of_idle_delays(entry.name, lines)
        return Rule(entry.name, arguments, tuple(conditions), tuple(lines), entry)

    def step(self, entry: Entry) -> StageStep | None:
        with reporting(entry, "bad-step", self.report):
            if len(entry.values) != 2 or entry.values[1].name is None:
                raise Mistake("`at` takes a time and a step.", 'For example: `at 2 "teleport:hero:3,0,4"`.')
            seconds = TIME.checked(TIME.parse(entry.values[:1]))
            step = parse_step(entry.values[1].text)
            if not step.verb.changes:
                message = f"`{step.action}` does not change the world, so a stage cannot hold it."
                raise Mistake(message, "Give it to `playbench run --commands`.")
            self._check(entry, step)
            return StageStep(seconds, step, read_fields(STEP, entry, self.report)["vary"], entry)
        return None

    def expectation(self, entry: Entry) -> Expectation | None:
        with reporting(entry, "bad-expectation", self.report):
            timing, time, tokens = _read_timing(entry.values)
            window = WINDOW.read(entry, self.report)
            if surplus := window.keys() - window_options(timing).by_name.keys():
                raise Mistake(f"Its time leaves no use for `{min(surplus)}`.", "Remove that line.")
            start = window.get("from", time if timing is Timing.AT else None) or 0.0
            until = window.get("until", time)
            if until is not None and until < start:
                raise Mistake("It ends before it begins.", "Make `from` earlier.")
            rate = window.get(RATE.name, RATE.default)
            if rate[0] > rate[1]:
                raise Mistake("Its `rate` is an empty range.", "Put the smaller share first.")
            condition = self._condition(entry, tokens)
            return Expectation(timing, start, until, condition, entry, None if rate == RATE.default else rate)
        return None

    def measure(self, entry: Entry) -> Measure | None:
        with reporting(entry, "bad-measure", self.report):
            quantity = look_up(entry.name or "", {each.value: each for each in Quantity}, "a kind of measure")
            if entry.children:
                raise Mistake("`measure` takes no block.", "Remove the braces and the lines in them.")
            condition = self._condition(entry, entry.values[1:])
            if quantity is Quantity.LAST:
                if condition.form != COMPARE or len(condition.arguments) > 1:
                    raise Mistake(
                        "`last` takes one field or key.", "For example: `measure last hero.Hero.hp`."
                    )
                find_number(self.stage, condition.arguments[0])
            return Measure(quantity, condition, entry)
        return None

    def warn_of_endless_actions(self, rules: Sequence[Rule], steps: Sequence[StageStep], at: Entry) -> None:
        """What follows such an action never runs, so a `never` would pass unseen."""
        lines = [(line.step, rule.command) for rule in rules for line in rule.lines]
        ended: set[str] = set()
        for step, command in (*lines, *((each.step, "") for each in steps)):
            if step.action == "finish":
                is_own = command in self.actions and step.arguments[0] == "self"
                ended.update(step.arguments[2:] or ([command] if is_own else self.actions))
        for name in (name for name in self.actions if name not in ended):
            message = f"Nothing on this stage finishes the action {excerpt(name)}, so it never ends."
            rule = block(f"on {spell_name(name)}", block("finish self success", "after 1"))
            repair = edits.insert(at.document.root, rule, at.index)
            self.report.warning(at, "endless-action", message, "Add a rule that finishes it.", *repair)

    def _rule_line(self, line: Entry, report: Report) -> RuleLine:
        step = Step(line.key, EFFECTS[line.key].gather(line.values))
        self._check(line, step, in_rule=True)
        options = line_options(line.key, self.stage.records)
        if line.children and options is None:
            raise Mistake(f"`{line.key}` takes no block.", "Remove the braces and the lines in them.")
        if line.children and line.key == "play" and step.arguments[0] in self.stage.events:
            raise Mistake("An event plays as its own fields say.", "Remove this block, and set them there.")
        return RuleLine(step, options.read(line, report) if options else {}, line)

    def _condition(self, entry: Entry, tokens: Sequence[Token], *, in_rule: bool = False) -> Condition:
        condition = read_condition(tokens)
        if in_rule and condition.form in ("sound", "silence"):
            raise Mistake("A rule cannot depend on the mixer.", "Use `playing` with a sound's path.")
        self._check(entry, condition, in_rule=in_rule)
        return condition

    def _check(self, entry: Entry, phrase: Step | Condition, *, in_rule: bool = False) -> None:
        for parameter, name in zip(phrase.verb.parameters, phrase.arguments, strict=False):
            if (
                parameter.takes is Takes.SOUND
                and ("." in name or "/" in name)
                and name not in self.stage.events
            ):
                path = Token(TokenKind.STRING, quote(name), entry.value_place().column)
                self.files.sound(replace(entry, values=(path,)))
        bind(self.stage, phrase, in_rule=in_rule)

    def _warn_of_idle_delays(self, name: str, lines: Sequence[RuleLine]) -> None:
        for line in lines if self._knows_every_command else ():
            if line.options.get("after") and not (name in self.actions and line.ends_action(name)):
                message = "This `after` does nothing: only a rule that ends its own action can wait."
                fix = "Write `finish self` in a rule that is named after an `action`."
                self.report.warning(line.entry, "idle-after", message, fix)

    def _warn_if_never_raised(self, entry: Entry, command: str, arguments: tuple[str, ...]) -> None:
        if not self._knows_every_command or command == LINK_REACHED:
            return
        if command not in self.commands:
            meant = nearest_name(command, self.commands)
            fix = (
                f"Did you mean `{meant}`?"
                if meant
                else "Add a `command` or `action` node, or remove the rule."
            )
            message = f"No behaviour on this stage raises {excerpt(command)}."
            self.report.warning(entry.value_place(), "unused-rule", message, fix)
        elif arguments and not any(
            node.name == command and node.arguments[: len(arguments)] == arguments
            for behaviour in self.stage.behaviours.values()
            for node in behaviour.every_node
        ):
            message = f"{excerpt(command)} is never raised with these arguments."
            self.report.warning(entry.value_place(1), "unused-rule", message, "Check their spelling.")


def _read_timing(tokens: Sequence[Token]) -> tuple[Timing, float | None, Sequence[Token]]:
    """An expectation's timing, its time if it has one, and the tokens of its condition."""
    word = tokens[0].spelling if tokens else ""
    if word in (Timing.ALWAYS, Timing.NEVER):
        return Timing(word), None, tokens[1:]
    timing, rest = (Timing(word), tokens[1:]) if word in (Timing.AT, Timing.BY) else (Timing.AT, tokens)
    if not rest or rest[0].number is None:
        raise Mistake("It does not say when.", "Begin with a time, `by` and a time, `always` or `never`.")
    return timing, TIME.checked(TIME.parse(rest[:1])), rest[1:]
