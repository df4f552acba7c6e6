"""Placing, picking and dragging the boxes and bounds of a navmesh file."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.editor.navmesh.bake_inputs import BakeInput, BakeInputs
from engine.editor.simulate.placing import Placing
from engine.editor.stage import templates
from engine.editor.viewport.ground import GroundModel
from engine.project.session import Session
from engine.sim.stage.description import FloorGround
from engine.view import figures
from engine.view.action import Action
from engine.view.drawing import Depth, Drawing, Lines
from engine.view.geometry import Box
from engine.view.handles import Gizmo
from engine.view.layer import Layer, Pick, Tool
from engine.view.pointer import SKIN_METRES, Pointer

_EDGE_PIXELS = 5


class BakeInputLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self._inputs = session.model(GroundModel), session.model(BakeInputs)
        self._placing = session.model(Placing)
        self.box_tool = Tool(
            "Add a box", "cube-outline", "Click where the box should stand.", self._add_box, once=True
        )
        self.obstacle_tool = Tool(
            "Add an obstacle",
            "boom-gate-outline",
            "Click where the obstacle should stand. It closes the floor while the game runs.",
            lambda pointer: self._placing.add(templates.NEW_OBSTACLE, pointer.point),
            once=True,
        )
        for signal in (self._inputs.changed, session.selection.subject_changed, self._ground.loaded_changed):
            signal.connect(self.redraw)

    @property
    def tools(self) -> Sequence[Tool]:  # type: ignore[override]
        chosen, loaded = self._ground.chosen, self._ground.loaded
        offered = {
            self.box_tool: chosen.file or isinstance(chosen.line, FloorGround),
            self.obstacle_tool: loaded.navmesh or loaded.grid,
        }
        return [tool for tool, is_offered in offered.items() if is_offered]

    def set_shown(self, shown: bool) -> None:
        self._ground.chosen.set_at_workbench(shown)

    def draw(self) -> Iterator[Drawing]:
        selected = self._inputs.selected
        for each in self._inputs.all.values():
            if each.id.key == "bounds" and each.pose and each is not selected:
                yield Lines(
                    figures.box_edges(each.pose), "dim", 1.2, dashed=True, depth=Depth.GHOSTED, cut=False
                )
        if selected and selected.pose and selected.kind.is_box:
            yield Lines(figures.box_edges(selected.pose), "text", 2, depth=Depth.ON_TOP, cut=False)

    def handles(self) -> Iterator[Gizmo]:
        if (found := self._inputs.selected) and found.pose:
            change = partial(self._inputs.set_pose, found.id)
            yield Gizmo(found.id, found.pose, change, found.kind.turn, found.kind.is_box)

    def focus(self) -> Box | None:
        found = self._inputs.selected
        return found.pose.box if found and found.pose and found.kind.is_box else None

    def pick(self, pointer: Pointer) -> Pick | None:
        hits = [(distance, each) for each in self._inputs.all.values() if (distance := _hit(each, pointer))]
        if not hits:
            return None
        distance, found = min(hits, key=lambda hit: hit[0])
        tip = f"{found.title}, line {found.entry.place.line}"
        return Pick(distance, partial(self._inputs.select, found.id), tip)

    def deselect(self) -> None:
        self._inputs.deselect()

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        if self._ground.chosen.file:
            yield Action("Add a box here", partial(self._add_box, pointer))
        if found := self._inputs.selected:
            yield Action(f"Duplicate {found.title}", self._inputs.duplicate)
            yield Action(f"Delete {found.title}", self._inputs.delete)

    def key(self, name: str, down: bool) -> bool:
        inputs = self._inputs
        run = {
            "Delete": inputs.delete,
            "Backspace": inputs.delete,
            "Ctrl+D": inputs.duplicate,
            "Esc": inputs.deselect,
        }
        if down and name in run and inputs.selected:
            run[name]()
            return True
        return False

    def _add_box(self, pointer: Pointer) -> None:
        """On a stage's plain floor, it is one of the stage's walls."""
        if self._ground.chosen.file:
            self._inputs.add_box(pointer.point)
        else:
            self._placing.add(templates.NEW_WALL, pointer.point)


def _hit(found: BakeInput, pointer: Pointer) -> float | None:
    """Bounds are picked by their edges."""
    if found.pose is None or not found.kind.is_box:
        return None
    if found.id.key == "bounds":
        return SKIN_METRES if pointer.pixels_from(figures.box_edges(found.pose)) <= _EDGE_PIXELS else None
    return pointer.to_box(found.pose)
