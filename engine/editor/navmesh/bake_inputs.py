"""The lines of a navmesh file that say what is baked: each can be selected, placed and changed."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from psygnal import Signal

from engine.arrays import Vec3
from engine.editor.navmesh.areas import area_shape, set_area_shape
from engine.editor.shapes import pose_of, posed
from engine.editor.stage.templates import point_line
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.markup import link_name
from engine.nav import navmesh_file
from engine.nav.markup import Link
from engine.nav.markup_reader import AREA, LINK, read_markup
from engine.nav.shapes import Shape
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Schema
from engine.ogt.spelling import block, spell_point
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.view.geometry import NO_TURN, Box, Pose, Y, as_point
from engine.view.handles import Turn

NEW_BOX_SIZE = 2.0, 1.0, 2.0


class InputKind(NamedTuple):
    icon: str
    schema: Schema | None
    turn: Turn = Turn.NONE
    is_box: bool = True


KINDS = {
    "scene": InputKind("sitemap-outline", None, is_box=False),
    "model": InputKind("castle", navmesh_file.MODEL, Turn.FREE, is_box=False),
    "terrain": InputKind("terrain", navmesh_file.TERRAIN, is_box=False),
    "bounds": InputKind("select", navmesh_file.BOUNDS),
    "box": InputKind("cube-outline", navmesh_file.BOX, Turn.FREE),
    "area": InputKind("texture-box", AREA, is_box=False),
    "link": InputKind("ladder", LINK, is_box=False),
}
MARKUP_KEYS = ("area", "link")


class InputId(NamedTuple):
    """Finds a line again after an edit, and is the inspector's subject."""

    key: str
    number: int

    def find(self, document: Document) -> Entry | None:
        siblings = document.root.all(self.key)
        return siblings[self.number] if self.number < len(siblings) else None


@dataclass(frozen=True, eq=False)
class BakeInput:
    id: InputId
    file: OpenFile
    entry: Entry

    @property
    def kind(self) -> InputKind:
        return KINDS[self.id.key]

    @property
    def title(self) -> str:
        """Its name, else the comment beside it, else its kind."""
        if self.link:
            return link_name(self.link)
        if self.id.key in MARKUP_KEYS:
            comment, number = self.entry.comment_beside, self.values["id"]
            return f"{comment} ({number})" if comment else f"{self.id.key.capitalize()} {number}"
        number = f" {self.id.number + 1}" if self.id.key == "box" else ""
        return self.entry.name or self.entry.comment_beside or f"{self.id.key.capitalize()}{number}"

    @property
    def can_be_copied(self) -> bool:
        return self.id.key not in ("scene", "bounds", "link")

    @cached_property
    def values(self) -> dict[str, Any]:
        return self.kind.schema.values(self.entry) if self.kind.schema else {}

    @cached_property
    def shape(self) -> Shape | None:
        """An area's."""
        return area_shape(self.entry) if self.id.key == "area" else None

    @cached_property
    def link(self) -> Link | None:
        if self.id.key != "link":
            return None
        return next(iter(read_markup(replace(self.entry, children=[self.entry]), Report()).links), None)

    @cached_property
    def pose(self) -> Pose | None:
        """Of geometry and bounds."""
        if not (values := self.values) or self.id.key in MARKUP_KEYS:
            return None
        if "min" in values:
            return Box(values["min"], values["max"]).pose
        place = values.get("center") or values["position"]
        return Pose(place, values.get("quaternion", NO_TURN), values.get("size", (1.0, 1.0, 1.0)))


class BakeInputs:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.all: dict[InputId, BakeInput] = {}
        self._session, self._ground = session, session.model(GroundModel)
        self._document: Document | None = None
        self._ground.chosen.changed.connect(self._read)
        self._ground.moved.connect(self.deselect)
        session.project.file_changed.connect(self._read)
        self._read()

    @property
    def selected(self) -> BakeInput | None:
        subject = self._session.selection.subject
        return self.all.get(subject) if isinstance(subject, InputId) else None

    def select(self, chosen: InputId) -> None:
        self._session.selection.inspect(chosen)
        if found := self.selected:
            place = found.entry.place
            self._session.selection.pick_line(found.file.path, place.line, self, place.column)

    def deselect(self) -> None:
        if isinstance(self._session.selection.subject, InputId):
            self._session.selection.inspect(None)

    def set_pose(self, chosen: InputId, pose: Pose, gesture: Hashable = None) -> None:
        """Write the fields that differ, and no others."""
        found = self.all.get(chosen)
        if found is None or (schema := found.kind.schema) is None:
            return
        document, present = found.file.document, schema.values(found.entry)
        for name, value in _fields(pose).items():
            if name in present and value != present[name] and (entry := chosen.find(document)):
                document = edits.apply(document, edits.put(entry, name, spell_point(*value, decimals=6)))
        found.file.replace(f"Change {chosen.key}", document, gesture)

    def add_box(self, floor: Vec3) -> None:
        center = point_line("center", floor + Y * NEW_BOX_SIZE[1] / 2)
        self.add("box", block("box", center, point_line("size", NEW_BOX_SIZE)))

    def add_bounds(self) -> None:
        """Around the whole level, to be pulled in from there."""
        if InputId("bounds", 0) in self.all:
            self.select(InputId("bounds", 0))
        elif level := self._ground.loaded.level.bounds:
            low, high = point_line("min", np.floor(level.low)), point_line("max", np.ceil(level.high))
            self.add("bounds", block("bounds", low, high))

    def duplicate(self) -> None:
        """Copy the selected one to stand beside it."""
        found = self.selected
        pose = found and (pose_of(found.shape) if found.shape else found.pose)
        if not (found and pose and found.can_be_copied):
            return
        beside = pose.position + pose.axes[0] * (pose.size[0] + 0.5)
        pose = pose._replace(position=as_point(beside.round(3)))
        with self._session.project.step(f"Duplicate {found.id.key}"):
            copy = self.add(found.id.key, edits.source(found.entry))
            if copy and found.shape and (entry := copy.find(found.file.document)):
                found.file.edit("", set_area_shape(entry, posed(found.shape, pose)))
            elif copy:
                self.set_pose(copy, pose)

    def delete(self) -> None:
        if found := self.selected:
            self.deselect()
            found.file.edit(f"Delete {found.id.key}", edits.remove(found.entry))

    def add(self, key: str, text: str) -> InputId | None:
        if (file := self._ground.chosen.file) is None:
            return None
        added = InputId(key, len(file.document.root.all(key)))
        file.edit(f"Add {key}", edits.insert(file.document.root, text))
        self.select(added)
        return added

    def _read(self) -> None:
        file = self._ground.chosen.file
        if (document := file.document if file else None) is self._document:
            return
        self._document = document
        self.all = {
            InputId(key, number): BakeInput(InputId(key, number), file, entry)
            for key in KINDS
            if file
            for number, entry in enumerate(file.document.root.all(key))
        }
        self.changed.emit()


def _fields(pose: Pose) -> dict[str, Any]:
    """A pose under every name that some kind of line has for it."""
    low, high = (as_point(np.round(corner, 4)) for corner in pose.box)
    places = dict.fromkeys(("center", "position"), pose.position)
    return {**places, "size": pose.size, "quaternion": pose.quaternion, "min": low, "max": high}
