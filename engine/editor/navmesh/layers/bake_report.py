"""The report's findings, and the floor gained and lost, where they are."""

from collections.abc import Iterator
from functools import partial

from engine.arrays import Array
from engine.editor.navmesh.bake_report import ChangesModel, ReviewModel, title_of
from engine.editor.navmesh.layers.bake_steps import FINISHED, BakeStepsLayer
from engine.editor.viewport import cells
from engine.editor.viewport.layers.mesh import MESH_BIAS
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view import figures
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Note, Points, Triangles
from engine.view.geometry import Box
from engine.view.layer import Layer, Pick, Toggle
from engine.view.pointer import Pointer

_CONTEXT_METRES = 2.0


class FindingsLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._review, self._view = session.model(ReviewModel), session.model(ViewModel)
        self.marked = Toggle("Warnings of the report", tip="A dot at each")
        self.toggles = (self.marked,)
        self._review.changed.connect(self.redraw)
        self._review.chosen_changed.connect(self._show_chosen)

    def draw(self) -> Iterator[Drawing]:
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
