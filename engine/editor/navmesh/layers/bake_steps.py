"""The workbench's navmesh: finished, or as any stage of the bake left it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.editor.navmesh.layers.level import LevelLayer
from engine.editor.navmesh.layers.mesh import MeshLayer, polygons, walls
from engine.editor.navmesh.step_pictures import STAGES, Picture, picture_of
from engine.editor.viewport import ViewModel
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
        self.stage = Choice("Stage of the bake", list(STAGES), list(STAGES).index(FINISHED))
        self._jobs, self._camera = session.jobs, session.model(ViewModel).camera
        self._level = session.model(LevelLayer)
        self._asked: object = None
        self._picture: Picture | None = None
        self._is_in_view = True
        self._camera.changed.connect(self._follow_camera)
        for signal in (self._navigation.changed, self.stage.changed, self.shown.changed):
            signal.connect(self._follow)
        self._follow()

    def set_shown(self, shown: bool) -> None:
        self._is_in_view = shown
        self._follow()

    def _draw_mesh(self) -> Iterator[Drawing]:
        query, name = self._navigation.query, self.stage.chosen
        if query is None:
            return
        if name in _OF_THE_MESH:
            yield from polygons(query.mesh, "navmesh", 0.5, colour_by=_OF_THE_MESH[name], outlined=True)
            yield walls(query.mesh, _WALL_COLOUR)
        elif self._picture:
            yield from self._picture.drawings
        if caption := STAGES[name].caption:
            yield Note(caption)

    def _follow(self) -> None:
        bake, name = self._navigation.bake, self.stage.chosen
        self.choices = [self.stage] if self._navigation.site.recipe else []
        if bake is None or name in _OF_THE_MESH or not (self._is_in_view and self.shown.on):
            self._asked = None
            self._jobs.cancel(self)
            self._take(None)
        elif self._asked != (bake, name):
            self._asked = bake, name
            is_same_stage = self._picture is not None and self._picture.stage == name
            work = partial(picture_of, bake, name, self._camera.lens.target)
            self._jobs.start(self, f"Drawing the stage {name}", work, self._take, interrupt=not is_same_stage)

    def _take(self, picture: Picture | None) -> None:
        if picture is not self._picture:
            self._picture = picture
            self._level.set_replaced(picture is not None and STAGES[picture.stage].replaces_level)
            self.redraw()

    def _follow_camera(self) -> None:
        if (picture := self._picture) and not self._jobs.is_busy(self):
            strayed = np.abs(np.subtract(self._camera.lens.target, picture.centre)[::2]).max()
            if strayed > picture.reach / 2:
                self._asked = None
                self._follow()
