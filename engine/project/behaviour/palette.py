"""What the user may add, found by typing. Words after a keyword become its values."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from engine.ai import grammar, wording
from engine.ai.behaviour import Behaviour
from engine.ai.editing.fragments import new_node
from engine.ai.editing.values import spell_typed
from engine.ai.grammar import NodeKind, Takes
from engine.ai.reader import read_behaviour
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.spelling import block, new_file, spell_name
from engine.ogt.tokens import NUMBER
from engine.project.behaviour.cards import ENTER_ICON, EXIT_ICON, FAMILY_ROLES, STATE_ICON

_MOST_OPERANDS = 12
_SHORTEST_HELP_WORD = 4
_MENDED_LATER = ("no-child", "unknown-route")


class Offer(NamedTuple):
    text: str
    """`.ogt` text, or a state's name."""
    title: str
    detail: str
    icon: str
    role: str
    help: str = ""
    fault: str = ""
    """Why it cannot be chosen."""
    has_values: bool = False
    """Whether the user typed its values."""


def node_offer(kind: NodeKind, behaviour: Behaviour, values: str | None = None) -> Offer:
    return _offer(kind, new_node(kind, behaviour, values), values is not None)


@lru_cache(maxsize=1024)
def _offer(kind: NodeKind, text: str, has_values: bool) -> Offer:
    report = Report()
    node = read_behaviour(loads(new_file(grammar.FILE_TYPE, block("tree", text))), report).roots[0]
    fault = next((f"{p.message} {p.fix}" for p in report.errors if p.code not in _MENDED_LATER), "")
    head = text.partition("\n")[0].removesuffix(" {")
    role = FAMILY_ROLES[kind.family]
    return Offer(text, wording.title(node), head, kind.icon, role, kind.help, fault, has_values)


def node_offers(typed: str, behaviour: Behaviour, operands: Mapping[str, str]) -> list[Offer]:
    """The best match first."""
    word, _, rest = typed.strip().partition(" ")
    values = " ".join(spell_typed(rest))
    named = [kind for kind in grammar.KINDS if any(k.startswith(word.casefold()) for k in _keywords(kind))]
    named.sort(
        key=lambda kind: (word != kind.spelt(behaviour.dialect), word.casefold() not in _keywords(kind))
    )
    offers = [
        node_offer(kind, behaviour, values or None)
        for kind in named
        if not (values and kind.takes is Takes.NOTHING)
    ]
    if word:
        offers += _completions(named, word, values, behaviour, operands)
        words = typed.casefold().split()
        others = [node_offer(kind, behaviour) for kind in grammar.KINDS]
        offers += [o for o in others if all(w in o.title.casefold() for w in words)]
        offers += [
            o
            for o in others
            if len(word) >= _SHORTEST_HELP_WORD and all(w in o.help.casefold() for w in words)
        ]
    offers += (
        hook
        for hook in _hooks(behaviour)
        if typed.strip().casefold() in f"{hook.title} {hook.detail}".casefold()
    )
    unique = {offer.text: offer for offer in reversed(offers)}
    return sorted(
        (unique[text] for text in dict.fromkeys(o.text for o in offers)), key=lambda o: bool(o.fault)
    )


def _keywords(kind: NodeKind) -> list[str]:
    return [kind.spelt(dialect).casefold() for dialect in grammar.Dialect]


def _completions(
    named: list[NodeKind], word: str, values: str, behaviour: Behaviour, operands: Mapping[str, str]
) -> Iterator[Offer]:
    """Patrols of each route, and checks of the operands that contain what was typed."""
    if grammar.PATROL in named:
        routes = (spell_name(name) for name in behaviour.routes if name.startswith(values))
        yield from (node_offer(grammar.PATROL, behaviour, route) for route in routes)
    part, _, test = values.partition(" ") if grammar.CHECK in named else (word, "", values)
    found = sorted((name for name in operands if part and part.casefold() in name.casefold()), key=len)
    for name in found[:_MOST_OPERANDS]:
        offer = node_offer(grammar.CHECK, behaviour, f"{spell_name(name)} {test}".strip())
        yield offer._replace(help=operands[name] or offer.help)


def _hooks(behaviour: Behaviour) -> Iterator[Offer]:
    if behaviour.is_machine:
        enter, holds = grammar.ENTER[behaviour.dialect], "Holds what happens once, as the state is"
        yield Offer(block(enter), "On entering", enter, ENTER_ICON, "green", f"{holds} entered.")
        yield Offer(block(grammar.EXIT), "On exit", grammar.EXIT, EXIT_ICON, "green", f"{holds} left.")


def condition_offers(typed: str, nodes: list[Offer]) -> list[Offer]:
    """What a transition can wait for: the checks among some nodes, and time."""
    checks = [offer for offer in nodes if offer.icon == grammar.CHECK.icon]
    word, _, seconds = typed.strip().partition(" ")
    if not grammar.AFTER.name.startswith(word.casefold()):
        return checks
    seconds = seconds.strip() or "1"
    text, fault = (
        f"{grammar.AFTER.name} {seconds}",
        "" if NUMBER.fullmatch(seconds) else "Give a number of seconds.",
    )
    return [
        Offer(text, f"After {seconds} s", text, "timer-outline", "dim", grammar.AFTER.help, fault),
        *checks,
    ]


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
