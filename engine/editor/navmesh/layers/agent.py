"""The agent that the mesh is baked for, standing in the level at its true size."""

from collections.abc import Hashable, Iterator

import numpy as np

from engine.arrays import Vec3
from engine.editor.viewport.ground import GroundModel
from engine.project.session import Session
from engine.view import figures, shapes
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Lines, Shapes
from engine.view.geometry import Y, as_point
from engine.view.handles import Handle
from engine.view.layer import Layer, Toggle

ROLE: Role = "purple"


class AgentLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.place: Vec3 | None = None
        self.shown = Toggle("Agent to scale", tip="Drag it to a door or under a beam to compare")
        self.toggles = (self.shown,)
        self._ground = session.model(GroundModel)
        self._ground.loaded_changed.connect(self.redraw)
        self._ground.changed.connect(self._find_place)
        self._ground.moved.connect(self._leave)
        self._find_place()

    def draw(self) -> Iterator[Drawing]:
        navmesh = self._ground.loaded.navmesh
        if not (navmesh and self.place and self.shown.on):
            return
        settings, foot = navmesh.settings, np.array(self.place)
        yield Shapes(shapes.capsule(settings.radius, settings.height), [foot], ROLE, depth=Depth.GHOSTED)
        yield Lines(figures.rings(foot + Y * settings.climb, settings.radius * 1.02), "white", 1.5)
        margin = settings.radius_cells * settings.cell_size
        yield Lines(figures.rings(foot, margin), ROLE, 2, bias=0.2)

    def handles(self) -> Iterator[Handle]:
        if (navmesh := self._ground.loaded.navmesh) and self.place and self.shown.on:
            settings = navmesh.settings
            size = f"{settings.radius:g} m in radius and {settings.height:g} m tall"
            yield Handle("agent", self.place, self._move, ROLE, f"The agent, {size}. Drag it anywhere.")

    def _move(self, point: Vec3, gesture: Hashable) -> None:
        self.place = point
        self.redraw()

    def _leave(self) -> None:
        self.place = None

    def _find_place(self) -> None:
        """It starts on the largest island."""
        if self.place is None and (bake := self._ground.bake):
            from engine.nav.mesh.surface import islands

            self.place = next((as_point(island.point) for island in islands(bake.mesh)), None)
            self.redraw()
