"""Makes a frame: the scenery, from a kept picture where it can, and then all that moves."""

from collections.abc import Sequence

from OpenGL import GL
from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

from engine.view.drawing import Geometry
from widgets.viewport.painter import Painter, ViewUniforms
from widgets.viewport.support import SAMPLES

_BOTH_BUFFERS = GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT


class Renderer:
    """Software GL takes long over a large level. So the scenery's picture and depth are kept while the
    camera rests, and its edges are smoothed only once it has stopped changing."""

    def __init__(self, samples: int) -> None:
        self.painter = Painter()
        self.is_draft = False
        self._samples = samples
        self._kept: tuple[ViewUniforms, Sequence[Geometry]] | None = None
        self._backdrop: QOpenGLFramebufferObject | None = None

    def recolour(self) -> None:
        self.painter.uploads.forget()
        self._kept = None

    def render(
        self,
        target: int,
        outlook: ViewUniforms,
        scenery: Sequence[Geometry],
        rest: Sequence[Geometry],
        refine: bool,
    ) -> bool:
        """Draw into the framebuffer `target`, and say whether the scenery has changed."""
        if self._backdrop is None or self._backdrop.size().toTuple() != outlook.size:
            self._backdrop, self._kept = _framebuffer(outlook, self._samples), None
        self.painter.uploads.begin_frame()
        has_changed = self._kept != (outlook, scenery)
        if has_changed:
            self._paint_scenery(self._backdrop, outlook, scenery)
            self._kept, self.is_draft = (outlook, scenery), not self._samples
        elif refine and self.is_draft:
            smooth = _framebuffer(outlook, SAMPLES)
            self._paint_scenery(smooth, outlook, scenery)
            _copy(smooth.handle(), self._backdrop.handle(), outlook)
            self.is_draft = False
        _copy(self._backdrop.handle(), target, outlook)
        self.painter.paint(rest, outlook)
        self.painter.uploads.end_frame()
        return has_changed

    def _paint_scenery(
        self, into: QOpenGLFramebufferObject, outlook: ViewUniforms, scenery: Sequence[Geometry]
    ) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, into.handle())
        self.painter.sky(outlook)
        self.painter.paint(scenery, outlook)


def _framebuffer(outlook: ViewUniforms, samples: int) -> QOpenGLFramebufferObject:
    layout = QOpenGLFramebufferObjectFormat()
    layout.setAttachment(QOpenGLFramebufferObject.Attachment.CombinedDepthStencil)
    layout.setSamples(samples)
    return QOpenGLFramebufferObject(*outlook.size, layout)


def _copy(source: int, target: int, outlook: ViewUniforms) -> None:
    """Copy a picture with its depth, and leave the target bound."""
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, source)
    GL.glBlitFramebuffer(0, 0, *outlook.size, 0, 0, *outlook.size, _BOTH_BUFFERS, GL.GL_NEAREST)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
