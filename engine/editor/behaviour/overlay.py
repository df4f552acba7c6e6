"""Which card of the open file stands for which part of a running behaviour, whose text may be older."""

from collections.abc import Mapping
from functools import cached_property

from engine.ai.behaviour import Behaviour, Part, State
from engine.ai.editing.change import Addresses, follow_lines
from engine.ai.node import Node, NodeId
from engine.ogt.document import Document, Entry


class Overlay:
    """`calls` choose among the running behaviour's copies of the open file. `moves` are files' new paths."""

    def __init__(
        self, running: Behaviour, shown: Document, calls: tuple[NodeId, ...], moves: Mapping[str, str]
    ) -> None:
        self.running, self.shown, self.calls, self.moves = running, shown, calls, moves
        ran = {moves.get(file, file): document for file, document in running.documents.items()}
        old = ran.get(shown.file, shown)
        self._addresses = None if old.view == shown.view else Addresses(old, shown, follow_lines(old, shown))
        self._ids: dict[NodeId, NodeId | None] = {}

    def card_id(self, node: NodeId) -> NodeId | None:
        """A running part's id as seen from the open file; None if it lies outside, or is gone."""
        if node not in self._ids:
            now, depth = node.in_files(self.moves), len(self.calls)
            inner = now._replace(calls=now.calls[depth:])
            is_inside = now.calls[:depth] == self.calls and (*inner.calls, inner)[0].file == self.shown.file
            moved = inner if self._addresses is None else inner.moved(self.shown.file, self._addresses)
            self._ids[node] = moved if is_inside else None
        return self._ids[node]

    def entry_of(self, part: Part) -> Entry | None:
        """Its entry in the open file, or that of the `use` which brings it in."""
        card = self.card_id(part.id)
        return self.shown.at((*card.calls, card)[0].address) if card else None

    def part_of(self, entry: Entry) -> Part | None:
        return self._parts.get(NodeId.of(entry))

    def is_edited(self, part: Part) -> bool:
        """Whether the part, or anything in it, now reads otherwise."""
        if self._addresses is None or part.id.in_files(self.moves).file != self.shown.file:
            return False
        entry = self.entry_of(part)
        return entry is None or _words(entry) != _words(part.entry)

    @cached_property
    def edited_leaves(self) -> frozenset[NodeId]:
        """The checks, actions and transitions that were edited, by their running ids."""
        parts = self.running.parts.values() if self._addresses is not None else ()
        leaves = (
            part
            for part in parts
            if not isinstance(part, State) and not (isinstance(part, Node) and part.children)
        )
        return frozenset(part.id for part in leaves if self.is_edited(part))

    @cached_property
    def _parts(self) -> dict[NodeId | None, Part]:
        return {self.card_id(node): part for node, part in self.running.parts.items()}


def _words(top: Entry) -> list[tuple[str, ...]]:
    return [(entry.key, *entry.spellings) for entry in (top, *top.walk())]
