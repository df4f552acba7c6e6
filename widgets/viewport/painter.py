"""Draws batches into whichever framebuffer is bound."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from engine.view.camera import Lens
from engine.view.drawing import Depth, Geometry, Lines, Points, Rings, Shapes, Skinned, Triangles
from widgets.viewport.gpu import Program, switch
from widgets.viewport.uploads import Uploads
from widgets.viewport.vertices import rgba

GHOST_OPACITY = 0.28
XRAY_OPACITY = 0.22
VEIL_OPACITY = 0.09
EDGE_OPACITY = 0.62
_NO_CUT = 1e12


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
    is_solid: bool = False
    """Whether it hides what is behind it."""
    depth_test: int = GL.GL_LEQUAL


class Painter:
    def __init__(self) -> None:
        self.uploads = Uploads()
        self.items_drawn = 0
        self._program = cache(Program)
        self._sky = Program("sky")
        self._no_vertices = GL.glGenVertexArrays(1)
        self._settings: dict[int, object] = {}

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
        GL.glStencilFunc(GL.GL_EQUAL, 0, 1)
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_INCR)
        self._settings.clear()  # Qt has used the context since
        passes = [each for batch in batches for each in _passes(batch, outlook)]
        for each in sorted(passes, key=lambda each: (each.batch.depth is Depth.ON_TOP, not each.is_solid)):
            self._draw(each, outlook)
        GL.glDisable(GL.GL_STENCIL_TEST)

    def _draw(self, each: _Pass, outlook: ViewUniforms) -> None:
        batch = each.batch
        cut = outlook.cut if batch.cut else None
        if is_merged := isinstance(batch, Triangles) and batch.merged:
            GL.glClear(GL.GL_STENCIL_BUFFER_BIT)
        self._set(
            (GL.GL_CLIP_DISTANCE0, cut is not None),
            (GL.GL_DEPTH_TEST, batch.depth is not Depth.ON_TOP),
            (GL.GL_STENCIL_TEST, is_merged),
            (GL.GL_BLEND, not each.is_solid),
            (GL.GL_CULL_FACE, each.culled is not None),
            (GL.glCullFace, each.culled or GL.GL_BACK),
            (GL.glDepthFunc, each.depth_test),
            (GL.glDepthMask, each.is_solid),
        )
        program, style = _style(each)
        self._program(program).use(
            view=outlook.lens.view,
            projection=outlook.lens.projection,
            screen=outlook.size,
            pixelRatio=outlook.pixel_ratio,
            cut=_NO_CUT if cut is None else cut,
            bias=0.0 if _is_surface(batch) else batch.bias,
            opacity=each.opacity,
            **style,
        )
        self.items_drawn += self.uploads.of(batch).draw(outlook.lens, outlook.pixel_ratio, cut)

    def _set(self, *settings: tuple[Any, Any]) -> None:
        """Each is a capability or a function, with its value. Calls to GL are slow, so only changes go."""
        for setting, value in settings:
            if self._settings.get(id(setting)) != value:
                self._settings[id(setting)] = value
                setting(value) if callable(setting) else switch(setting, value)


def _passes(batch: Geometry, outlook: ViewUniforms) -> Iterator[_Pass]:
    if isinstance(batch, Shapes | Points | Rings) and not np.size(batch.positions):
        return
    is_solid = _is_surface(batch) and bool(np.all(batch.opacity == 1))
    if isinstance(batch, Triangles) and batch.is_level:
        # Faces seen from behind are only a veil, so that the rooms of a roofed level show from outside.
        yield _Pass(batch, XRAY_OPACITY if outlook.xray else 1.0, GL.GL_BACK, is_solid and not outlook.xray)
        if not outlook.xray:
            yield _Pass(batch, VEIL_OPACITY, GL.GL_FRONT, depth_test=GL.GL_LESS)
        return
    culled = GL.GL_BACK if isinstance(batch, Shapes) else None
    yield _Pass(batch, 1.0, culled, is_solid)
    if batch.depth is Depth.GHOSTED:
        yield _Pass(batch, GHOST_OPACITY, culled, depth_test=GL.GL_GREATER)


def _is_surface(batch: Geometry) -> bool:
    return isinstance(batch, Shapes | Skinned) or (isinstance(batch, Triangles) and batch.lit)


def _style(each: _Pass) -> tuple[str, dict[str, Any]]:
    """Its program, and the uniforms that only that has."""
    batch = each.batch
    if isinstance(batch, Lines):
        return "lines", {"width": batch.width, "dashed": batch.dashed}
    if isinstance(batch, Points):
        return "points", {"size": batch.size}
    if isinstance(batch, Rings):
        return "rings", {"radius": batch.radius, "width": batch.width, "isFlat": batch.flat}
    if isinstance(batch, Shapes):
        return "shapes", {}
    if isinstance(batch, Skinned):
        return "skinned", {"jointCount": batch.palettes.shape[1]}
    if not (batch.lit or batch.is_level or batch.ruling or batch.texture) and batch.edges is None:
        return "washes", {}
    is_see_through = batch.is_level and not each.is_solid
    edge_opacity = 1.0 if each.opacity == XRAY_OPACITY else EDGE_OPACITY * each.opacity**0.5
    spacing, origin = batch.ruling or (0.0, (0.0, 0.0, 0.0))
    return "triangles", {
        "lit": batch.lit,
        "textured": batch.texture is not None,
        "sectionColour": rgba("text", 0.9 * batch.is_level),
        "ruling": (*origin, spacing),
        "edgeColour": rgba("dim" if is_see_through else batch.edge_colour, edge_opacity),
    }
