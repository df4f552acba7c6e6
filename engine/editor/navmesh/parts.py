"""The lines that make up a level, each of which can be selected, placed and changed."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from psygnal import Signal

from engine.arrays import Vec3
from engine.editor.viewport.ground import GroundModel
from engine.nav import navmesh_file
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.schema import Schema
from engine.ogt.spelling import block, quote, spell_point
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.sim.stage import schemas
from engine.view.geometry import NO_TURN, Box, Pose, as_point, up_axis
from engine.view.handles import Turn

NEW_BOX_SIZE = 2.0, 1.0, 2.0
NEW_OBSTACLE_SIZE = 1.5, 2.0, 1.5


class PartKind(NamedTuple):
    title: str
    icon: str
    schema: Schema | None
    turn: Turn = Turn.NONE
    is_box: bool = True


KINDS = {
    "scene": PartKind("Scene", "sitemap-outline", None, is_box=False),
    "model": PartKind("Model", "castle", navmesh_file.MODEL, Turn.FREE, is_box=False),
    "terrain": PartKind("Terrain", "terrain", navmesh_file.TERRAIN, is_box=False),
    "box": PartKind("Box", "cube-outline", navmesh_file.BOX, Turn.FREE),
    "bounds": PartKind("Bounds", "select", navmesh_file.BOUNDS),
    "wall": PartKind("Wall", "cube-outline", schemas.WALL),
    "obstacle": PartKind("Obstacle", "boom-gate-outline", schemas.OBSTACLE),
}
_IN_NAVMESH, _IN_STAGE = ("scene", "model", "terrain", "bounds", "box"), ("wall", "obstacle")


class PartId(NamedTuple):
    """Finds a part again after an edit."""

    key: str
    number: int

    def find(self, document: Document) -> Entry | None:
        siblings = _entries(document, self.key)
        return siblings[self.number] if self.number < len(siblings) else None


@dataclass(frozen=True, eq=False)
class Part:
    id: PartId
    file: OpenFile
    entry: Entry

    @property
    def kind(self) -> PartKind:
        return KINDS[self.id.key]

    @property
    def title(self) -> str:
        """Its name, else the comment beside it, else its kind."""
        number = f" {self.id.number + 1}" if self.id.key in ("box", "wall") else ""
        return self.entry.name or self.entry.comment_beside or f"{self.kind.title}{number}"

    @property
    def can_be_copied(self) -> bool:
        return self.id.key not in ("scene", "bounds")

    @cached_property
    def pose(self) -> Pose | None:
        if self.kind.schema is None:
            return None
        values = self.kind.schema.values(self.entry)
        if "min" in values:
            return Box(values["min"], values["max"]).pose
        place = values.get("center") or values["position"]
        return Pose(place, values.get("quaternion", NO_TURN), values.get("size", (1.0, 1.0, 1.0)))


class PartsModel:
    changed = Signal()
    selection_changed = Signal()

    def __init__(self, session: Session) -> None:
        self.parts: dict[PartId, Part] = {}
        self._session, self._ground = session, session.model(GroundModel)
        self._selected: PartId | None = None
        self._documents: list[Document] = []
        self._ground.chosen.changed.connect(self._read)
        self._ground.moved.connect(self.deselect)
        session.project.file_changed.connect(self._read)
        self._read()

    @property
    def selected(self) -> Part | None:
        return self.parts.get(self._selected) if self._selected else None

    @property
    def takes_boxes(self) -> bool:
        return self._box_holder() is not None

    def select(self, part: PartId | None) -> None:
        if part != self._selected:
            self._selected = part
            self.selection_changed.emit()
        if chosen := self.selected:
            self._session.selection.pick_line(chosen.file.path, chosen.entry.line, self)

    def deselect(self) -> None:
        self.select(None)

    def set_pose(self, part_id: PartId, pose: Pose, gesture: Hashable = None) -> None:
        """Write the fields that differ, and no others."""
        part = self.parts.get(part_id)
        if part is None or (schema := part.kind.schema) is None:
            return
        document, present = part.file.document, schema.values(part.entry)
        for name, value in _fields(pose).items():
            if name in present and value != present[name] and (entry := part_id.find(document)):
                document = edits.apply(document, edits.put(entry, name, spell_point(*value, decimals=6)))
        part.file.replace(f"Change {part.kind.title.lower()}", document, gesture)

    def add_box(self, ground: Vec3) -> None:
        """Stand a box on a point: in the navmesh file, or as a wall of the stage's floor."""
        if holder := self._box_holder():
            file, key = holder
            self._add(file, key, block(key, *self._standing(ground, NEW_BOX_SIZE)))

    def add_obstacle(self, ground: Vec3) -> None:
        if file := self._ground.chosen.require_stage():
            name = _free_name(file.document, "obstacle")
            self._add(file, "obstacle", block(f"obstacle {name}", *self._standing(ground, NEW_OBSTACLE_SIZE)))

    def add_bounds(self) -> None:
        """Around the whole level, to be pulled in from there."""
        file, level = self._ground.chosen.file, self._ground.loaded.level.bounds
        if PartId("bounds", 0) in self.parts:
            self.select(PartId("bounds", 0))
        elif file and level:
            low, high = _line("min", np.floor(level.low)), _line("max", np.ceil(level.high))
            self._add(file, "bounds", block("bounds", low, high))

    def duplicate(self) -> None:
        """Copy the selected part to stand beside it."""
        part = self.selected
        if part is None or part.pose is None or not part.can_be_copied:
            return
        gesture, file = object(), part.file
        copy = self._add(file, part.id.key, edits.source(part.entry), gesture)
        if copy.key == "obstacle" and (entry := copy.find(file.document)):
            file.edit(
                "Rename", edits.set_values(entry, [_free_name(file.document, "obstacle")]), gesture=gesture
            )
        beside = part.pose.position + part.pose.axes[0] * (part.pose.size[0] + 0.5)
        self.set_pose(copy, part.pose._replace(position=as_point(beside.round(3))), gesture)

    def delete(self) -> None:
        if part := self.selected:
            self.deselect()
            part.file.edit(f"Delete {part.kind.title.lower()}", edits.remove(part.entry))

    def _add(self, file: OpenFile, key: str, text: str, gesture: Hashable = None) -> PartId:
        added = PartId(key, len(_entries(file.document, key)))
        file.edit(
            f"Add {KINDS[key].title.lower()}",
            edits.insert(_holder(file.document, key), text),
            gesture=gesture,
        )
        self.select(added)
        return added

    def _standing(self, ground: Vec3, size: Vec3) -> tuple[str, str]:
        up = up_axis(False) * (not self._ground.flat)
        return _line("center", ground + up * size[1] / 2), _line("size", size)

    def _box_holder(self) -> tuple[OpenFile, str] | None:
        if file := self._ground.chosen.file:
            return file, "box"
        stage = self._ground.chosen.stage_file
        return (stage, "wall") if stage and stage.document.root.first("floor") else None

    def _read(self) -> None:
        homes = ((self._ground.chosen.file, _IN_NAVMESH), (self._ground.chosen.stage_file, _IN_STAGE))
        documents = [file.document for file, _ in homes if file]
        if documents == self._documents:
            return
        self._documents = documents
        self.parts = {
            PartId(key, number): Part(PartId(key, number), file, entry)
            for file, keys in homes
            if file
            for key in keys
            for number, entry in enumerate(_entries(file.document, key))
        }
        self.changed.emit()


def _holder(document: Document, key: str) -> Entry:
    return (document.root.first("floor") if key == "wall" else None) or document.root


def _entries(document: Document, key: str) -> list[Entry]:
    return _holder(document, key).all(key)


def _fields(pose: Pose) -> dict[str, Any]:
    """A pose under every name that some kind of part has for it."""
    low, high = (as_point(np.round(corner, 4)) for corner in pose.box)
    place = pose.position
    return {
        "center": place,
        "position": place,
        "size": pose.size,
        "quaternion": pose.quaternion,
        "min": low,
        "max": high,
    }


def _line(key: str, lanes: Any) -> str:
    return " ".join([key, *spell_point(*lanes, decimals=2)])


def _free_name(document: Document, key: str) -> str:
    taken = {entry.name for entry in document.root.all(key)}
    return quote(next(name for number in count(1) if (name := f"{key}{number}") not in taken))
