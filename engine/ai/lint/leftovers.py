"""Text that Origin loads but ignores."""

from collections.abc import Callable, Iterable, Sequence

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.inline_options import split_options
from engine.ai.lint.catalogue import Lint
from engine.ai.lint.other_releases import LATE_REFUSAL
from engine.ai.node import Node
from engine.ai.terms import AFTER, Takes
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field
from engine.ogt.tokens import excerpt

_NAMED_FIRST = (Takes.PLACE, Takes.ROUTE, Takes.COMMAND)
"""These need a first value, which is no option even if it is spelt like one."""


def lint_leftovers(behaviour: Behaviour, report: Report) -> None:
    top = behaviour.document.root
    _repeats(top.all("name", "tree", "machine"), report)
    refusal = LATE_REFUSAL if behaviour.generation.is_late else ""
    _repeats(top.all("route"), report, lambda route: f"route {route.name}", refusal)
    if behaviour.entry and behaviour.is_machine:
        _repeats(behaviour.entry.all("initial"), report)
        for entry in behaviour.entry.all("initial", "state"):
            _surplus(entry, 1, report)
    for node in behaviour.own_nodes:
        if node.kind not in (grammar.INERT, grammar.BODY):
            _node(node, report)
    for way in behaviour.transitions:
        delays = way.entry.all(AFTER.name)
        _options(delays[::-1], report)
        if not _inline_options(way.entry, [AFTER], 1, report):
            _surplus(way.entry, 1, report)


def _node(node: Node, report: Report) -> None:
    entry, kind = node.entry, node.kind
    _options(entry.all(*(option.name for option in kind.options)), report)
    if not _inline_options(entry, kind.options, int(kind.takes in _NAMED_FIRST), report):
        _surplus(entry, _values_read(node), report)
    for score in node.scores:
        _surplus(score.entry, 4 if isinstance(score.input, str) else 1, report)
    if kind is grammar.CHECK and entry.children:
        message = "A check's block is not read, so nothing in it runs."
        Lint.IGNORED.warn(report, entry.children[0], message, "Put it after the check, in a sequence.")


def _options(entries: Sequence[Entry], report: Report) -> None:
    _repeats(entries, report)
    for entry in entries:
        _surplus(entry, 1, report)


def _inline_options(entry: Entry, options: Sequence[Field], first: int, report: Report) -> bool:
    """Whether the values from `first` on end with options; if so, they are reported."""
    values, lines = split_options(options, entry.spellings[first:])
    if lines and not entry.document.is_declaration:  # there, they can only be a command's arguments
        kept = [*entry.spellings[:first], *values]
        message = f"{excerpt(lines[0])} is an option only inside the block of `{entry.key}`, not on its line."
        repair = *edits.set_values(entry, kept), *edits.insert(entry, "\n".join(lines), 0)
        Lint.INLINE_OPTION.warn(report, entry.value_place(len(kept)), message, "Move it there.", *repair)
    return bool(lines)


def _surplus(entry: Entry, count: int, report: Report) -> None:
    if len(entry.values) > count:
        message = f"`{entry.key}` does not read {excerpt(' '.join(entry.spellings[count:]))}."
        repair = edits.set_values(entry, entry.spellings[:count])
        Lint.IGNORED.warn(report, entry.value_place(count), message, "Remove it.", *repair)


def _values_read(node: Node) -> int:
    match node.kind.takes:
        case Takes.NOTHING:
            return 0
        case Takes.LABEL | Takes.SUBJECT:
            return int(node.entry.name is not None)
        case Takes.COUNT | Takes.SECONDS | Takes.ROUTE | Takes.NAME | Takes.PATH:
            return 1
        case Takes.PLACE if node.subject is not None:
            return 1 if isinstance(node.subject, str) else 3
    return len(node.entry.values)


def _repeats(
    entries: Iterable[Entry], report: Report, name: Callable[[Entry], str] = lambda e: e.key, note: str = ""
) -> None:
    """The entry that counts comes first."""
    winners: dict[str, Entry] = {}
    for entry in entries:
        if (winner := winners.setdefault(name(entry), entry)) is not entry:
            message = (
                f"{excerpt(name(entry))} is given twice, and the one on line {winner.place.line} counts."
            )
            Lint.IGNORED.warn(
                report, entry, f"{message} {note}".strip(), "Remove this one.", *edits.remove(entry)
            )
