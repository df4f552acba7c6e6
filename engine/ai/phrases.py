"""A card's words read back into a node, so that whatever a card says can be typed to make it."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from string import Formatter

from engine.ai import grammar, wording
from engine.ai.behaviour import Behaviour
from engine.ai.editing.values import spell_typed
from engine.ai.node import NodeKind
from engine.ai.terms import POLICY, SPEED, Takes
from engine.ogt.spelling import is_word, quote, spell_name

_NUMBER = r"-?[\d.]+"
_GAPS = {
    "label": r"(?:(?P<label>.+): )?",
    "name": r"(?P<name>.+?)",
    "amount": rf"(?P<amount>{_NUMBER})",
    "times": r"(?:for ever|(?P<once>once)|(?P<amount>\d+) times)",
    "policy": r"(?:(?P<one>one) succeeds|all succeed)",
    "place": r"(?P<place>.+?)",
    "other": r"(?: (?P<place>.+?))??",
    "pace": r"(?: at (?P<speed>\S+))?",
    "value": r"(?P<value>.+)",
    "arguments": r"(?P<value> .+)?",
}
_UNIT = re.compile(r"(?<=\d) ?(?:m/s|m|s)(?= |$)| ·")
_NEGATION = re.compile(r"(?:check )?(?:not |no |!)\s*(\S+)", re.IGNORECASE)
_IS_SET = re.compile(r"(\S+) is set")
_PLACES = {words: name for name, words in wording.PLACES.items()}
_EXAMPLE_NUMBER = "2"

Reading = tuple[NodeKind, list[str]]
"""A kind with its values, and then any options."""


def without_units(typed: str) -> str:
    return _UNIT.sub("", typed)


def whole_titles(typed: str, behaviour: Behaviour) -> Iterator[Reading]:
    """The nodes whose title is just what was typed."""
    plain = without_units(typed)
    for left, titles in wording.FLAGS.items():
        for title, test in zip(titles, ([left], [left, "is", "false"]), strict=True):
            if title.casefold() == typed.casefold():
                yield grammar.CHECK, test
    for left, operator, phrase in _measures():
        if match := re.fullmatch(
            re.escape(phrase).replace(r"\{\}", r"(\S+(?: \S+ \S+)?)"), plain, re.IGNORECASE
        ):
            yield grammar.CHECK, [left, operator, *spell_typed(match[1])]
    if match := _IS_SET.fullmatch(typed):
        yield grammar.CHECK, [spell_name(match[1])]
    for kind in grammar.kinds_of(behaviour.generation):
        text = typed if "{arguments}" in kind.title else plain  # a game's own words have no units
        if kind is not grammar.CHECK and (match := _pattern(kind).fullmatch(text)):
            yield kind, _spellings(kind, match.groupdict(), behaviour)


def negations(typed: str, operands: Mapping[str, str]) -> Iterator[Reading]:
    """`not sees`, for each operand that begins with what follows the `not`."""
    if match := _NEGATION.fullmatch(typed):
        found = sorted(
            (name for name in operands if name.casefold().startswith(match[1].casefold())), key=len
        )
        for name in found or [match[1]] * is_word(match[1]):
            yield grammar.CHECK, [spell_name(name), "is", "false"]


def partial_checks(typed: str) -> Iterator[Reading]:
    """The checks whose plain words hold every typed word."""
    words = without_units(typed).casefold().split()
    number = words.pop() if words and re.fullmatch(_NUMBER, words[-1]) else _EXAMPLE_NUMBER
    titles = [(phrase, [left, operator, number]) for left, operator, phrase in _measures()]
    for left, (holds, fails) in reversed(wording.FLAGS.items()):
        titles[:0] = [(holds, [left]), (fails, [left, "is", "false"])]
    for title, test in titles if words else ():
        if all(any(own.startswith(word) for own in title.casefold().split()) for word in words):
            yield grammar.CHECK, test


def _measures() -> Iterator[tuple[str, str, str]]:
    for left, phrases in wording.MEASURES.items():
        yield from ((left, operator, phrase) for operator, phrase in phrases.items())


@cache
def _pattern(kind: NodeKind) -> re.Pattern[str]:
    pieces = Formatter().parse(kind.title.removesuffix(" s"))
    return re.compile(
        "".join(re.escape(text) + (_GAPS[gap] if gap else "") for text, gap, _, _ in pieces), re.IGNORECASE
    )


def _spellings(kind: NodeKind, groups: Mapping[str, str | None], behaviour: Behaviour) -> list[str]:
    found = {gap: text for gap, text in groups.items() if text}
    name, spellings = found.get("label") or found.get("name", ""), []
    if kind.takes is Takes.PATH:
        spellings.append(quote(name.strip('"')))
    elif kind.takes is Takes.ROUTE and name not in behaviour.all_routes:
        spellings += spell_typed(name)  # options may follow the name
    elif name:
        spellings.append(spell_name(name))
    place = found.get("place", "")
    spellings += spell_typed(
        " ".join([_PLACES.get(place, place), found.get("amount", ""), found.get("value", "")])
    )
    if kind.takes is Takes.COUNT and "amount" not in found:
        spellings.append("1" if "once" in found else "0")
    if "one" in found:
        spellings += [POLICY.name, "one"]
    return [*spellings, SPEED.name, *spell_typed(found["speed"])] if "speed" in found else spellings
