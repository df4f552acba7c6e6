"""The lossless syntax tree. A document never changes: an edit gives a new one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from engine.ogt.problems import Place, Report
from engine.ogt.spelling import INDENT
from engine.ogt.tokens import Token, TokenKind, tokenize

BOM = "\ufeff"


@dataclass(eq=False, slots=True, repr=False)
class Entry:
    """A key with its values and, if `has_block`, the entries between its braces."""

    document: "Document"
    parent: "Entry | None"
    index: int
    key: str
    values: tuple[Token, ...]
    line: int
    column: int
    has_block: bool
    last_line: int
    children: list["Entry"] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Entry {' '.join((self.key, *self.spellings))!r} on line {self.line}>"

    @property
    def file(self) -> str:
        return self.document.file

    @property
    def place(self) -> Place:
        """Where users find it in the file. `line` and `column` are those of the document's `view`."""
        return self.document.place(self)

    @property
    def reported_name(self) -> str | None:
        """What a declared node is called in dumps. In `.ogt` its own words say."""
        return self.document.reported_name(self)

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(value.spelling for value in self.values)

    @property
    def name(self) -> str | None:
        """The first value, if it is a word or a string."""
        return self.values[0].name if self.values else None

    @property
    def numbers(self) -> tuple[float, ...]:
        """The values, if all of them are numbers; otherwise nothing."""
        numbers = tuple(float(value.spelling) for value in self.values if value.kind is TokenKind.NUMBER)
        return numbers if len(numbers) == len(self.values) else ()

    @property
    def address(self) -> tuple[int, ...]:
        """Child indices from the root, which find this entry again after an edit of values."""
        return (*self.parent.address, self.index) if self.parent else ()

    @property
    def first_line(self) -> int:
        """The line of the first comment that stands directly above, and so belongs to this entry."""
        line = self.line
        while line - 1 > self.document.header_end and self.document.is_comment(line - 1):
            line -= 1
        return line

    @property
    def indentation(self) -> str:
        return self.document.lines[self.line - 1][: self.column - 1]

    @property
    def comment_above(self) -> str:
        lines = range(self.first_line, self.line)
        return "\n".join(_comment_text(self.document.tokens(line)[0]) for line in lines)

    @property
    def comment_beside(self) -> str:
        last = self.document.tokens(self.line)[-1]
        return _comment_text(last) if last.kind is TokenKind.COMMENT else ""

    def value_place(self, index: int = 0) -> Place:
        """Where a value stands, or the key if there is no such value."""
        return self.document.place(self, index if index < len(self.values) else None)

    def first(self, key: str) -> "Entry | None":
        return next((child for child in self.children if child.key == key), None)

    def all(self, *keys: str) -> list["Entry"]:
        return [child for child in self.children if child.key in keys]

    def walk(self) -> Iterator["Entry"]:
        """Every entry below this one, in file order."""
        waiting = self.children[::-1]
        while waiting:
            entry = waiting.pop()
            yield entry
            waiting += entry.children[::-1]


class Document:
    """A file's text, its entries under `root`, and its syntax problems. Made by `loads`."""

    is_declaration = False
    game_records: Collection[str] = ()
    """The records that a declaration names without the engine's prefix."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.view = text
        """The `.ogt` text that lines, offsets and splices refer to. Only a declaration's is not `text`."""
        self.file = file
        self.type = ""
        self.version: int | None = None
        self.header_end = 0
        self.has_separator = False
        self.problems = Report()
        *ended, last = text.removeprefix(BOM).split("\n")
        self.lines = [line + "\n" for line in ended] + ([last] if last else [])
        self.root = Entry(self, None, 0, "", (), 1, 1, has_block=True, last_line=len(self.lines))

    def place(self, entry: Entry, value: int | None = None) -> Place:
        return Place(self.file, entry.line, entry.column if value is None else entry.values[value].column)

    def last_place(self, entry: Entry) -> Place:
        return Place(self.file, entry.last_line)

    def view_line(self, line: int, column: int | None = None) -> int:
        """The line of the view that shows a place in the file."""
        return line

    def with_reported_names(self, names: Mapping[Entry, str]) -> "Document":
        """Its view stays the same. Only a declaration can name a node apart from its words."""
        return self

    def reported_name(self, entry: Entry) -> str | None:
        return None

    def names_raw_file(self, entry: Entry, index: int = 0) -> bool:
        """Whether a value is a declaration's path to a raw file, which starts at its module's root."""
        return False

    def declared_names(self) -> Iterator[tuple[Entry, int]]:
        """Each value that a declaration gives as another asset's id or as a raw file's path."""
        return iter(())

    @property
    def unshown_refs(self) -> dict[str, Place]:
        """The ids that a declaration names only in members, or as a kind, that Playbench does not read."""
        return {}

    @property
    def imported_files(self) -> list[Path]:
        """Those in which a declaration's constants were looked for."""
        return []

    def written_at(self, span: range) -> list[Entry]:
        """The entries that begin in a stretch of the text that an edit has just made."""
        return [entry for entry in self.root.walk() if self.offset(entry.line, entry.column) in span]

    @property
    def newline(self) -> str:
        """The line ending that new lines get."""
        return "\r\n" if self.lines and self.lines[0].endswith("\r\n") else "\n"

    @property
    def indentation_step(self) -> str:
        """What each level of new lines is indented by: tabs stay tabs."""
        return next((top.children[0].indentation for top in self.root.children if top.children), INDENT)

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate(map(len, self.lines), initial=int(self.view.startswith(BOM))))

    def offset(self, line: int, column: int = 1) -> int:
        """The index into `view` of a place. The line after the last is the end of the text."""
        return self._offsets[line - 1] + column - 1

    def content(self, line: int) -> str:
        """A line without its ending."""
        return self.lines[line - 1].removesuffix("\n").removesuffix("\r")

    def tokens(self, line: int) -> tuple[Token, ...]:
        return tokenize(self.content(line))

    def is_comment(self, line: int) -> bool:
        return self.lines[line - 1].lstrip(" \t").startswith("#")

    def at(self, address: Sequence[int]) -> Entry | None:
        entry = self.root
        for index in address:
            if index >= len(entry.children):
                return None
            entry = entry.children[index]
        return entry

    def entry_on(self, line: int) -> Entry:
        """The innermost entry that covers a line; the root if none does."""
        entry = self.root
        while inner := next((c for c in entry.children if c.line <= line <= c.last_line), None):
            entry = inner
        return entry


def _comment_text(comment: Token) -> str:
    return comment.spelling[1:].removeprefix(" ").rstrip()
