"""Adding and changing a navmesh file's areas and links."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np

from engine.arrays import Vec3
from engine.editor.bindings import Binding, bind_block, bind_text
from engine.editor.navmesh.areas import set_area_shape
from engine.editor.navmesh.bake_inputs import BakeInput, BakeInputs, InputId
from engine.editor.navmesh.wording import count
from engine.editor.shapes import ShapeEditor
from engine.editor.stage.templates import point_line
from engine.editor.viewport.ground import GroundModel
from engine.nav.markup import AREA_IDS, Link, LinkKind
from engine.nav.markup_reader import AREA, LINK
from engine.nav.shapes import Shape
from engine.ogt import edits
from engine.ogt.problems import Refused
from engine.ogt.spelling import block, spell_point
from engine.project.session import Session
from engine.view.geometry import Y, as_point

NEW_AREA_SIZE = 4.0, 1.0, 4.0

_END_REACH = 1.0, 1.0, 1.0


class MarkupEditor:
    def __init__(self, session: Session) -> None:
        self._ground, self._inputs = session.model(GroundModel), session.model(BakeInputs)

    def add_area(self, floor: Vec3) -> None:
        area_id = min(set(range(1, AREA_IDS)) - self._ids("area"), default=AREA_IDS - 1)
        center = point_line("center", floor + Y * NEW_AREA_SIZE[1] / 2)
        self._inputs.add("area", block("area", f"id {area_id}", center, point_line("size", NEW_AREA_SIZE)))

    def add_link(self, start: Vec3, end: Vec3) -> None:
        """One that climbs more than it crosses starts as a ladder."""
        start, end = self.on_mesh(start), self.on_mesh(end)
        is_steep = abs(start[1] - end[1]) > math.dist(start[::2], end[::2])
        link = Link(self._next_link_id(), start, end, LinkKind.LADDER if is_steep else LinkKind.JUMP)
        self._inputs.add("link", _link_text(link))

    def add_links(self, links: Iterable[Link]) -> None:
        """In one step, each with the next free id."""
        texts = [_link_text(replace(link, id=at)) for at, link in enumerate(links, self._next_link_id())]
        if texts and (file := self._ground.chosen.file):
            file.edit(f"Add {count(len(texts), 'link')}", edits.insert(file.document.root, "\n".join(texts)))

    def move_end(self, chosen: InputId, key: str, point: Vec3, gesture: Hashable = None) -> None:
        if found := self._inputs.all.get(chosen):
            change = edits.put(found.entry, key, spell_point(*point))
            found.file.edit(f"Move the {key} of a link", change, gesture=gesture)

    def on_mesh(self, point: Vec3) -> Vec3:
        """An agent walks to a link's end as it is written, so one near the mesh is put on it."""
        spot = self._ground.query.nearest(point, _END_REACH) if self._ground.query else None
        return as_point(np.round(as_point(spot.point) if spot else point, 2) + 0.0)

    def shape(self, chosen: InputId) -> ShapeEditor:
        def write(shape: Shape, gesture: Hashable) -> None:
            if found := self._inputs.all.get(chosen):
                found.file.edit("Change area", set_area_shape(found.entry, shape), gesture=gesture)

        return ShapeEditor(lambda: found.shape if (found := self._inputs.all.get(chosen)) else None, write)

    def bindings(self, found: BakeInput) -> list[Binding]:
        """All of an area's or a link's fields but its shape. Its name is a comment, so only .ogt has one."""

        def rename(name: str) -> None:
            if entry := found.id.find(found.file.document):
                found.file.edit(f"Rename {found.id.key}", edits.set_comment_beside(entry, name))

        def name() -> str:
            return ((entry := found.id.find(found.file.document)) and entry.comment_beside) or ""

        def renumber(link_id: int, gesture: Hashable) -> None:
            if link_id != number.read() and link_id in self._ids("link"):
                message = f"Another link has the id {link_id}."
                raise Refused.file(found.file.path, "repeated-link", message, "Give each its own.")
            number.write(link_id, gesture)

        is_area = found.id.key == "area"
        number, *rest = bind_block(found.file, AREA if is_area else LINK, find=found.id.find)
        named = bind_text("name", "For you alone: it is a comment in the file.", name, rename)
        fields = [number] if is_area else [replace(number, write=renumber), *rest]
        return fields if found.file.document.is_declaration else [named, *fields]

    def _ids(self, key: str) -> set[int]:
        return {each.values["id"] for each in self._inputs.all.values() if each.id.key == key}

    def _next_link_id(self) -> int:
        return max(self._ids("link"), default=0) + 1


def _link_text(link: Link) -> str:
    lines = [f"id {link.id}", point_line("start", link.start), point_line("end", link.end)]
    lines += [f"kind {link.kind.name.lower()}"] * (link.kind is not LinkKind.JUMP)
    return block("link", *lines, *["bidirectional false"] * (not link.bidirectional))
