"""The syntax of command scripts: `time:action:argument;time:action`."""

import math
import re
from typing import Any, NamedTuple

from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt
from engine.sim.script.actions import ACTIONS, ActionName
from engine.sim.script.verbs import Mistake, Verb, as_argument

MAX_SECONDS = 24 * 3600
SCRIPT_FILE = "--commands"
"""Stands for the file in a problem of a script."""

_ACTION = re.compile(r"[a-z_][a-z0-9_]*")
_TIME = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_SPECIAL = re.compile(r"[\\:;=]|\s$")
_STEP_FIX = "A step is time:action[:argument]..., such as 2:dump_ai:guard."


class Step(NamedTuple):
    """An action with its arguments as text. `str` gives it as a script writes it, less the time."""

    action: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        escaped = [_SPECIAL.sub(r"\\\g<0>", argument) for argument in self.arguments]
        if self.action in ACTIONS and self.verb.assigns:
            escaped[:2] = ["=".join(escaped[:2])]
        return ":".join([self.action, *escaped])

    @property
    def verb(self) -> Verb[ActionName]:
        if self.action not in ACTIONS:
            meant = nearest_name(self.action, ACTIONS)
            fix = f"Did you mean `{meant}`?" if meant else "`help` lists them."
            raise Mistake(f"{excerpt(self.action)} is not an action.", fix)
        return ACTIONS[self.action]


class TimedStep(NamedTuple):
    seconds: float
    step: Step


def step(action: ActionName, *values: Any) -> Step:
    """A step from Python values: `step("teleport", "hero", (1, 0, 2))`."""
    return Step(action, tuple(map(as_argument, values)))


def tick_at(seconds: float, rate: int) -> int:
    return math.floor(seconds * rate + 0.5)


def parse_step(text: str) -> Step:
    """A step with no time. Raises `Mistake` if it is malformed; its action need not exist."""
    action, *arguments = _split(_trim(text), ":")
    if not _ACTION.fullmatch(action):
        raise Mistake(f"{excerpt(action)} cannot be the name of an action.", _STEP_FIX)
    if arguments and action in ACTIONS and ACTIONS[action].assigns:
        field, *value = _split(arguments[0], "=")
        arguments[:1] = [field, "=".join(value)]
    return Step(action, tuple(_ESCAPED.sub(r"\1", argument) for argument in arguments))


def split_steps(script: str) -> list[str]:
    return [text for piece in _split(script, ";") if (text := _trim(piece))]


def parse_script(script: str) -> list[TimedStep]:
    """Every step of a script. Raises `Mistake`, naming the step, if any is malformed."""
    steps: list[TimedStep] = []
    for number, text in enumerate(split_steps(script), 1):
        try:
            steps.append(_parse_timed(text, steps[-1].seconds if steps else 0))
        except Mistake as mistake:
            raise Mistake(f"Step {number}, {excerpt(text)}: {mistake.message}", mistake.fix) from None
    return steps


def _parse_timed(text: str, earliest: float) -> TimedStep:
    time, colon, rest = text.partition(":")
    if not _TIME.fullmatch(time) or not colon:
        raise Mistake("It needs a time and an action.", _STEP_FIX)
    if not 0 <= float(time) <= MAX_SECONDS:
        raise Mistake("Its time is out of range.", f"Use seconds from 0 to {MAX_SECONDS:,}.")
    if float(time) < earliest:
        raise Mistake("It is earlier than the step before.", "Put the steps in order of time.")
    return TimedStep(float(time), parse_step(rest))


def _split(text: str, separator: str) -> list[str]:
    """Cut at each separator that no backslash guards. The escapes stay."""
    cuts = [
        found.start() for found in re.finditer(rf"\\.|{separator}", text, re.DOTALL) if found[0] == separator
    ]
    return [text[start + 1 : stop] for start, stop in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _trim(text: str) -> str:
    """Drop the space around a step, but for a last one that is escaped."""
    text = text.lstrip()
    kept = text.rstrip()
    ends_in_escape = (len(kept) - len(kept.rstrip("\\"))) % 2
    return text[: len(kept) + ends_in_escape]
