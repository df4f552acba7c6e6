"""Keeps breakpoints and switched-off nodes on their cards, whichever pane or program edits the file."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.ai.breakpoints import Breakpoint
from engine.ai.editing.change import Addresses, follow_lines
from engine.ai.node import NodeId
from engine.editor.simulate.model import SimulationModel
from engine.ogt.document import Document
from engine.ogt.problems import Refused
from engine.project.session import Session


class NodeTracker:
    def __init__(self, session: Session) -> None:
        self._project, self._breakpoints = session.project, session.model(SimulationModel).breakpoints
        self._documents: dict[Path, Document] = {}
        """The text that the ids were last right for."""
        self._breakpoints.changed.connect(self._note_files)
        # Before the stage is read again with the switched-off nodes' old addresses.
        self._project.file_changed.connect(self._follow_edit, priority=1)
        self._project.moved.connect(self._follow_move)
        self._note_files()

    @property
    def switched_off(self) -> frozenset[NodeId]:
        return frozenset(NodeId(*node) for node in self._project.switched_off)

    @property
    def summary(self) -> str:
        count = len(self.switched_off)
        return f"Runs leave out {count} switched-off {'node' if count == 1 else 'nodes'}."

    def switch_off(self, nodes: frozenset[NodeId]) -> None:
        """Leave just these out of every run, until the project is closed."""
        touched = {Path(node.file) for node in nodes ^ self.switched_off}
        self._project.switched_off = nodes
        self._note_files()
        for path in touched:
            self._project.file_changed.emit(path)

    @property
    def _points(self) -> list[Breakpoint]:
        return [point for point in self._breakpoints.all if isinstance(point, Breakpoint)]

    def _note_files(self) -> None:
        nodes = (*self.switched_off, *(point.node for point in self._points))
        paths = {Path(each.file) for node in nodes for each in (node, *node.calls)}
        found = {path: self._documents.get(path) or self._read(path) for path in paths}
        self._documents = {path: document for path, document in found.items() if document}

    def _read(self, path: Path) -> Document | None:
        """None while it is missing or broken, so that ids wait for its next sound form."""
        with suppress(Refused):
            document = self._project.assets.document(path)
            return None if document.problems.errors else document
        return None

    def _follow_edit(self, path: Path) -> None:
        old = self._documents.get(path)
        if old and (new := self._read(path)) and new.view != old.view:
            self._documents[path], addresses = new, Addresses(old, new, follow_lines(old, new))
            self._move(lambda node: node.moved(old.file, addresses))

    def _follow_move(self, old: Path, new: Path) -> None:
        self._move(lambda node: node.in_files({str(old): str(new)}))
        self._note_files()

    def _move(self, move: Callable[[NodeId], NodeId | None]) -> None:
        self._project.switched_off = frozenset(filter(None, map(move, self.switched_off)))
        places = {point: move(point.node) for point in self._points}
        for point in (point for point, node in places.items() if node is None):
            self._breakpoints.remove(point)
        self._breakpoints.move({point: point._replace(node=node) for point, node in places.items() if node})
