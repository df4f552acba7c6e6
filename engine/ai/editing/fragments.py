"""Loose `.ogt` text, from the palette or the clipboard, made to look like the file that it joins."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.editing.change import outermost
from engine.ai.editing.node_names import NodeNames, names_in
from engine.ai.node import NodeKind
from engine.ai.terms import Dialect
from engine.ogt import edits
from engine.ogt.document import BOM, Document, Entry
from engine.ogt.parser import loads
from engine.ogt.problems import Refused
from engine.ogt.spelling import block, new_file, spell_name
from engine.ogt.tokens import TokenKind, tokenize

_TYPESCRIPT = re.compile(r"\ufeff?\s*(\{|/[/*]|import\s)")
_HEADER_LINES = new_file(grammar.FILE_TYPE).count("\n")


class Fragment(NamedTuple):
    text: str
    declarations: str
    """The keys and routes that the text uses, for a file that lacks them."""
    names: NodeNames = ()


def clip(behaviour: Behaviour, entries: Iterable[Entry]) -> Fragment:
    chosen = outermost(entries)
    inside = [entry for top in chosen for entry in (top, *top.walk())]
    names = {value.name for entry in inside for value in entry.values}
    patrolled = {entry.name for entry in inside if entry.key == grammar.PATROL.keyword}
    declared = [key.entry for key in behaviour.keys.values() if key.name in names]
    declared += [route.entry for route in behaviour.routes.values() if route.name in patrolled]
    return Fragment(source_of(chosen) + "\n", source_of(declared), names_in(chosen))


def source_of(entries: Iterable[Entry]) -> str:
    return "\n".join(map(edits.source, entries))


def new_node(kind: NodeKind, behaviour: Behaviour) -> str:
    head = node_head(kind, behaviour)
    return block(head, *filter(None, [kind.contents])) if kind.has_children else head


def node_head(kind: NodeKind, behaviour: Behaviour, values: str | None = None) -> str:
    """A node's own line, by default with values that make sense in this file."""
    if values is None:
        values = kind.example
        if kind is grammar.PATROL and behaviour.routes:
            values = spell_name(next(iter(behaviour.routes)))
        elif kind is grammar.SET and behaviour.keys:
            key = next(iter(behaviour.keys.values()))
            values = " ".join(key.entry.spellings)
    return f"{kind.spelt(behaviour.dialect)} {values}".rstrip()


def parse_fragment(text: str, dialect: Dialect) -> Document:
    """Entries, or a whole file, in a dialect. Raises `Refused` unless it is `.ogt` or declared nodes."""
    if _TYPESCRIPT.match(text):
        from engine.ogt.typescript.pasting import pasted_behaviour  # tree-sitter is slow to load

        text = pasted_behaviour(text)
    document, skipped = loads(text), 0
    if not document.type:
        document, skipped = loads(new_file(grammar.FILE_TYPE, text.removeprefix(BOM))), _HEADER_LINES
    if faults := document.problems.errors:
        message = f"That is not `.ogt` text. On its line {faults[0].line - skipped}: {faults[0].message}"
        raise Refused.file("", "bad-paste", message, faults[0].fix)
    keywords = grammar.TRANSLATIONS[dialect]
    renames = (edits.set_key(e, keywords[e.key]) for e in document.root.walk() if e.key in keywords)
    return edits.apply(document, *renames)


def reindent(text: str, document: Document) -> str:
    """Indent each block by the file's own step."""
    step, depth, lines = document.indentation_step, 0, []
    for line in text.split("\n"):
        kinds = [token.kind for token in tokenize(line)]
        depth -= TokenKind.CLOSE in kinds
        lines.append(step * depth + line.lstrip(" \t") if kinds else "")
        depth += TokenKind.OPEN in kinds
    return "\n".join(lines)
