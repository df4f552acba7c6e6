"""The workbench's navmesh: finished, or as any step of the bake left it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.editor.navmesh.step_drawings import STEPS, StepDrawing, draw_step
from engine.editor.viewport.layers.level import LevelLayer
from engine.editor.viewport.layers.mesh import MeshLayer, polygons, walls
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view.drawing import Drawing, Note, Shades
from engine.view.layer import Choice

FINISHED = "Polygons"
_OF_THE_MESH = {FINISHED: None, "Tiles": "tile", "Islands": "island"}
"""These are drawn from the mesh itself, obstacles and all, coloured by this field of its polygons."""
_WALL_COLOUR = Shades(("navmesh", "text"), 0.6)


class BakeStepsLayer(MeshLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.step = Choice("Bake step", list(STEPS), list(STEPS).index(FINISHED))
        self._jobs, self._camera = session.jobs, session.model(ViewModel).camera
        self._level = session.model(LevelLayer)
        self._asked: object = None
        self._drawn: StepDrawing | None = None
        self._is_in_view = True
        self._camera.changed.connect(self._follow_camera)
        for signal in (self._ground.changed, self.step.changed, self.shown.changed):
            signal.connect(self._follow)
        self._follow()

    def set_shown(self, shown: bool) -> None:
        self._is_in_view = shown
        self._follow()

    def _draw_mesh(self) -> Iterator[Drawing]:
        query, name = self._ground.query, self.step.chosen
        if query is None:
            return
        if name in _OF_THE_MESH:
            yield from polygons(query.mesh, "navmesh", 0.5, colour_by=_OF_THE_MESH[name], outlined=True)
            if name == FINISHED:
                yield from self._draw_areas(query.mesh, 0.65)
            yield walls(query.mesh, _WALL_COLOUR)
        elif self._drawn:
            yield from self._drawn.drawings
        if caption := STEPS[name].caption:
            yield Note(caption)

    def _follow(self) -> None:
        bake, name = self._ground.bake, self.step.chosen
        self.choices = [self.step] if self._ground.loaded.navmesh else []
        if bake is None or name in _OF_THE_MESH or not (self._is_in_view and self.shown.on):
            self._asked = None
            self._jobs.cancel(self)
            self._take(None)
        elif self._asked != (bake, name):
            self._asked = bake, name
            is_same_step = self._drawn is not None and self._drawn.step == name
            work = partial(draw_step, bake, name, self._camera.lens.target)
            self._jobs.start(self, f"Drawing the step {name}", work, self._take, interrupt=not is_same_step)

    def _take(self, drawn: StepDrawing | None) -> None:
        if drawn is not self._drawn:
            self._drawn = drawn
            self._level.set_replaced(drawn is not None and STEPS[drawn.step].replaces_level)
            self.redraw()

    def _follow_camera(self) -> None:
        if (drawn := self._drawn) and not self._jobs.is_busy(self):
            strayed = np.abs(np.subtract(self._camera.lens.target, drawn.centre)[::2]).max()
            if strayed > drawn.reach / 2:
                self._asked = None
                self._follow()
