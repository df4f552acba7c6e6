"""Edits within one node or transition: its kind, values, options and comment."""

from collections.abc import Sequence

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.editing.change import Change, refusal
from engine.ai.editing.declarations import spell_value
from engine.ai.editing.fragments import parse_fragment
from engine.ai.editing.nodes import missing_declarations
from engine.ai.editing.structure import Holds, admit, holds, members, parent_of
from engine.ai.node import Comparison, Term
from engine.ai.terms import AFTER, Family
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.spelling import spell_name
from engine.ogt.tokens import TokenKind, tokenize

_VALUE_KINDS = (TokenKind.WORD, TokenKind.NUMBER, TokenKind.BOOLEAN, TokenKind.STRING)


def spell(term: Term) -> list[str]:
    return [spell_name(term)] if isinstance(term, str) else spell_value(term)


def spell_test(test: Comparison) -> list[str]:
    return [*spell(test.left), *([] if test.right is None else [test.operator, *spell(test.right)])]


def spell_typed(text: str) -> list[str]:
    """Typed words as values. One that `.ogt` would refuse, such as `é`, is quoted."""
    tokens = tokenize(" ".join(text.splitlines()))
    return [token.spelling if token.kind in _VALUE_KINDS else spell_name(token.spelling) for token in tokens]


def set_values(entry: Entry, spellings: Sequence[str]) -> Change:
    return Change(f"Change {entry.key}", edits.set_values(entry, spellings))


def set_option(entry: Entry, name: str, spellings: Sequence[str] | None) -> Change:
    """None takes the option out, and with it braces that would be left empty."""
    written = entry.all(name)
    if spellings is None:
        return Change(f"Reset {name}", edits.remove_children(entry, written))
    if not written:
        text = " ".join([name, *spellings])
        return Change(
            f"Change {name}",
            edits.insert(entry, text, 0 if members(entry) and holds(entry) is not Holds.CHECKS else None),
        )
    in_force = written[-1] if name == AFTER.name else written[0]
    return Change(f"Change {name}", edits.set_values(in_force, spellings))


def set_route(behaviour: Behaviour, patrol: Entry, name: str) -> Change:
    """A route that the file lacks is declared."""
    fragment = parse_fragment(f"{patrol.key} {spell_name(name)}", behaviour.dialect)
    edit = [*missing_declarations(behaviour, fragment), *edits.set_values(patrol, [spell_name(name)])]
    return Change("Change route", edit)


def change_kind(behaviour: Behaviour, entry: Entry, text: str, *, keep_values: bool = True) -> Change:
    """Make a node like the one in `text`, keeping its children, its comments and what else still applies."""
    fragment = parse_fragment(text, behaviour.dialect)
    wanted = fragment.root.children[0]
    old, new, children = grammar.BY_KEYWORD.get(entry.key), grammar.BY_KEYWORD[wanted.key], members(entry)
    if old is None:
        raise refusal(entry, f"`{entry.key}` is not a node whose kind can be changed.")
    if children and not new.has_children:
        raise refusal(entry, f"`{wanted.key}` holds no other nodes.", "Move or delete the children first.")
    if len(children) > 1 and new.family is Family.DECORATOR:
        raise refusal(entry, f"`{wanted.key}` holds one node, and this has {len(children)}.")
    admit(parent_of(entry), [wanted.key], leaving=[entry])
    for kind in filter(None, (grammar.BY_KEYWORD.get(child.key) for child in children)):
        if clash := grammar.misplaced(kind, new):
            raise refusal(entry, *clash)
    stale = [child for child in entry.children if child not in children and not new.is_setting(child.key)]
    edit = [*edits.set_key(entry, wanted.key)]
    if not (keep_values and old.takes is new.takes):
        edit += [*edits.set_values(entry, wanted.spellings), *missing_declarations(behaviour, fragment)]
    return Change(f"Change to {wanted.key}", [*edit, *edits.remove_children(entry, stale)])


def comment_of(entry: Entry) -> str:
    return "\n".join(filter(None, (entry.comment_above, entry.comment_beside)))


def set_comment(entry: Entry, comment: str) -> Change:
    """The inverse of `comment_of`. A comment beside the entry stays there, and takes the last line."""
    lines = comment.strip().splitlines()
    above, beside = (lines[:-1], "".join(lines[-1:])) if entry.comment_beside else (lines, "")
    edit: edits.Edit = []
    if "\n".join(above) != entry.comment_above:
        edit = edits.set_comment_above(entry, "\n".join(above))
    if beside != entry.comment_beside:
        edit = [*edit, *edits.set_comment_beside(entry, beside)]
    return Change("Edit comment", edit)
