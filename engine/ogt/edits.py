"""Edits that touch only their own tokens or lines.

Each function describes a change as splices, and `apply` makes the new document. Values are given as
they are spelt (see `spelling`), and new entries as unindented text.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, cast

from engine.ogt.document import Document, Entry
from engine.ogt.parser import loads
from engine.ogt.problems import Splice, spliced
from engine.ogt.spelling import block
from engine.ogt.tokens import NUMBER, Token, TokenKind

if TYPE_CHECKING:
    from engine.ogt.typescript.declaration import Declaration

Edit = Sequence[Splice]


def apply(document: Document, *edits: Edit) -> Document:
    """Carry out edits made against `document`. They must not overlap; insertions keep their order.

    Raises `Refused` if the document is a declaration that cannot hold the result.
    """
    splices = sorted((splice for edit in edits for splice in edit), key=lambda s: (s.start, s.stop))
    if document.is_declaration:
        return cast("Declaration", document).edited(splices)
    edited = spliced(document.text, splices)
    return document if edited == document.text else loads(edited, document.file)


def set_key(entry: Entry, key: str) -> Edit:
    start = entry.document.offset(entry.line, entry.column)
    return [Splice(start, start + len(entry.key), key)]


def set_value(entry: Entry, index: int, spelling: str) -> Edit:
    """Change one value. An equal number keeps its spelling, so `2.50` is not rewritten as `2.5`."""
    old = entry.values[index]
    if NUMBER.fullmatch(spelling) and float(spelling) == old.number:
        return []
    return [Splice(*_span(entry, old), spelling)]


def set_values(entry: Entry, spellings: Sequence[str]) -> Edit:
    kept = min(len(entry.values), len(spellings))
    splices = [splice for index in range(kept) for splice in set_value(entry, index, spellings[index])]
    tokens = entry.document.tokens(entry.line)
    surplus = _span(entry, tokens[kept])[1], _span(entry, tokens[len(entry.values)])[1]
    return [*splices, Splice(*surplus, "".join(f" {spelling}" for spelling in spellings[kept:]))]


def put(parent: Entry, keys: str | Sequence[str], spellings: Sequence[str]) -> Edit:
    """Set the values of the first child with a key, or down a path of keys, adding what is missing."""
    key, *deeper = [keys] if isinstance(keys, str) else keys
    if child := parent.first(key):
        return put(child, deeper, spellings) if deeper else set_values(child, spellings)
    *heads, last = key, *deeper
    text = " ".join([last, *spellings])
    for head in reversed(heads):
        text = block(head, text)
    return insert(parent, text)


def insert(parent: Entry, text: str, index: int | None = None) -> Edit:
    """Add entries before the child at `index` and its comments, or else last."""
    document = parent.document
    lines = _indented(text, _child_indentation(parent))
    if index is not None and index < len(parent.children):
        return _replace_lines(document, parent.children[index].first_line, 0, lines)
    if parent is document.root:
        separator = [] if document.has_separator else ["---"]
        return _replace_lines(document, len(document.lines) + 1, 0, separator + lines)
    if parent.has_block:
        return _replace_lines(document, parent.last_line, 0, lines)
    end = _span(parent, document.tokens(parent.line)[len(parent.values)])[1]
    closed = [*lines, parent.indentation + "}"]
    return [Splice(end, end, " {"), *_replace_lines(document, parent.line + 1, 0, closed)]


def remove(entry: Entry) -> Edit:
    """Take out an entry with its block and its comments."""
    return replace(entry, "")


def replace(entry: Entry, text: str) -> Edit:
    """Swap an entry, its block and its comments for other entries."""
    first = entry.first_line
    lines = _indented(text, entry.indentation)
    return _replace_lines(entry.document, first, entry.last_line - first + 1, lines)


def drop_block(entry: Entry) -> Edit:
    """Take out an entry's braces and all between them."""
    before, brace = entry.document.tokens(entry.line)[len(entry.values) :][:2]
    inside = _replace_lines(entry.document, entry.line + 1, entry.last_line - entry.line, [])
    return [Splice(_span(entry, before)[1], _span(entry, brace)[1], ""), *inside]


def remove_children(entry: Entry, children: Sequence[Entry]) -> Edit:
    """Take out some of an entry's children, and its braces if nothing else stands between them."""
    own_lines = sum(child.last_line - child.first_line + 1 for child in children)
    if children and own_lines == entry.last_line - entry.line - 1:
        return drop_block(entry)
    return [splice for child in children for splice in remove(child)]


def set_comment_above(entry: Entry, comment: str) -> Edit:
    lines = [f"{entry.indentation}# {line}".rstrip() for line in comment.splitlines()]
    return _replace_lines(entry.document, entry.first_line, entry.line - entry.first_line, lines)


def set_comment_beside(entry: Entry, comment: str) -> Edit:
    *_, last = tokens = entry.document.tokens(entry.line)
    start, stop = _span(entry, last)
    text = " ".join(comment.split())
    if last.kind is not TokenKind.COMMENT:
        return [Splice(stop, stop, f"  # {text}")] if text else []
    return [Splice(start, stop, f"# {text}") if text else Splice(_span(entry, tokens[-2])[1], stop, "")]


def source(entry: Entry) -> str:
    """An entry with its block and comments as unindented text, ready for `insert` or the clipboard."""
    margin = entry.indentation
    lines = range(entry.first_line, entry.last_line + 1)
    return "\n".join(entry.document.content(line).removeprefix(margin) for line in lines)


def _span(entry: Entry, token: Token) -> tuple[int, int]:
    start = entry.document.offset(entry.line, token.column)
    return start, start + len(token.spelling)


def _child_indentation(parent: Entry) -> str:
    if parent.children:
        return parent.children[0].indentation
    return parent.indentation + parent.document.indentation_step if parent.parent else ""


def _indented(text: str, margin: str) -> list[str]:
    lines = re.split(r"\r?\n", text.rstrip("\r\n")) if text else []
    return [margin + line if line else line for line in lines]


def _replace_lines(document: Document, first: int, count: int, lines: Iterable[str]) -> Edit:
    start, stop = document.offset(first), document.offset(first + count)
    newline = document.newline
    if stop < len(document.view) or document.view.endswith("\n") or first == 1:
        return [Splice(start, stop, "".join(line + newline for line in lines))]
    # The file has no final line end and keeps it that way, so each line brings its ending before it.
    start = document.offset(first - 1) + len(document.content(first - 1))
    return [Splice(start, stop, "".join(newline + line for line in lines))]
