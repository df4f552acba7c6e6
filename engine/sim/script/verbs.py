"""How actions and conditions declare their arguments, so that parsers, checks and forms agree."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from itertools import takewhile
from typing import Any, Generic, TypeVar

import numpy as np

from engine.ogt.spelling import quote, spell_name, spell_number
from engine.ogt.tokens import NUMBER, Token, TokenKind, excerpt, tokenize

POINT_LANES = 3

Name = TypeVar("Name", bound=str, covariant=True)


class Mistake(ValueError):
    """An action, path or condition that cannot be used. Nothing was changed."""

    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(f"{message} {fix}".rstrip())
        self.message = message
        self.fix = fix


class Takes(Enum):
    """What an argument is, in the words that messages use."""

    ENTITY = "an entity"
    FIELD = "a field or key"
    RECORD = "an entity, a record or a field"
    VALUE = "a value that the field can hold"
    OPERAND = "a value or another field"
    POINT = "a point"
    PLACE = "an entity or a point"
    NUMBER = "a number"
    WHOLE = "a whole number"
    CHOICE = "one of its choices"
    NAME = "a name"
    SOUND = "a sound"
    OBSTACLE = "an obstacle"
    FILE = "a file name"


@dataclass(frozen=True)
class Parameter:
    name: str
    takes: Takes
    _: KW_ONLY
    optional: bool = False
    default: Any = None
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = float("inf")
    unit: str = ""

    def skips(self, argument: str) -> bool:
        """Whether the argument is meant for a later parameter, this one being left out."""
        return self.optional and self.takes in (Takes.FILE, Takes.PLACE) and bool(NUMBER.fullmatch(argument))


@dataclass(frozen=True)
class Verb(Generic[Name]):
    """An action or a form of condition."""

    name: Name
    help: str
    parameters: tuple[Parameter, ...] = ()
    _: KW_ONLY
    changes: bool = False
    """It changes the world, so it may be a stage's step or a recorded input."""
    in_rules: bool = False
    assigns: bool = False
    """A script joins its two arguments with `=`."""
    extension: bool = False

    @property
    def usage(self) -> list[str]:
        shown = ["|".join(p.choices) or p.name for p in self.parameters]
        return [f"[{s}]" if p.optional else f"<{s}>" for s, p in zip(shown, self.parameters, strict=True)]

    def match(self, arguments: Sequence[str]) -> list[str | None]:
        """An argument for each parameter, None for one left out."""
        waiting, matched = list(arguments), list[str | None]()
        fix = f"`{self.name}` takes {' '.join(self.usage) or 'no arguments'}."
        for parameter in self.parameters:
            given = waiting.pop(0) if waiting and not parameter.skips(waiting[0]) else None
            if not given and not parameter.optional:
                raise Mistake(f"The {parameter.name} is missing.", fix)
            matched.append(given or None)
        if waiting:
            raise Mistake(f"{excerpt(waiting[0])} is one argument too many.", fix)
        return matched

    def gather(self, tokens: Sequence[Token]) -> tuple[str, ...]:
        """The values of an `.ogt` line as a script writes them: a point is one argument, `x,y,z`."""
        waiting, arguments = list(tokens), []
        for parameter in self.parameters:
            numbers = [t.spelling for t in takewhile(lambda t: t.kind is TokenKind.NUMBER, waiting)]
            if parameter.takes in (Takes.POINT, Takes.PLACE):
                numbers = numbers[:POINT_LANES]
            elif parameter.takes not in (Takes.VALUE, Takes.OPERAND):
                numbers = []
            if waiting and not (len(numbers) == 1 and parameter.skips(numbers[0])):
                arguments.append(",".join(numbers) or waiting[0].text)
                del waiting[: len(numbers) or 1]
        return (*arguments, *(token.text for token in waiting))


def by_name(*verbs: Verb[Name]) -> dict[str, Verb[Name]]:
    return {verb.name: verb for verb in verbs}


def numbers_in(argument: str) -> tuple[float, ...]:
    """The finite numbers of `x,y,z`; nothing if any part is something else."""
    parts = [tokenize(part) for part in argument.split(",")]
    numbers = [part[0].number for part in parts if len(part) == 1 and part[0].number is not None]
    return tuple(numbers) if len(numbers) == len(parts) else ()


def as_argument(value: Any) -> str:
    """A Python value as a script writes it."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, tuple | list | np.ndarray):
        return ",".join(map(as_argument, value))
    return spell_number(value) if isinstance(value, float) and math.isfinite(value) else str(value)


def spell_arguments(arguments: Iterable[str]) -> list[str]:
    """Arguments as the values of an `.ogt` line."""
    return [spelling for argument in arguments for spelling in _spell(argument)]


def _spell(argument: str) -> list[str]:
    if numbers_in(argument) or argument in ("true", "false"):
        return [part.strip() for part in argument.split(",")]
    return [spell_name(argument) if argument else quote(argument)]
