"""The `model` lines of a navmesh file: adding one, giving one another model, and leaving out nodes."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from engine.arrays import Array
from engine.level.fit import Fit
from engine.level.gltf.container import Gltf
from engine.level.gltf.partial_copies import ModelNode, copy_without, is_stale, list_nodes, origin_of
from engine.level.mesh import placement
from engine.level.models import GLTF_SUFFIXES
from engine.nav.navmesh_file import MODEL
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Entry
from engine.ogt.parser import is_document
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import quote, spell_point
from engine.project.dependencies import used_by
from engine.project.file_operations import declare, delete
from engine.project.open_file import OpenFile
from engine.project.project import Project


@dataclass(frozen=True, eq=False)
class NodeChoice:
    """The nodes of the model on a line, and which of them the bake goes without."""

    whole: Path
    nodes: list[ModelNode]
    copy: Path | None = None
    """The partial copy that the line names in place of the whole model."""
    left_out: frozenset[str] = frozenset()
    is_stale: bool = False


def read_node_choice(line: Entry, assets: Assets) -> NodeChoice | None:
    """None unless the line leads to a glTF. Raises `Refused` if that cannot be read."""
    path = assets.find(line, Report())
    if path and is_document(path) and (source := assets.document(path).root.first("source")):
        path = assets.find(source, Report())
    if path is None or path.suffix.lower() not in GLTF_SUFFIXES:
        return None
    gltf = Gltf(path)
    if (origin := origin_of(gltf)) is None:
        return NodeChoice(path, list_nodes(gltf))
    whole, note = origin
    nodes = list_nodes(Gltf(whole))
    left_out = frozenset(note.left_out) & {node.name for node in nodes}
    return NodeChoice(whole, nodes, path, left_out, is_stale(whole, note))


@dataclass(frozen=True)
class ModelLine:
    """Each method is one undo step, and may raise `Refused`."""

    project: Project
    file: OpenFile
    number: int

    @classmethod
    def add(cls, project: Project, file: OpenFile, model: Path) -> "ModelLine":
        with project.step(f"Add {model.name}"):
            name = project.assets.name_of(declare(project, model))
            file.edit("", edits.insert(file.document.root, f"model {quote(name)}"))
        return cls.all(project, file)[-1]

    @classmethod
    def all(cls, project: Project, file: OpenFile) -> "list[ModelLine]":
        return [cls(project, file, number) for number in range(len(file.document.root.all("model")))]

    @property
    def entry(self) -> Entry:
        return self.file.document.root.all("model")[self.number]

    @property
    def matrix(self) -> Array:
        return placement(*MODEL.values(self.entry).values())

    def replace_model(self, model: Path) -> None:
        """It keeps its place, and goes without the same nodes as far as it has them."""
        try:
            before = read_node_choice(self.entry, self.project.assets)
        except Refused:  # a faulty model is one to replace
            before = None
        with self.project.step(f"Replace a model with {model.name}"):
            self._name(declare(self.project, model))
            if before and (names := before.left_out & {node.name for node in list_nodes(Gltf(model))}):
                self.leave_out(names)

    def set_fit(self, fit: Fit) -> None:
        self._put("Scale and turn the model", quaternion=fit.quaternion, scale=(fit.scale,) * 3)

    def apply_fit(self, fit: Fit) -> None:
        """On top of its present placing, about the level's origin."""
        position, quaternion, scale = MODEL.values(self.entry).values()
        self._put(
            "Scale and turn the model",
            position=tuple(fit.matrix[:3, :3] @ position),
            quaternion=fit.after(quaternion),
            scale=tuple(fit.scale * each for each in scale),
        )

    def leave_out(self, names: Collection[str]) -> None:
        """Name a copy without those nodes, or with none the whole model, which never changes."""
        project, choice = self.project, read_node_choice(self.entry, self.project.assets)
        if choice is None:
            message = "Only a glTF has nodes to leave out."
            raise Refused.at(self.entry, "no-nodes", message, "Import the model, which makes it a glTF.")
        whole, turn = choice.whole, self._import_settings()
        content = copy_without(whole, names) if names else None
        with project.history.holding_news(), project.step(f"Choose the nodes of {whole.name}"):
            self._name(declare(project, whole, *turn))
            if choice.copy:
                self._delete_if_unused(choice.copy)
            if content:
                copy = project.unused(whole.with_stem(f"{whole.stem}-nav"))
                project.add(copy, content)
                self._name(declare(project, copy, *turn))

    def _delete_if_unused(self, copy: Path) -> None:
        project, assets = self.project, self.project.assets
        own = {copy, assets.imports.get(copy, copy)}
        others = (path for path in project.files() if is_document(path) and path not in own)
        if all(own.isdisjoint(used_by(path, assets)) for path in others):
            for path in sorted(own, key=is_document, reverse=True):
                delete(project, path)

    def _import_settings(self) -> list[str]:
        """How a TypeScript import turns the model."""
        assets = self.project.assets
        path = assets.find(self.entry, Report())
        settings = assets.document(path).root.first("model") if path and is_document(path) else None
        return [edits.source(line) for line in settings.all("front", "up")] if settings else []

    def _name(self, path: Path) -> None:
        self.file.edit("", edits.set_values(self.entry, [quote(self.project.assets.name_of(path))]))

    def _put(self, label: str, **values: tuple[float, ...]) -> None:
        with self.project.step(label):
            for name, value in values.items():
                spelt = spell_point(*value, decimals=8)
                if spelt != spell_point(*MODEL.values(self.entry)[name], decimals=8):
                    self.file.edit("", edits.put(self.entry, name, spelt))
