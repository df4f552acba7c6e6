"""The GL surface. It draws when the view has changed, and not otherwise."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from engine.view.controls import Controls
from engine.view.drawing import Drawing, Geometry
from engine.view.view import View
from widgets import theme
from widgets.parts import follow
from widgets.viewport.support import surface_format
from widgets.viewport.vertices import rgba

if TYPE_CHECKING:
    from widgets.viewport.renderer import Renderer

SETTLE_MILLISECONDS = 250
_COLOUR_BUFFER = 0x4000


class Canvas(QOpenGLWidget):
    def __init__(self, view: View, controls: Controls) -> None:
        super().__init__()
        self.renderer: Renderer | None = None
        self._view, self._controls = view, controls
        self._may_draw = False
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settling.timeout.connect(self.update)
        self.setFormat(surface_format())
        self._samples = max(self.format().samples(), 0)  # once there is a context, `format` says 0
        self.frameSwapped.connect(self._start_drawing, Qt.ConnectionType.SingleShotConnection)
        follow(self, theme.changed, self._recolour)

    def initializeGL(self) -> None:
        """Also called when a dock moves to another window, which ends the context and all that was in it."""
        self.renderer = None
        self.context().aboutToBeDestroyed.connect(self._let_go)

    def paintGL(self) -> None:
        if not self._may_draw:
            self._paint_blank()
            return
        from widgets.viewport.painter import ViewUniforms
        from widgets.viewport.renderer import Renderer

        view = self._view
        self.renderer = self.renderer or Renderer(self._samples)
        outlook = ViewUniforms(view.camera.lens, self.devicePixelRatioF(), view.cut, view.xray.on)
        scenery = _geometry(view.drawings(scenery=True))
        rest = _geometry([*view.drawings(scenery=False), *self._controls.drawings()])
        refine = not self._settling.isActive() and not self._controls.is_dragging
        has_changed = self.renderer.render(self.defaultFramebufferObject(), outlook, scenery, rest, refine)
        if has_changed and self.renderer.is_draft:
            self._settling.start()

    def redraw(self) -> None:
        """The picture shows when any part of the window is next painted, which the caller must see to.

        After an `update`, Qt would paint every widget over and under this one again. But it resolves a
        multisampled picture only then.
        """
        if self.renderer is None or self._samples or self.window().isMinimized():
            self.update()
        else:
            self.makeCurrent()
            self.paintGL()
            self.context().functions().glFlush()

    def _paint_blank(self) -> None:
        """PyOpenGL is slow to import, so the window's first frame goes without it."""
        functions = self.context().functions()
        functions.glClearColor(*rgba("horizon"))
        functions.glClear(_COLOUR_BUFFER)

    def _start_drawing(self) -> None:
        self._may_draw = True
        QTimer.singleShot(0, self, self.update)

    def _recolour(self) -> None:
        if self.renderer:
            self.renderer.recolour()
        self.update()

    def _let_go(self) -> None:
        self.makeCurrent()
        self.renderer = None
        self.doneCurrent()


def _geometry(drawings: Iterable[Drawing]) -> list[Geometry]:
    return [drawing for drawing in drawings if isinstance(drawing, Geometry)]
