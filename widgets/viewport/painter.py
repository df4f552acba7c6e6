"""Draws batches into whichever framebuffer is bound."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from engine.view.camera import Lens
from engine.view.drawing import Depth, Geometry, Lines, Points, Shapes, Skinned, Triangles
from widgets.viewport.gpu import Program, switch
from widgets.viewport.uploads import Uploads
from widgets.viewport.vertices import rgba

GHOST_OPACITY = 0.28
XRAY_OPACITY = 0.22
VEIL_OPACITY = 0.09
EDGE_OPACITY = 0.62
_NO_CUT = 1e12
_PROGRAMS = {Triangles: "triangles", Lines: "lines", Points: "points", Shapes: "shapes", Skinned: "skinned"}


class ViewUniforms(NamedTuple):
    """All that a picture depends on, but for what is in it."""

    lens: Lens
    pixel_ratio: float
    cut: float | None
    xray: bool

    @property
    def size(self) -> tuple[int, int]:
        """In device pixels, rounded as Qt rounds them."""
        return int(self.lens.width * self.pixel_ratio + 0.5), int(self.lens.height * self.pixel_ratio + 0.5)


class _Pass(NamedTuple):
    """One drawing of a batch."""

    batch: Geometry
    opacity: float
    culled: int | None
    depth_test: int = GL.GL_LEQUAL

    @property
    def is_solid(self) -> bool:
        """Whether it hides what is behind it."""
        return _is_surface(self.batch) and self.opacity == 1 and bool(np.all(self.batch.opacity == 1))


class Painter:
    def __init__(self) -> None:
        self.uploads = Uploads()
        self.items_drawn = 0
        self._program = cache(Program)
        self._sky = Program("sky")
        self._no_vertices = GL.glGenVertexArrays(1)

    def sky(self, outlook: ViewUniforms) -> None:
        """Start a picture."""
        GL.glViewport(0, 0, *outlook.size)
        GL.glDepthMask(True)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)
        for capability in (GL.GL_DEPTH_TEST, GL.GL_BLEND, GL.GL_CLIP_DISTANCE0, GL.GL_CULL_FACE):
            GL.glDisable(capability)
        self._sky.use(top=rgba("sky"), bottom=rgba("horizon"))
        GL.glBindVertexArray(self._no_vertices)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)

    def paint(self, batches: Sequence[Geometry], outlook: ViewUniforms) -> None:
        """Solids first, then what is blended over them in the order given, then what goes on top."""
        GL.glViewport(0, 0, *outlook.size)
        GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        passes = [each for batch in batches for each in _passes(batch, outlook)]
        for each in sorted(passes, key=lambda each: (each.batch.depth is Depth.ON_TOP, not each.is_solid)):
            self._draw(each, outlook)

    def _draw(self, each: _Pass, outlook: ViewUniforms) -> None:
        batch = each.batch
        cut = outlook.cut if batch.cut else None
        switch(GL.GL_CLIP_DISTANCE0, cut is not None)
        switch(GL.GL_DEPTH_TEST, batch.depth is not Depth.ON_TOP)
        switch(GL.GL_BLEND, not each.is_solid)
        switch(GL.GL_CULL_FACE, each.culled is not None)
        GL.glCullFace(each.culled or GL.GL_BACK)
        GL.glDepthFunc(each.depth_test)
        GL.glDepthMask(each.is_solid)
        self._program(_PROGRAMS[type(batch)]).use(
            view=outlook.lens.view,
            projection=outlook.lens.projection,
            screen=outlook.size,
            pixelRatio=outlook.pixel_ratio,
            cut=_NO_CUT if cut is None else cut,
            bias=0.0 if _is_surface(batch) else batch.bias,
            opacity=each.opacity,
            **_style(each),
        )
        self.items_drawn += self.uploads.of(batch).draw(outlook.lens, cut)


def _passes(batch: Geometry, outlook: ViewUniforms) -> Iterator[_Pass]:
    if isinstance(batch, Triangles) and batch.is_level:
        # Faces seen from behind are only a veil, so that the rooms of a roofed level show from outside.
        yield _Pass(batch, XRAY_OPACITY if outlook.xray else 1.0, GL.GL_BACK)
        if not outlook.xray:
            yield _Pass(batch, VEIL_OPACITY, GL.GL_FRONT, GL.GL_LESS)
        return
    culled = GL.GL_BACK if isinstance(batch, Shapes) else None
    yield _Pass(batch, 1.0, culled)
    if batch.depth is Depth.GHOSTED:
        yield _Pass(batch, GHOST_OPACITY, culled, GL.GL_GREATER)


def _is_surface(batch: Geometry) -> bool:
    return isinstance(batch, Shapes | Skinned) or (isinstance(batch, Triangles) and batch.lit)


def _style(each: _Pass) -> dict[str, Any]:
    batch = each.batch
    if isinstance(batch, Lines):
        return {"width": batch.width, "dashed": batch.dashed}
    if isinstance(batch, Points):
        return {"size": batch.size}
    if isinstance(batch, Shapes):
        return {}
    if isinstance(batch, Skinned):
        return {"jointCount": batch.palettes.shape[1]}
    is_see_through = batch.is_level and not each.is_solid
    edge_opacity = 1.0 if each.opacity == XRAY_OPACITY else EDGE_OPACITY * each.opacity**0.5
    spacing, origin = batch.ruling or (0.0, (0.0, 0.0, 0.0))
    return {
        "lit": batch.lit,
        "textured": batch.texture is not None,
        "sectionColour": rgba("text", 0.9 * batch.is_level),
        "ruling": (*origin, spacing),
        "edgeColour": rgba("dim" if is_see_through else batch.edge_colour, edge_opacity),
    }
