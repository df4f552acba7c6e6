"""Placing, picking and dragging the boxes, bounds and obstacles of a level."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from engine.editor.navmesh.parts import Part, PartsModel
from engine.editor.viewport.ground import GroundModel
from engine.project.session import Session
from engine.view import figures
from engine.view.action import Action
from engine.view.drawing import Depth, Drawing, Lines
from engine.view.geometry import Box
from engine.view.handles import Gizmo, Turn
from engine.view.layer import Layer, Pick, Tool
from engine.view.pointer import Pointer

_EDGE_PIXELS = 5
_SKIN_METRES = 0.02


class PartsLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self._model = session.model(GroundModel), session.model(PartsModel)
        self.box_tool = Tool(
            "Add a box", "cube-outline", "Click where the box should stand.", self._add_box, once=True
        )
        self.obstacle_tool = Tool(
            "Add an obstacle",
            "boom-gate-outline",
            "Click where the obstacle should stand. It closes the floor while the game runs.",
            self._add_obstacle,
            once=True,
        )
        for signal in (self._model.changed, self._model.selection_changed, self._ground.loaded_changed):
            signal.connect(self.redraw)

    @property
    def tools(self) -> Sequence[Tool]:  # type: ignore[override]
        loaded = self._ground.loaded
        offered = {self.box_tool: self._model.takes_boxes, self.obstacle_tool: loaded.navmesh or loaded.grid}
        return [tool for tool, is_offered in offered.items() if is_offered]

    def set_shown(self, shown: bool) -> None:
        self._ground.chosen.set_at_workbench(shown)

    def draw(self) -> Iterator[Drawing]:
        selected = self._model.selected
        for part in self._model.parts.values():
            if part.id.key == "bounds" and part.pose and part is not selected:
                yield Lines(
                    figures.box_edges(part.pose), "dim", 1.2, dashed=True, depth=Depth.GHOSTED, cut=False
                )
        if selected and selected.pose and selected.kind.is_box:
            yield Lines(figures.box_edges(selected.pose), "running", 2, depth=Depth.GHOSTED, cut=False)

    def handles(self) -> Iterator[Gizmo]:
        if (part := self._model.selected) and part.pose:
            turn = Turn.NONE if self._ground.flat else part.kind.turn
            yield Gizmo(part.id, part.pose, partial(self._model.set_pose, part.id), turn, part.kind.is_box)

    def focus(self) -> Box | None:
        part = self._model.selected
        return part.pose.box if part and part.pose and part.kind.is_box else None

    def pick(self, pointer: Pointer) -> Pick | None:
        hits = [(distance, part) for part in self._model.parts.values() if (distance := _hit(part, pointer))]
        if not hits:
            return None
        distance, part = min(hits, key=lambda hit: hit[0])
        return Pick(distance, partial(self._model.select, part.id), f"{part.title}, line {part.entry.line}")

    def deselect(self) -> None:
        self._model.deselect()

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        for tool in self.tools:
            if tool.click:
                yield Action(f"{tool.label} here", partial(tool.click, pointer))
        if part := self._model.selected:
            yield Action(f"Duplicate {part.title}", self._model.duplicate)
            yield Action(f"Delete {part.title}", self._model.delete)

    def key(self, name: str, down: bool) -> bool:
        model = self._model
        run = {
            "Delete": model.delete,
            "Backspace": model.delete,
            "Ctrl+D": model.duplicate,
            "Esc": model.deselect,
        }
        if down and name in run and model.selected:
            run[name]()
            return True
        return False

    def _add_box(self, pointer: Pointer) -> None:
        self._model.add_box(pointer.point)

    def _add_obstacle(self, pointer: Pointer) -> None:
        self._model.add_obstacle(pointer.point)


def _hit(part: Part, pointer: Pointer) -> float | None:
    """Bounds are picked by their edges, and boxes wherever the level does not hide them."""
    pose = part.pose
    if pose is None or not part.kind.is_box:
        return None
    if part.id.key == "bounds":
        is_near = pointer.pixels_from(figures.box_edges(pose)) <= _EDGE_PIXELS
        return _SKIN_METRES if is_near else None
    distance = pointer.ray.to_box(pose)
    farthest = np.inf if pointer.surface is None else pointer.surface + _SKIN_METRES
    return distance if distance is not None and distance <= farthest else None
