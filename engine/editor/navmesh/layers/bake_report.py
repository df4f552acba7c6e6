"""The report's findings, and the floor gained and lost, where they are."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.arrays import Array
from engine.editor.navmesh.bake_report import ReviewModel, title_of
from engine.editor.navmesh.floor_changes import ChangesModel
from engine.editor.navmesh.layers.bake_steps import FINISHED, BakeStepsLayer
from engine.editor.viewport import cells
from engine.editor.viewport.layers.mesh import MESH_BIAS, polygons
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view import figures
from engine.view.action import Action
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Note, Points, Triangles
from engine.view.geometry import Box
from engine.view.layer import Layer, Pick, Toggle, Tool
from engine.view.pointer import Pointer

_CONTEXT_METRES = 2.0
_HIDE = "Hide what cannot be reached from a point"


class FindingsLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._review, self._view = session.model(ReviewModel), session.model(ViewModel)
        self.marked = Toggle("Warnings of the report", tip="A dot at each")
        self.toggles = (self.marked,)
        hint = "Click the floor where agents start."
        self.reach_tool = Tool(_HIDE, "map-marker-radius-outline", hint, self._hide_unreachable, once=True)
        self._review.changed.connect(self._show_review)
        self._review.chosen_changed.connect(self._show_chosen)
        self._review.refitted.connect(self._view.frame_all)
        self._show_review()

    def draw(self) -> Iterator[Drawing]:
        if self._review.start and self._review.reached:
            bake, reached = self._review.reached
            others = np.setdiff1d(np.arange(len(bake.mesh.polygons)), reached)
            yield from polygons(bake.mesh, "sunken", 0.85, only=others) if len(others) else ()
            yield Points([self._review.start], "text", 10, depth=Depth.GHOSTED, bias=1)
            yield Note("Cannot be reached from the dot", "sunken")
        if self.marked.on:
            yield Points(
                [finding.point for finding in self._review.warnings],
                "warning",
                9,
                depth=Depth.GHOSTED,
                bias=1,
            )
        if chosen := self._review.chosen:
            role: Role = "warning" if chosen.is_warning else "text"
            outline = Box.around(chosen.bounds, 0.1).pose
            yield Lines(figures.box_edges(outline), role, 2, depth=Depth.ON_TOP, cut=False)
            yield Points([chosen.point], role, 12, depth=Depth.ON_TOP, cut=False)
            yield Label(chosen.point, title_of(chosen), role)

    def focus(self) -> Box | None:
        chosen = self._review.chosen
        return Box.around(chosen.bounds) if chosen else None

    def pick(self, pointer: Pointer) -> Pick | None:
        warnings = self._review.warnings if self.marked.on else []
        if near := pointer.nearest([finding.point for finding in warnings], pixels=7):
            finding = warnings[near[0]]
            return Pick(0, partial(self._review.choose, finding), finding.message)
        return None

    def deselect(self) -> None:
        self._review.choose(None)

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        if self._review.figures:
            yield Action("Hide what cannot be reached from here", partial(self._hide_unreachable, pointer))

    def _show_review(self) -> None:
        self.tools = (self.reach_tool,) if self._review.figures else ()
        self.redraw()

    def _hide_unreachable(self, pointer: Pointer) -> None:
        self._review.hide_unreachable(pointer.point)

    def _show_chosen(self) -> None:
        if chosen := self._review.chosen:
            self._view.camera.fly_to(Box.around(chosen.bounds, _CONTEXT_METRES))
            self._view.reveal(chosen.point)
        self.redraw()


class ChangesLayer(Layer):
    scenery = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model, self._step = session.model(ChangesModel), session.model(BakeStepsLayer).step
        self.shown = Toggle("Floor gained and lost", tip="After a change of settings")
        self.toggles = (self.shown,)
        self._model.changed.connect(self.redraw)
        self._step.changed.connect(self.redraw)

    def draw(self) -> Iterator[Drawing]:
        changes = self._model.changes
        if not (changes and self.shown.on and self._step.chosen == FINISHED):
            return
        sides: tuple[tuple[Array, float, str, Role], ...] = (
            (changes.gained, changes.gained_area, "gained", "success"),
            (changes.lost, changes.lost_area, "lost", "failure"),
        )
        for boxes, area, verb, role in sides:
            if len(boxes):
                yield Triangles(cells.tops(boxes), role, opacity=0.85, bias=MESH_BIAS)
                yield Note(f"{area:,.1f} m² {verb} by the last change", role)

    def deselect(self) -> None:
        self._model.dismiss()
