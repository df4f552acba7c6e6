"""What the user may add, found by typing. Words after a keyword become its values and options."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from engine.ai import grammar, phrases, wording
from engine.ai.behaviour import Behaviour
from engine.ai.editing.fragments import node_head
from engine.ai.editing.values import spell_typed
from engine.ai.inline_options import split_options
from engine.ai.node import NodeKind
from engine.ai.reader import read_behaviour
from engine.ai.terms import AFTER, OPERATORS, Dialect, Takes
from engine.editor.behaviour.cards import ENTER_ICON, EXIT_ICON, FAMILY_ROLES, STATE_ICON
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.spelling import block, is_word, new_file, quote, spell_name
from engine.ogt.tokens import COMPARISON_WORDS, NUMBER
from engine.view.colours import Role

_MOST_OPERANDS = 12
_LONGEST_PHRASE = 400
_WORDY = (grammar.COMMAND.keyword, grammar.ACTION.keyword)
_SHORTEST_HELP_WORD = 4
_MENDED_LATER = ("no-child", "unknown-route", "missing-file", "misplaced-node")
_OPERATORS = COMPARISON_WORDS | {f" {plain} ": word for word, plain in OPERATORS.items()}
_TYPED_TEST = re.compile(rf"^((?:check )?[\w.]+) *?({'|'.join(sorted(_OPERATORS, key=len, reverse=True))})")
"""The start of a check whose operator is a sign or plain words."""


class Offer(NamedTuple):
    text: str
    """`.ogt` text, or a state's name."""
    title: str
    detail: str
    icon: str
    role: Role
    help: str = ""
    fault: str = ""
    """Why it cannot be chosen."""
    has_values: bool = False
    """Whether the user typed its values."""
    kind: NodeKind | None = None


def node_offer(kind: NodeKind, behaviour: Behaviour, spellings: Sequence[str] = ()) -> Offer:
    values, options = split_options(kind.options, spellings)
    head = node_head(kind, behaviour, " ".join(values) or None)
    return _offer(kind, head, tuple(options), bool(values))


@lru_cache(maxsize=1024)
def _offer(kind: NodeKind, head: str, options: tuple[str, ...], has_values: bool) -> Offer:
    text = block(head, *options, *filter(None, [kind.contents])) if options or kind.has_children else head
    report = Report()
    node = read_behaviour(loads(new_file(grammar.FILE_TYPE, block("tree", text))), report).roots[0]
    fault = next((p.advice for p in report.errors if p.code not in _MENDED_LATER), "")
    detail, role = " ".join([head, *options]), FAMILY_ROLES[kind.family]
    return Offer(text, wording.title(node), detail, kind.icon, role, kind.help, fault, has_values, kind)


def node_offers(
    typed: str, behaviour: Behaviour, operands: Mapping[str, str], subtrees: Iterable[str] = ()
) -> list[Offer]:
    """The best match first. `subtrees` are the names of the files that it could use."""
    said = typed.strip()[:_LONGEST_PHRASE]
    titled = [
        *phrases.whole_titles(said, behaviour),
        *islice(phrases.negations(said, operands), _MOST_OPERANDS),
    ]
    typed = _TYPED_TEST.sub(lambda test: f"{test[1]} {_OPERATORS[test[2]]} ", typed.strip()).strip()
    word, _, rest = typed.partition(" ")
    values = spell_typed(rest if word in _WORDY else phrases.without_units(rest))
    named = [
        kind
        for kind in grammar.kinds_of(behaviour.generation)
        if any(k.startswith(word.casefold()) for k in _keywords(kind))
    ]
    named.sort(
        key=lambda kind: (word != kind.spelt(behaviour.dialect), word.casefold() not in _keywords(kind))
    )
    offers = [node_offer(kind, behaviour, spellings) for kind, spellings in titled]
    offers += [node_offer(kind, behaviour, values) for kind in named if kind is not grammar.USE or not rest]
    if grammar.USE in named and word:
        files = [
            node_offer(grammar.USE, behaviour, [quote(name)]) for name in subtrees if rest.strip('"') in name
        ]
        offers = [*files, *offers] if named[0] is grammar.USE else [*offers, *files]
    offers = [o for o in offers if not (o.kind and o.kind.takes is Takes.NOTHING and o.has_values)]
    if grammar.PATROL in named and word:
        routes = (spell_name(name) for name in behaviour.all_routes if name.startswith(rest))
        offers += (node_offer(grammar.PATROL, behaviour, [route]) for route in routes)
    if word:
        plain = [node_offer(kind, behaviour, test) for kind, test in phrases.partial_checks(said)]
        offers += plain if rest else ()  # one word is more likely the name of a key
        offers += _checks(values if grammar.CHECK in named else [word, *values], behaviour, operands)
        offers += plain
        offers += _described(typed.casefold().split(), behaviour)
    offers += (o for o in _hooks(behaviour) if typed.casefold() in f"{o.title} {o.detail}".casefold())
    unique: dict[str, Offer] = {}
    for offer in offers:
        unique.setdefault(offer.text, offer)
    return sorted(unique.values(), key=lambda offer: bool(offer.fault))


def _keywords(kind: NodeKind) -> list[str]:
    return [kind.spelt(dialect).casefold() for dialect in Dialect]


def _checks(spellings: Sequence[str], behaviour: Behaviour, operands: Mapping[str, str]) -> Iterator[Offer]:
    """Of the operands that contain what was typed, then of that itself if it reads as one."""
    part, *test = spellings or [""]
    found = sorted((name for name in operands if part and part.casefold() in name.casefold()), key=len)
    for name in found[:_MOST_OPERANDS]:
        offer = node_offer(grammar.CHECK, behaviour, [spell_name(name), *test])
        yield offer._replace(help=operands[name] or offer.help)
    is_prose = any(word.isalpha() and word not in (*operands, "true", "false") for word in test[1:])
    if is_word(part) and ("." in part.rstrip(".") or (OPERATORS.keys() & test[:1] and not is_prose)):
        yield node_offer(grammar.CHECK, behaviour, spellings)._replace(help=f"{part} is not declared yet.")


def _described(words: Sequence[str], behaviour: Behaviour) -> Iterator[Offer]:
    """The kinds whose titles hold every word, then those whose help does."""
    offers = [node_offer(kind, behaviour) for kind in grammar.kinds_of(behaviour.generation)]
    yield from (offer for offer in offers if all(word in offer.title.casefold() for word in words))
    if len(words[0]) >= _SHORTEST_HELP_WORD:
        yield from (offer for offer in offers if all(word in offer.help.casefold() for word in words))


def kind_offers(nodes: Iterable[Offer], *, parents_only: bool = False) -> list[Offer]:
    """Those that a node can be changed into, or wrapped in."""
    return [
        offer._replace(fault="Set its options afterwards.")
        if offer.text.count("\n") > 1 and not offer.kind.inside
        else offer
        for offer in nodes
        if offer.kind and (offer.kind.has_children or not parents_only)
    ]


def _hooks(behaviour: Behaviour) -> Iterator[Offer]:
    if behaviour.is_machine:
        enter, holds = grammar.ENTER[behaviour.dialect], "Holds what happens once, as the state is"
        yield Offer(block(enter), "On entering", enter, ENTER_ICON, "green", f"{holds} entered.")
        yield Offer(block(grammar.EXIT), "On exit", grammar.EXIT, EXIT_ICON, "green", f"{holds} left.")


def condition_offers(typed: str, nodes: list[Offer]) -> list[Offer]:
    """What a transition can wait for: the checks among some nodes, and time."""
    checks = [offer for offer in nodes if offer.kind is grammar.CHECK]
    word, _, seconds = typed.strip().partition(" ")
    if not AFTER.name.startswith(word.casefold()):
        return checks
    seconds = phrases.without_units(seconds).strip() or "1"
    text = f"{AFTER.name} {seconds}"
    fault = "" if NUMBER.fullmatch(seconds) else "Give a number of seconds."
    delay = Offer(text, f"After {seconds} s", text, "timer-outline", "dim", AFTER.help, fault)
    return [delay, *checks]


def state_offers(typed: str, behaviour: Behaviour, *, existing: bool) -> list[Offer]:
    """A new state of the typed name, after any `existing` ones that match it."""
    name, names = typed.strip(), [state.name for state in behaviour.states]
    matches = sorted(
        (n for n in names if existing and name.casefold() in n.casefold()), key=lambda n: n != name
    )
    offers = [Offer(match, match, "state", STATE_ICON, "accent") for match in matches]
    if not (existing and (name in names or not name)):
        fault = (
            "There is already a state of that name." if name in names else "" if name else "Type its name."
        )
        offers.append(
            Offer(name, name or "New state", "new state", "plus-circle-outline", "accent", "", fault)
        )
    return offers
