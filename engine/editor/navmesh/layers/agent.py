"""The agents that the mesh is baked for, side by side at their true size, and where each can walk."""

from collections.abc import Hashable, Iterator

import numpy as np

from engine.arrays import Vec3
from engine.editor.navmesh.profiles import Profiles
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.layers.mesh import walls
from engine.project.session import Session
from engine.view import figures, shapes
from engine.view.drawing import Depth, Drawing, Lines, Note, Shapes
from engine.view.geometry import X, Y, as_point
from engine.view.handles import Handle
from engine.view.layer import Layer, Toggle

_GAP_METRES = 0.3


class AgentLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.place: Vec3 | None = None
        self.shown = Toggle("Agent to scale", tip="Drag it to a door or under a beam to compare")
        self.toggles = (self.shown,)
        self._ground, self._profiles = session.model(GroundModel), session.model(Profiles)
        self._ground.profile_changed.connect(self.redraw)
        self._ground.loaded_changed.connect(self.redraw)
        self._ground.changed.connect(self._find_place)
        self._ground.moved.connect(self._leave)
        self._find_place()

    def draw(self) -> Iterator[Drawing]:
        if not (self.place and self.shown.on):
            return
        foot, rows = np.array(self.place), self._profiles.rows
        for at, row in enumerate(sorted(rows, key=lambda row: row.name != self._ground.profile)):
            settings, body = row.settings, shapes.capsule(row.settings.radius, row.settings.height)
            foot = foot + X * settings.radius * bool(at)
            yield Shapes(body, [foot], row.role, depth=Depth.GHOSTED)
            yield Lines(figures.rings(foot + Y * settings.climb, settings.radius * 1.02), "white", 1.5)
            yield Lines(
                figures.rings(foot, settings.radius_cells * settings.cell_size), row.role, 2, bias=0.2
            )
            foot = foot + X * (settings.radius + _GAP_METRES)

    def handles(self) -> Iterator[Handle]:
        if (settings := self._ground.settings) and self.place and self.shown.on:
            size = f"{settings.radius:g} m in radius and {settings.height:g} m tall"
            yield Handle(
                "agent",
                self.place,
                self._move,
                self._profiles.shown_role,
                f"The agent, {size}. Drag it anywhere.",
            )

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


class OtherProfilesLayer(Layer):
    scenery = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self._profiles = session.model(GroundModel), session.model(Profiles)
        self.shown = Toggle("Other agents' meshes", tip="The outline of each, without obstacles")
        self.toggles = (self.shown,)
        self._ground.changed.connect(self.redraw)

    def draw(self) -> Iterator[Drawing]:
        for row in self._profiles.rows if self.shown.on else ():
            if row.bake and row.name != self._ground.profile:
                yield walls(row.bake.mesh, row.role)
                yield Note(f"Where {row.name or 'the default agent'} can walk", row.role)
