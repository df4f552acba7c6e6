"""A TypeScript file's text with its syntax tree."""

import re
from bisect import bisect_right
from functools import cache, cached_property
from typing import NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from engine.ogt.document import BOM
from engine.ogt.problems import Place

_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
_TSX = Language(tree_sitter_typescript.language_tsx())
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
_TYPE_EXPORT = re.compile(r"(?<=\bexport )type(?= \*)")
_BLANKS = str.maketrans(dict.fromkeys("0123456789.,eE+-", " "))
_DECIMAL = r"-?(?:0|[1-9][0-9]{0,15})(?:\.[0-9]++)?+(?:[eE][+-]?[0-9]{1,2})?+"
_LONG_LIST = re.compile(rf"\[(?:\s*+(?:{_DECIMAL})\s*+,){{64,}}+\s*+(?:(?:{_DECIMAL})\s*+)?+\]")


class Span(NamedTuple):
    start: int
    stop: int

    @classmethod
    def of(cls, node: Node) -> "Span":
        return tuple.__new__(cls, node.byte_range)  # every value has one, so the constructor's cost shows


class Source:
    """The parser is given one byte for each character, so its offsets are those of `text`."""

    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self._language = _TSX if file.lower().endswith(".tsx") else _TYPESCRIPT
        plain = _TYPE_EXPORT.sub("    ", _NOT_ASCII.sub(_stand_in, text))  # the grammar lacks `export type *`
        self.number_lists: set[int] = set()
        """Where each long array of plain numbers starts. The tree, which is slow to walk, has only a 0."""
        self.program = Parser(self._language).parse(_LONG_LIST.sub(self._emptied, plain).encode()).root_node

    def _emptied(self, found: re.Match[str]) -> str:
        self.number_lists.add(found.start())
        return f"[0{found[0][2:-1].translate(_BLANKS)}]"

    def __getitem__(self, part: Node | Span | None) -> str:
        if part is None:
            return ""
        start, stop = part if isinstance(part, tuple) else part.byte_range
        return self.text[start:stop]

    def find(self, pattern: str) -> list[Span]:
        """What a tree-sitter query captures as `@found`, in file order."""
        captures = QueryCursor(_query(self._language, pattern)).captures(self.program)
        return sorted(map(Span.of, captures.get("found", ())))

    @property
    def first_fault(self) -> Node | None:
        """The innermost part that does not parse, or that the parser had to make up."""
        node = self.program
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return node if self.program.has_error else None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [int(self.text.startswith(BOM)), *(end.end() for end in re.finditer("\n", self.text))]

    def line_of(self, offset: int) -> int:
        return max(bisect_right(self._line_starts, offset), 1)

    def line_start(self, offset: int) -> int:
        return self._line_starts[self.line_of(offset) - 1]

    def line_end(self, offset: int) -> int:
        """Where the ending of the line around `offset` starts."""
        line = self.line_of(offset)
        if line == len(self._line_starts):
            return len(self.text)
        end = self._line_starts[line] - 1
        return end - (self.text[end - 1 : end] == "\r")

    def offset(self, line: int, column: int = 1) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    def place(self, offset: int) -> Place:
        return Place(self.file, self.line_of(offset), max(offset - self.line_start(offset), 0) + 1)


def parts_of(node: Node | None) -> list[Node]:
    """A node's children, without punctuation and comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


@cache
def _query(language: Language, pattern: str) -> Query:
    return Query(language, pattern)


def _stand_in(found: re.Match[str]) -> str:
    character = found[0]
    if character.isspace() or character == BOM:
        return " "
    return "x" if f"x{character}".isidentifier() else "\x7f"
