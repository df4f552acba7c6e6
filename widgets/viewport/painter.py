"""Draws batches into whichever framebuffer is bound."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from engine.view.camera import Lens
from engine.view.drawing import Depth, Geometry, Lines, Points, Shapes, Triangles
from widgets.viewport.gpu import Program, switch
from widgets.viewport.uploads import Uploads
from widgets.viewport.vertices import rgba

GHOST_OPACITY = 0.28
XRAY_OPACITY = 0.13
EDGE_OPACITY = 0.62
_NO_CUT = 1e12
_PROGRAMS = {Triangles: "triangles", Lines: "lines", Points: "points", Shapes: "shapes"}


class Outlook(NamedTuple):
    """All that a picture depends on, but for what is in it."""

    lens: Lens
    pixel_ratio: float
    cut: float | None
    xray: bool

    @property
    def size(self) -> tuple[int, int]:
        """In device pixels, rounded as Qt rounds them."""
        return int(self.lens.width * self.pixel_ratio + 0.5), int(self.lens.height * self.pixel_ratio + 0.5)


class Painter:
    def __init__(self) -> None:
        self.uploads = Uploads()
        self.items_drawn = 0
        self._programs = {kind: Program(name) for kind, name in _PROGRAMS.items()}
        self._sky = Program("sky")
        self._no_vertices = GL.glGenVertexArrays(1)

    def sky(self, outlook: Outlook) -> None:
        """Start a picture."""
        GL.glViewport(0, 0, *outlook.size)
        GL.glDepthMask(True)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)
        for capability in (GL.GL_DEPTH_TEST, GL.GL_BLEND, GL.GL_CLIP_DISTANCE0, GL.GL_CULL_FACE):
            GL.glDisable(capability)
        self._sky.use(top=rgba("sky"), bottom=rgba("horizon"))
        GL.glBindVertexArray(self._no_vertices)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)

    def paint(self, batches: Sequence[Geometry], outlook: Outlook) -> None:
        """Solids first, then what is blended over them in the order given, then what goes on top."""
        GL.glViewport(0, 0, *outlook.size)
        GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        for batch in sorted(batches, key=lambda b: (b.depth is Depth.ON_TOP, not _is_solid(b, outlook))):
            switch(GL.GL_DEPTH_TEST, batch.depth is not Depth.ON_TOP)
            switch(GL.GL_CULL_FACE, isinstance(batch, Shapes))
            switch(GL.GL_CLIP_DISTANCE0, batch.cut and outlook.cut is not None)
            if batch.depth is Depth.GHOSTED:
                self._draw(batch, outlook, GL.GL_GREATER, GHOST_OPACITY)
            self._draw(batch, outlook, GL.GL_LEQUAL, XRAY_OPACITY if _is_xrayed(batch, outlook) else 1.0)

    def _draw(self, batch: Geometry, outlook: Outlook, depth_test: int, opacity: float) -> None:
        is_solid = opacity == 1 and _is_solid(batch, outlook)
        cut = outlook.cut if batch.cut else None
        GL.glDepthFunc(depth_test)
        GL.glDepthMask(is_solid)
        switch(GL.GL_BLEND, not is_solid)
        self._programs[type(batch)].use(
            view=outlook.lens.view,
            projection=outlook.lens.projection,
            screen=outlook.size,
            pixelRatio=outlook.pixel_ratio,
            cut=_NO_CUT if cut is None else cut,
            bias=0.0 if _is_surface(batch) else batch.bias,
            opacity=opacity,
            **_style(batch, outlook, opacity),
        )
        upload = self.uploads.of(batch)
        self.items_drawn += upload.draw(outlook.lens, cut)
        if is_solid and cut is not None and isinstance(batch, Triangles):
            # The underside of a cut wall lies in the floor. It must win, so that the wall looks solid.
            GL.glEnable(GL.GL_CULL_FACE)
            GL.glCullFace(GL.GL_FRONT)
            self._programs[Triangles].use(bias=batch.bias / 10)
            upload.draw(outlook.lens, cut)
            GL.glCullFace(GL.GL_BACK)


def _is_surface(batch: Geometry) -> bool:
    return isinstance(batch, Shapes) or (isinstance(batch, Triangles) and batch.lit)


def _is_xrayed(batch: Geometry, outlook: Outlook) -> bool:
    return outlook.xray and isinstance(batch, Triangles) and batch.is_level


def _is_solid(batch: Geometry, outlook: Outlook) -> bool:
    """Whether it hides what is behind it."""
    return _is_surface(batch) and bool(np.all(np.equal(batch.opacity, 1))) and not _is_xrayed(batch, outlook)


def _style(batch: Geometry, outlook: Outlook, opacity: float) -> dict[str, Any]:
    if isinstance(batch, Triangles):
        edges = (
            rgba("dim", 0.4)
            if _is_xrayed(batch, outlook)
            else rgba(batch.edge_colour, EDGE_OPACITY * opacity)
        )
        return {"lit": batch.lit, "ruled": batch.is_level, "edgeColour": edges}
    if isinstance(batch, Lines):
        return {"width": batch.width, "dashed": batch.dashed}
    return {"size": batch.size} if isinstance(batch, Points) else {}
