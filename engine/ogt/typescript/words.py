"""The values that fit on one line of a view, in both directions."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.ogt.document import Entry
from engine.ogt.spelling import is_word, quote, spell_name, spell_number
from engine.ogt.tokens import NUMBER as NUMBER_PATTERN
from engine.ogt.tokens import Token
from engine.ogt.typescript.lifting import Lifter, Number
from engine.ogt.typescript.values import Ref, Value
from engine.ogt.typescript.viewing import Viewer, Word


@dataclass(frozen=True)
class Type:
    wanted: str
    spell: Callable[[Value, Viewer], list[Word] | None]
    """None for a value of another type."""
    read: Callable[[Sequence[Token], Lifter], Any]
    """None for tokens of another type."""
    count: int | None = 1
    """How many tokens it takes. None is the rest of the line."""
    choices: tuple[str, ...] = ()

    def show(self, value: Value, name: str, viewer: Viewer) -> list[Word] | None:
        """Reports why if it cannot."""
        if computed := value.first_computed():
            viewer.computed(computed)
            return None
        words = self.spell(value, viewer)
        if words is None and self.choices and isinstance(value.data, str):
            viewer.unknown_word(value, f"a choice for `{name}`", self.choices)
        elif words is None:
            viewer.error(
                value.span.start,
                "bad-value",
                f"`{name}` has the wrong kind of value.",
                f"Give {self.wanted}.",
            )
        viewer.spend(sum(len(word.spelling) + 8 for word in words or ()))
        return words

    def lift(self, entry: Entry, lifter: Lifter) -> Any:
        tokens = lifter.values(entry, self.count)
        return self.read(tokens, lifter) if self.count in (None, len(tokens)) else None


def scalar(
    wanted: str, kind: type, spell: Callable[[Any], str | None], read: Callable[[Token, Lifter], Any]
) -> Type:
    def words(value: Value, viewer: Viewer) -> list[Word] | None:
        spelling = spell(value.data) if isinstance(value.data, kind) else None
        return None if spelling is None else [Word(spelling, value)]

    return Type(wanted, words, lambda tokens, lifter: read(tokens[0], lifter))


def several(wanted: str, item: Type, count: int | None = None) -> Type:
    def words(value: Value, viewer: Viewer) -> list[Word] | None:
        if not isinstance(value.data, list) or count not in (None, len(value.data)):
            return None
        spelt = [item.spell(each, viewer) for each in value.data]
        return None if None in spelt else [word for each in spelt for word in each or ()]

    def read(tokens: Sequence[Token], lifter: Lifter) -> list[Any] | None:
        items = [item.read([token], lifter) for token in tokens]
        return None if None in items or count not in (None, len(items)) else items

    return Type(wanted, words, read, count)


def either(wanted: str, *types: Type) -> Type:
    def words(value: Value, viewer: Viewer) -> list[Word] | None:
        return next((found for each in types if (found := each.spell(value, viewer)) is not None), None)

    def read(tokens: Sequence[Token], lifter: Lifter) -> Any:
        fitting = (each.read(tokens, lifter) for each in types if each.count in (None, len(tokens)))
        return next((data for data in fitting if data is not None), None)

    return Type(wanted, words, read, None)


def choice(*choices: str, is_quoted: bool = False) -> Type:
    """In `.ogt` a number may stand for a choice, counting from 0."""

    def read(token: Token, lifter: Lifter) -> str | None:
        if token.number in range(len(choices)):
            return choices[int(token.number or 0)]
        return token.name if token.name in choices else None

    spell = quote if is_quoted else spell_name
    plain = scalar("", str, lambda word: spell(word) if word in choices else None, read)
    return Type(f"one of {', '.join(map(quote, choices))}", plain.spell, plain.read, choices=choices)


def switch(words: Mapping[bool, str]) -> Type:
    """A boolean that `.ogt` writes as one of two words."""
    meanings = {word: flag for flag, word in words.items()}
    return scalar("true or false", bool, words.get, lambda token, _: meanings.get(token.spelling))


def _spell_number(value: Value, viewer: Viewer) -> list[Word] | None:
    if not isinstance(value.data, float):
        return None
    written = viewer.source[value.literal.span] if value.literal else ""
    return [Word(written if NUMBER_PATTERN.fullmatch(written) else spell_number(value.data), value)]


def _spell_numbers(value: Value, viewer: Viewer) -> list[Word] | None:
    """A long list, such as a terrain's heights, is one word."""
    if value.literal and value.literal.span.start in viewer.source.number_lists:
        return [Word(" ".join(viewer.source[value.literal.span][1:-1].replace(",", " ").split()), value)]
    return _EACH_NUMBER.spell(value, viewer)


def _read_number(tokens: Sequence[Token], lifter: Lifter) -> Number | None:
    return None if tokens[0].number is None else Number(tokens[0].number, tokens[0].spelling)


def _spell_argument(text: str) -> str:
    is_number = NUMBER_PATTERN.fullmatch(text) and math.isfinite(float(text))
    return text if is_number or is_word(text) else quote(text)


NUMBER = Type("a number", _spell_number, _read_number)
BOOL = switch({True: "true", False: "false"})
TEXT = scalar("a string", str, quote, lambda token, _: token.name)
NAME = scalar("a string", str, spell_name, lambda token, _: token.name)
REF = scalar(
    'a ref, such as ref("base/ai/guard")',
    Ref,
    lambda ref: quote(ref.id),
    lambda token, lifter: None if token.name is None else lifter.ref(token.name),
)
RAW_PATH = Type(
    'a path, such as "assets/level.png"',
    lambda value, _: (
        [Word(quote(value.data), value, is_raw_path=True)] if isinstance(value.data, str) else None
    ),
    lambda tokens, lifter: None if tokens[0].name is None else lifter.raw_path(tokens[0].name),
)
_EACH_NUMBER = several("an array of numbers", NUMBER)
NUMBERS = replace(_EACH_NUMBER, spell=_spell_numbers)
PAIR = several("two numbers, as [x, y]", NUMBER, 2)
POINT = several("three numbers, as [x, y, z]", NUMBER, 3)
ARGUMENT = scalar("a string", str, _spell_argument, lambda token, _: token.text)
ARGUMENTS = several("an array of strings", ARGUMENT)
_FOUR = several("", NUMBER, 4)
QUATERNION = Type(
    "four numbers that are not all 0, as [x, y, z, w]",
    lambda value, viewer: _FOUR.spell(value, viewer) if any(each.data for each in value.items) else None,
    _FOUR.read,
    4,
)
_PLAIN = replace(either("", NUMBER, BOOL, TEXT, REF), count=1)
ANYTHING = either("a number, a boolean, a string, a ref or an array of them", _PLAIN, several("", _PLAIN))
