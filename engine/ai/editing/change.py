"""An edit with a name for the undo menu, and a way to find what it wrote."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from engine.ai.editing.node_names import NodeNames, with_names
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Splice


class Change(NamedTuple):
    label: str
    edit: edits.Edit
    writes: Splice | None = None
    """The splice whose entries the user will want selected."""
    names: NodeNames = ()
    """Of the nodes that `writes` brings from a declaration."""

    def apply(self, document: Document) -> tuple[Document, list[Entry]]:
        """The new document, and the outermost entries that `writes` put in it."""
        edited = edits.apply(document, self.edit)
        if self.writes is None:
            return edited, []
        ordered = sorted(self.edit, key=lambda splice: (splice.start, splice.stop))
        earlier = ordered[: ordered.index(self.writes)]
        start = self.writes.start + sum(len(s.text) - (s.stop - s.start) for s in earlier)
        span = range(start, start + len(self.writes.text))
        written = outermost(edited.written_at(span))
        named = with_names(edited, written, self.names)
        return named, [named.entry_on(entry.line) for entry in written]


def refusal(entry: Entry, message: str, fix: str = "") -> Refused:
    return Refused.at(entry, "illegal-edit", message, fix)


def outermost(entries: Iterable[Entry]) -> list[Entry]:
    """In file order, without those that lie inside another."""
    kept: list[Entry] = []
    for entry in sorted(entries, key=lambda entry: entry.line):
        if not kept or entry.line > kept[-1].last_line:
            kept.append(entry)
    return kept


def follow_lines(old: Document, new: Document) -> dict[int, int]:
    """The line that each entry has moved to, whoever edited the text. Removed entries are left out."""
    before, after = _entry_texts(old), _entry_texts(new)
    moves = {}
    for end in (0, -1):
        take = deque.pop if end else deque.popleft
        while before and after and before[end][1] == after[end][1]:
            moves[take(before)[0]] = take(after)[0]
    unclaimed: defaultdict[str, deque[int]] = defaultdict(deque)
    for line, text in after:
        unclaimed[text].append(line)
    rewritten = []
    for line, text in before:
        if unclaimed[text]:
            moves[line] = unclaimed[text].popleft()
        else:
            rewritten.append(line)
    written = sorted(line for lines in unclaimed.values() for line in lines)
    return moves | dict(zip(rewritten, written, strict=False))


class Addresses(Mapping[tuple[int, ...], tuple[int, ...]]):
    """The address that each entry has moved to. They are worked out one by one, as few are asked for."""

    def __init__(self, old: Document, new: Document, lines: Mapping[int, int]) -> None:
        self._old, self._new, self._lines = old, new, lines

    def __getitem__(self, address: tuple[int, ...]) -> tuple[int, ...]:
        entry = self._old.at(address)
        return self._new.entry_on(self._lines[entry.line if entry else 0]).address

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return (entry.address for entry in self._old.root.walk() if entry.line in self._lines)

    def __len__(self) -> int:
        return len(self._lines)


def _entry_texts(document: Document) -> deque[tuple[int, str]]:
    return deque((entry.line, document.lines[entry.line - 1].strip()) for entry in document.root.walk())
