"""Placing areas and links, and dragging a link's ends."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np

from engine.arrays import Vec3
from engine.editor.navmesh.bake_inputs import BakeInput, BakeInputs, InputId
from engine.editor.navmesh.markup import MarkupEditor
from engine.editor.shapes import pose_of
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.markup import LINK_ROLE, area_role, link_course, link_figure
from engine.editor.viewport.model import ViewModel
from engine.nav.shapes import Cylinder, edges_of
from engine.project.session import Session
from engine.view import figures
from engine.view.action import Action
from engine.view.drawing import Depth, Drawing, Label, Lines, Points
from engine.view.geometry import Box
from engine.view.handles import Gizmo, Handle, Turn
from engine.view.layer import Layer, Pick, Tool
from engine.view.pointer import SKIN_METRES, Pointer

_LINK_PIXELS = 7
_MOST_WITH_HANDLES = 50
"""Of more links, only the selected one can be dragged."""


class MarkupLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self._inputs = session.model(GroundModel), session.model(BakeInputs)
        self._editor, self._view = session.model(MarkupEditor), session.model(ViewModel)
        self._start: Vec3 | None = None
        """Of the link that is being placed."""
        self._tool: Tool | None = None
        self.area_tool = Tool(
            "Add an area",
            "texture-box",
            "Click the floor to mark it as an area, which a NavFilter can make costly or keep out of.",
            lambda pointer: self._editor.add_area(pointer.point),
            once=True,
        )
        self.link_tool = Tool(
            "Add a link", "ladder", "Click where the link starts, then where it ends.", self._place_end
        )
        self._view.changed.connect(self._follow_tool)
        for signal in (self._inputs.changed, session.selection.subject_changed, self._ground.loaded_changed):
            signal.connect(self.redraw)

    @property
    def tools(self) -> Sequence[Tool]:  # type: ignore[override]
        return [self.area_tool, self.link_tool] if self._ground.chosen.file else []

    def _all(self, key: str) -> list[BakeInput]:
        return [each for each in self._inputs.all.values() if each.id.key == key]

    def draw(self) -> Iterator[Drawing]:
        selected = self._inputs.selected
        for area in self._all("area"):
            if area.shape and area is not selected:
                role = area_role(area.values["id"])
                yield Lines(edges_of(area.shape), role, 1, dashed=True, opacity=0.6)
        if selected and selected.shape:
            yield Lines(edges_of(selected.shape), "text", 2, depth=Depth.ON_TOP, cut=False)
        if selected and selected.link:
            yield Lines(link_figure(selected.link), "text", 2.5, depth=Depth.ON_TOP, cut=False)
        if self._start:
            yield Points([self._start], LINK_ROLE, 11, depth=Depth.ON_TOP)
            yield Label(self._start, "Now click its end", LINK_ROLE)

    def handles(self) -> Iterator[Handle | Gizmo]:
        selected, links = self._inputs.selected, self._all("link")
        if selected and (shape := selected.shape):
            editor = self._editor.shape(selected.id)
            turn = Turn.NONE if isinstance(shape, Cylinder) else Turn.UPRIGHT
            yield Gizmo(selected.id, pose_of(shape), partial(editor.place, shape), turn, size=True)
            yield from editor.handles(selected.id)
        for each in () if self._view.tool else links:
            for key in ("start", "end") if each is selected or len(links) <= _MOST_WITH_HANDLES else ():
                move, press = partial(self._move_end, each, key), partial(self._inputs.select, each.id)
                tip = f"The {key} of {each.title}"
                yield Handle((each.id, key), each.values[key], move, LINK_ROLE, tip, press=press)

    def focus(self) -> Box | None:
        found = self._inputs.selected
        if found and found.link:
            return Box.around(link_course(found.link))
        return Box.around(found.shape.bounds) if found and found.shape else None

    def pick(self, pointer: Pointer) -> Pick | None:
        hits: list[tuple[float, InputId]] = []
        for each in self._inputs.all.values():
            if each.link and pointer.pixels_from(figures.polyline(link_course(each.link))) <= _LINK_PIXELS:
                hits.append((SKIN_METRES, each.id))
            elif each.shape and (distance := pointer.to_box(pose_of(each.shape))):
                hits.append((distance, each.id))
        if not hits:
            return None
        distance, chosen = min(hits)
        return Pick(distance, partial(self._inputs.select, chosen), self._inputs.all[chosen].title)

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        def start_link() -> None:
            self._view.use(self.link_tool)
            self._place_end(pointer)

        if self.tools:
            yield Action("Add an area here", partial(self._editor.add_area, pointer.point))
            yield Action("Start a link here", start_link)

    def _place_end(self, pointer: Pointer) -> None:
        start, self._start = self._start, self._editor.on_mesh(pointer.point)
        if start:
            self._view.use(None)
            self._editor.add_link(start, pointer.point)
        self.redraw()

    def _move_end(self, link: BakeInput, key: str, point: Vec3, gesture: Hashable) -> None:
        """Esc sends the point that the drag began with, which must be written as it was."""
        is_back = np.array_equal(point, link.values[key])
        self._editor.move_end(link.id, key, point if is_back else self._editor.on_mesh(point), gesture)

    def _follow_tool(self) -> None:
        """A link's ends would take a tool's clicks, so they are offered only while there is none."""
        if (tool := self._view.tool) is not self._tool:
            self._tool, self._start = tool, None
            self.redraw()
