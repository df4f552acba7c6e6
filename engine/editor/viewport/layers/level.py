"""The ground of every workspace: the level, a grid, or open ground."""

from collections.abc import Iterable

import numpy as np

from engine.editor.viewport import cells
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.painted_level import PaintedLevel, paint_level
from engine.ogt.problems import Refused
from engine.project.session import Session
from engine.view.drawing import Drawing, Lines
from engine.view.geometry import Box, Ray
from engine.view.layer import Layer, Toggle

_OPEN_METRES = 40
_PAINTING = "level colours"


class LevelLayer(Layer):
    scenery = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._ground = session, session.model(GroundModel)
        self.shown = Toggle("Level")
        self.coloured = Toggle("Colours and textures", on=False, tip="Of the level's models")
        self.toggles = self.shown, self.coloured
        self._is_replaced = False
        self._painted: PaintedLevel | None = None
        self._ground.loaded_changed.connect(self._paint)
        self._ground.moved.connect(self._forget_colours)
        self.coloured.changed.connect(self._paint)

    def set_replaced(self, replaced: bool) -> None:
        """Another layer draws the level in its own way."""
        self._is_replaced = replaced
        self.redraw()

    def draw(self) -> Iterable[Drawing]:
        loaded, flat = self._ground.loaded, self._ground.flat
        if self._is_replaced or not self.shown.on:
            return ()
        if loaded.grid:
            return cells.grid_drawings(loaded.grid, flat)
        if self._painted:
            return self._painted.batches
        return [piece.batch for piece in loaded.level.pieces] or [_open_ground(flat)]

    def bounds(self) -> Box | None:
        loaded = self._ground.loaded
        return cells.grid_box(loaded.grid, self._ground.flat) if loaded.grid else loaded.level.bounds

    def cast(self, ray: Ray) -> float | None:
        return self._ground.loaded.level.cast(ray)

    def _paint(self) -> None:
        loaded, session = self._ground.loaded, self._session
        if not (self.coloured.on and loaded.level.pieces):
            session.jobs.cancel(_PAINTING)
            self._forget_colours()
            return
        assets, previous = session.project.assets, self._painted or PaintedLevel()
        session.jobs.start(
            _PAINTING,
            "" if self._painted else "Loading textures",
            lambda _: paint_level(loaded, assets, previous),
            self._take_painted,
            self._take_refusal,
            needs_kernels=False,
        )
        self.redraw()

    def _take_painted(self, painted: PaintedLevel | None) -> None:
        if painted or self._painted:
            self._session.problems.publish(_PAINTING, painted.warnings if painted else ())
        self._painted = painted
        self.redraw()

    def _forget_colours(self) -> None:
        self._take_painted(None)

    def _take_refusal(self, refusal: Refused) -> None:
        self._forget_colours()
        self._session.complain(refusal)


def _open_ground(flat: bool) -> Lines:
    """Metre squares that fade with distance, every fifth line a little stronger."""
    steps = np.arange(-_OPEN_METRES, _OPEN_METRES + 1)
    across, along = (lanes.ravel() for lanes in np.meshgrid(steps, steps[:-1:2]))
    one_way = np.stack([np.stack([across, along], 1), np.stack([across, along + 2], 1)], axis=1)
    segments = np.concatenate([one_way, one_way[..., ::-1]])
    strength = np.tile(np.where(across % 5 == 0, 0.5, 0.2), 2)
    fading = np.clip(1.6 - 1.6 * np.linalg.norm(segments.mean(1), axis=1) / _OPEN_METRES, 0, 1)
    return Lines(cells.lift(segments, flat), "dim", width=1, opacity=strength * fading, bias=0)
