"""The lines of a stage that act and judge: `on`, `at` and `expect`."""

from collections.abc import Sequence
from dataclasses import replace

from engine.audio.components import AUDIO_SOURCE
from engine.nav.components import LINK_REACHED
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Schema, nearest_name, report_unknown
from engine.ogt.spelling import quote
from engine.ogt.tokens import Token, TokenKind, excerpt
from engine.sim.script.actions import EFFECTS
from engine.sim.script.steps import Step, parse_step
from engine.sim.script.verbs import Mistake, Takes
from engine.sim.stage.binding import bind, commands_of
from engine.sim.stage.blocks import read_fields, reporting
from engine.sim.stage.conditions import Condition, Timing, read_condition
from engine.sim.stage.description import Expectation, Records, Rule, RuleLine, Stage, StageStep
from engine.sim.stage.schemas import PITCH_SPREAD, STEP, TIME, WINDOW
from engine.sim.stage.used_files import UsedFiles

WHEN = "when"

_WINDOW_KEYS = {Timing.AT: (), Timing.BY: ("from",)}


def play_options(records: Records) -> Schema:
    """What the block of a `play` line may hold."""
    fields = dict(records.components[AUDIO_SOURCE.name].by_name)
    fields["spatial"] = replace(fields["spatial"], default=True)  # a rule's sound always has a place
    kept = [field for name, field in fields.items() if name not in ("sound", "playing")]
    return Schema("play", "How a rule's sound plays.", (*kept, PITCH_SPREAD))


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
        self.commands = commands_of(stage)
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
            return Expectation(timing, start, until, self._condition(entry, tokens), entry)
        return None

    def _rule_line(self, line: Entry, report: Report) -> RuleLine:
        step = Step(line.key, EFFECTS[line.key].gather(line.values))
        self._check(line, step, in_rule=True)
        if line.children and line.key != "play":
            raise Mistake(f"`{line.key}` takes no block.", "Remove the braces and the lines in them.")
        return RuleLine(step, play_options(self.stage.records).read(line, report), line)

    def _condition(self, entry: Entry, tokens: Sequence[Token], *, in_rule: bool = False) -> Condition:
        condition = read_condition(tokens)
        if in_rule and condition.form in ("sound", "silence"):
            raise Mistake("A rule cannot depend on the mixer.", "Use `playing` with a sound's path.")
        self._check(entry, condition, in_rule=in_rule)
        return condition

    def _check(self, entry: Entry, phrase: Step | Condition, *, in_rule: bool = False) -> None:
        for parameter, name in zip(phrase.verb.parameters, phrase.arguments, strict=False):
            if parameter.takes is Takes.SOUND and ("." in name or "/" in name):
                path = Token(TokenKind.STRING, quote(name), entry.value_place().column)
                self.files.sound(replace(entry, values=(path,)))
        bind(self.stage, phrase, in_rule=in_rule)

    def _warn_if_never_raised(self, entry: Entry, command: str, arguments: tuple[str, ...]) -> None:
        if not self._knows_every_command or command == LINK_REACHED:
            return
        if command not in self.commands:
            meant = nearest_name(command, self.commands)
            fix = f"Did you mean `{meant}`?" if meant else "Add a `command` node, or remove the rule."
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
