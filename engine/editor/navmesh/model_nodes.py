"""The selected model: its size in the level, and the nodes that the bake may go without."""

from functools import partial
from typing import NamedTuple

from psygnal import Signal

from engine.editor.bindings import Binding
from engine.editor.navmesh.bake_inputs import BakeInputs
from engine.editor.navmesh.model_lines import ModelLine, NodeChoice, read_node_choice
from engine.editor.viewport.ground import GroundModel
from engine.level.fit import size_in_words, size_of
from engine.level.gltf.partial_copies import ModelNode
from engine.level.mesh import Mesh
from engine.ogt.schema import Field, Kind
from engine.project.session import Session

_READING = "model nodes"
_BAKED = Field("baked", Kind.BOOL, True, "Whether the bake takes this node and all below it.")
_WHOLE = "Untick a roof or a prop to bake without it. The game does too: the navmesh then names a copy."


class NodeRow(NamedTuple):
    node: ModelNode
    is_baked: bool
    can_change: bool
    """Not while a node above it is left out."""


class ModelNodes:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.choice: NodeChoice | None = None
        self._session, self._inputs = session, session.model(BakeInputs)
        self._ground = session.model(GroundModel)
        self._rows: dict[str | None, list[NodeRow]] = {}
        self._shown: ModelLine | None = None
        self._ground.loaded_changed.connect(self._read)
        session.selection.subject_changed.connect(self._read)
        self._read()

    @property
    def line(self) -> ModelLine | None:
        found = self._inputs.selected
        is_model = found and found.id.key == "model"
        return ModelLine(self._session.project, found.file, found.id.number) if found and is_model else None

    @property
    def size(self) -> str:
        line, loaded = self.line, self._ground.loaded
        for source, span in loaded.parts if line else ():
            if line and source.entry and source.entry.line == line.entry.line:
                return f"{size_in_words(size_of(Mesh(loaded.triangles[span])))}."
        return ""

    @property
    def note(self) -> str:
        choice = self.choice
        if choice is None or choice.copy is None:
            return _WHOLE if choice else ""
        if choice.is_stale:
            return f"{choice.whole.name} has changed since {choice.copy.name} was copied from it."
        return f"Playbench and the game bake {choice.copy.name}, a partial copy of {choice.whole.name}."

    def rows(self, parent: NodeRow | None = None) -> list[NodeRow]:
        return self._rows.get(parent.node.name if parent else None, [])

    def bind(self, row: NodeRow) -> Binding | None:
        write = partial(self.set_baked, row.node.name)
        return Binding(_BAKED, lambda: row.is_baked, lambda on, _: write(on)) if row.can_change else None

    def set_baked(self, name: str, is_baked: bool) -> None:
        if self.choice:
            left_out = self.choice.left_out
            self._leave_out(left_out - {name} if is_baked else left_out | {name})

    def copy_again(self) -> None:
        if self.choice:
            self._leave_out(self.choice.left_out)

    def _leave_out(self, names: frozenset[str]) -> None:
        with self._session.complaining():
            if line := self.line:
                line.leave_out(names)
                self._session.jobs.cancel(_READING)
                self._take(read_node_choice(line.entry, line.project.assets))

    def _read(self) -> None:
        if (line := self.line) != self._shown:
            self._shown = line
            self._take(None)
        if line is None:
            self._session.jobs.cancel(_READING)
            return
        entry, assets = line.entry, line.project.assets
        self._session.jobs.start(
            _READING,
            "",
            lambda _: read_node_choice(entry, assets),
            self._take,
            lambda _: self._take(None),  # the bake says why
            needs_kernels=False,
        )

    def _take(self, choice: NodeChoice | None) -> None:
        self.choice, self._rows, gone = choice, {}, set[str | None]()
        for node in choice.nodes if choice else ():
            if choice and (node.name in choice.left_out or node.parent in gone):
                gone.add(node.name)
            row = NodeRow(node, node.name not in gone, node.parent not in gone)
            self._rows.setdefault(node.parent, []).append(row)
        self.changed.emit()
