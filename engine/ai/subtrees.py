"""The files that a behaviour's `use` lines name, and the limits that it shares with them."""

from collections.abc import Sequence
from pathlib import Path

from engine.ai.node import NodeId
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.parser import MAX_DEPTH
from engine.ogt.problems import Problem, Refused, Report

MAX_PARTS = 16_000
MAX_ENTRIES = 64_000


class TooLarge(Exception):
    """Ends reading at once, since `use` can make a tree grow exponentially. Its text is the limit."""


class Subtrees:
    """Every `use` of a file counts towards the limits again."""

    def __init__(self, assets: Assets | None) -> None:
        self.assets = assets
        self.paths: dict[NodeId, Path] = {}
        self._documents: dict[Path, Document] = {}
        self._found: dict[Entry, Path | None] = {}
        self._entries = 0
        self._parts = 0

    def count_entries(self, document: Document) -> None:
        for _ in document.root.walk():
            self._entries += 1
            if self._entries > MAX_ENTRIES:
                raise TooLarge(f"{MAX_ENTRIES:,} entries")

    def count_part(self, depth: int = 0) -> None:
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise TooLarge(f"{MAX_PARTS:,} nodes, states and transitions")
        if depth > MAX_DEPTH:
            raise TooLarge(f"{MAX_DEPTH} levels of nodes")

    def is_off(self, entry: Entry, calls: tuple[NodeId, ...]) -> bool:
        """Whether a node or a transition is switched off for a trial."""
        off = self.assets.switched_off if self.assets else ()
        return bool(off) and any(NodeId(*node).covers(NodeId.of(entry, calls)) for node in off)

    def open(self, use: Entry, calls: tuple[NodeId, ...], report: Report) -> Document | None:
        """The tree that a `use` names. If there is none to be had, it reports why."""
        if self.assets is None:
            report.error(use, "missing-file", "A `use` works only in a file.", "Save this one in a project.")
            return None
        path = self._found[use] = self._found.get(use) or self.assets.locate(use, report)
        if path is None:
            return None
        self.paths[NodeId.of(use, calls)] = path
        chain = [*(call.file for call in calls), use.file]
        if str(path) in chain:
            self._report_cycle(use, self.assets, [*map(Path, chain[chain.index(str(path)) :]), path], report)
            return None
        try:
            document = self._documents[path] = self._documents.get(path) or self.assets.document(path)
        except Refused as refusal:
            report_faulty(use, refusal.problems, report)
            return None
        if document.root.first("machine") and not document.root.first("tree"):
            message = f"`{use.name}` is a machine, and only a tree can be used."
            report.error(use.value_place(), "use-machine", message, "Move what they share into a tree.")
            return None
        return document

    def _report_cycle(self, use: Entry, assets: Assets, chain: Sequence[Path], report: Report) -> None:
        message = f"These files use each other in a circle: {' → '.join(map(assets.name_of, chain))}."
        report.error(use.value_place(), "use-cycle", message, "Remove one of those `use` lines.")


def report_faulty(use: Entry, errors: Sequence[Problem], report: Report) -> None:
    """One error on the `use`, for the first in its file. One that came from further in is passed on."""
    first = errors[0]
    if first.code in ("use-cycle", "use-faulty"):
        report.error(use.value_place(), first.code, first.message, first.fix)
    else:
        message = f"`{use.name}` has an error on line {first.line}: {first.message}"
        report.error(use.value_place(), "use-faulty", message, f"In that file: {first.fix or 'mend it.'}")
