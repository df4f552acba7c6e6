"""The forms of a condition, and the ways that an expectation times one."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Final, Literal, NamedTuple

from engine.ogt.tokens import Token, TokenKind, tokenize
from engine.sim.script.verbs import Mistake, Parameter, Takes, Verb, by_name, spell_arguments

FormName = Literal["compare", "running", "distance", "command", "sound", "silence", "playing", "alive"]

OPERATORS = ("is", "not", "below", "above", "atMost", "atLeast")
COMPARE: Final = "compare"
"""The form that has no keyword: its line begins with the field."""

FORMS: dict[str, Verb[FormName]] = by_name(
    Verb(
        COMPARE,
        "A state, node, blackboard key or field has some value.",
        (
            Parameter("field", Takes.FIELD),
            Parameter("operator", Takes.CHOICE, optional=True, choices=OPERATORS),
            Parameter("value", Takes.OPERAND, optional=True),
        ),
    ),
    Verb(
        "running",
        "A node is on an agent's running path.",
        (Parameter("entity", Takes.ENTITY), Parameter("node", Takes.NAME)),
    ),
    Verb(
        "distance",
        "An entity is near to, or far from, another or a point.",
        (
            Parameter("entity", Takes.ENTITY),
            Parameter("place", Takes.PLACE),
            Parameter("operator", Takes.CHOICE, choices=OPERATORS),
            Parameter("metres", Takes.OPERAND, unit="m"),
        ),
    ),
    Verb(
        "command",
        "A command was raised in the tick before.",
        (Parameter("command", Takes.NAME), Parameter("entity", Takes.ENTITY, optional=True)),
    ),
    Verb("sound", "The mix was audible in the tick before."),
    Verb("silence", "The mix was silent in the tick before."),
    Verb("playing", "A voice is playing one sound.", (Parameter("sound", Takes.SOUND),)),
    Verb("alive", "An entity has not been despawned.", (Parameter("entity", Takes.ENTITY),)),
)

LISTENING_FORMS: tuple[FormName, ...] = ("sound", "silence")
"""These need the mixer to run."""


class Timing(StrEnum):
    """When an expectation's condition must hold."""

    AT = "at"  # at that time
    BY = "by"  # at some tick up to that time
    ALWAYS = "always"
    NEVER = "never"


class Quantity(StrEnum):
    """What a measure takes of its condition."""

    FIRST = "first"  # when it first held
    DURATION = "duration"  # for how long it held in all
    COUNT = "count"  # how often a command was raised, or another condition began to hold
    LAST = "last"  # a field's value when the run ends


class Condition(NamedTuple):
    """A form with its arguments as text. `str` gives it as a stage writes it."""

    form: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        keyword = [] if self.form == COMPARE else [self.form]
        return " ".join([*keyword, *spell_arguments(self.arguments)])

    @property
    def verb(self) -> Verb[FormName]:
        return FORMS[self.form]


def read_condition(tokens: Sequence[Token]) -> Condition:
    if not tokens:
        raise Mistake("The condition is missing.", "For example: `guard.state is alert`.")
    if tokens[0].spelling in FORMS:
        return Condition(tokens[0].spelling, FORMS[tokens[0].spelling].gather(tokens[1:]))
    return Condition(COMPARE, FORMS[COMPARE].gather(tokens))


def parse_condition(text: str) -> Condition:
    tokens = [token for token in tokenize(text) if token.kind is not TokenKind.COMMENT]
    for token in tokens:
        if token.fault:
            raise Mistake(token.fault.message, token.fault.fix)
    return read_condition(tokens)
