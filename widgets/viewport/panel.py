"""The 3D view with its toolbars, or the reason why there is none."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from engine.view.view import View
from widgets import theme
from widgets.parts import STRETCH, EmptyState, column, follow, row
from widgets.viewport import support
from widgets.viewport.annotations import Annotations
from widgets.viewport.canvas import Canvas
from widgets.viewport.cut_slider import CutSlider
from widgets.viewport.surface import Surface
from widgets.viewport.toolbars import CameraBar, GizmoBar, ShowBar, ToolBox

NO_GL = (
    "The 3D view needs OpenGL 3.3, which this display does not offer.\n"
    "Update the graphics driver, or install Mesa. The other panels work without it."
)
_PLACING = QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide


def viewport(view: View) -> QWidget:
    return ViewportPanel(view) if support.driver() else EmptyState("monitor-off", NO_GL)


class ViewportPanel(Surface):
    _outdated = Signal()
    """Queued, it comes once after many changes, and before Qt paints. So labels keep up with the picture."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.canvas = Canvas(view, self.controls)
        show, tools, gizmo, cut = ShowBar(view), ToolBox(view), GizmoBar(view, self.controls), CutSlider(view)
        camera = CameraBar(view, cut.toggle)
        self._bars = show, camera, tools, gizmo, cut
        self.annotations = Annotations(view, self.controls, self._bars)
        for sheet in (self.canvas, self.annotations):
            sheet.setParent(self)
            sheet.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        sides = row(column(tools, gizmo, STRETCH), STRETCH, column(cut, STRETCH))
        self._top = row(show, camera)
        self._top.setAlignment(show, Qt.AlignmentFlag.AlignLeft)
        self._top.setAlignment(camera, Qt.AlignmentFlag.AlignRight)
        self.setLayout(column(self._top, sides, margin=theme.GAP))
        self.setAccessibleName("3D view")
        self._is_outdated = False
        self._outdated.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        follow(self, view.changed, self._outdate)
        self._refresh_bars()
        for part in (self.annotations, *self._bars):
            part.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _PLACING:
            self._outdate()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.canvas.resize(self.size())
        self.annotations.resize(self.size())
        self.view.camera.resize(self.width(), self.height())
        self._fit_bars()

    def _outdate(self) -> None:
        if not self._is_outdated:
            self._is_outdated = True
            self._outdated.emit()
            self.annotations.update(0, 0, 1, 1)  # so that the canvas is shown

    def _refresh(self) -> None:
        self._is_outdated = False
        if self.isVisible():
            self.canvas.redraw()
            self._refresh_bars()
            self.annotations.refresh()

    def _refresh_bars(self) -> None:
        for bar in self._bars:
            bar.refresh()
        self._fit_bars()

    def _fit_bars(self) -> None:
        """In a narrow view Show loses its word, and then the cameras take a row of their own."""
        show, camera = self._bars[:2]
        room = self.width() - camera.sizeHint().width() - 3 * theme.GAP
        is_stacked = not show.fit(room)
        self._top.setDirection(
            QBoxLayout.Direction.TopToBottom if is_stacked else QBoxLayout.Direction.LeftToRight
        )
