"""A waveform with a playhead, and the editor's view of one with zoom, loop points and a spectrogram."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPolygonF, QWheelEvent

from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.waveforms import Waveform
from engine.view.colours import Role
from widgets import theme
from widgets.mix.backdrop import Backdrop
from widgets.mix.painting import caption, draw_playhead, fill_rounded
from widgets.mix.scales import FREQUENCY
from widgets.mix.wave_painting import RULER_HEIGHT, draw_ruler, draw_wave, spectrogram_image
from widgets.parts import describe

_GRAB_PIXELS = 7
_ZOOM_PER_NOTCH = 1.35
_NOTCH = 120


class WavePreview(Backdrop):
    """A whole sound. `clicked` takes the seconds under the pointer."""

    def __init__(self, name: str, clicked: Callable[[float], object]) -> None:
        super().__init__()
        self.waveform: Waveform | None = None
        self._clicked, self._starts_at = clicked, 0.0
        describe(self, name, "Click to play it.")

    def show_waveform(self, waveform: Waveform | None, starts_at: float = 0.0) -> None:
        if waveform is not self.waveform:
            self.waveform, self._starts_at = waveform, starts_at
            self.redraw()

    def show_playhead(self, seconds: float | None) -> None:
        clip = self.waveform and self.waveform.clip
        self.move_playhead(seconds / clip.seconds * self.width() if clip and seconds is not None else None)

    def draw_backdrop(self, painter: QPainter) -> None:
        if self.waveform:
            clip = self.waveform.clip
            draw_ruler(
                painter,
                QRectF(0, 0, self.width(), RULER_HEIGHT),
                self._starts_at,
                self._starts_at + clip.seconds,
            )
            box = QRectF(0, RULER_HEIGHT, self.width(), self.height() - RULER_HEIGHT - 2)
            draw_wave(painter, box, self.waveform, range(clip.frames), "accent")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.waveform:
            self._clicked(event.position().x() / self.width() * self.waveform.clip.seconds)


class WaveView(Backdrop):
    def __init__(self, editor: ClipEditor) -> None:
        super().__init__()
        self._editor = editor
        self.has_spectrogram = True
        self._held: str | None = None
        self._pan_from: float | None = None
        self.setMouseTracking(True)
        how = "Wheel to zoom, middle-drag to scroll, click to place the cursor."
        describe(
            self, "Waveform", f"{how} Drag a flag to move a loop point, with Alt to pass zero crossings by."
        )

    def x_of(self, frame: float) -> float:
        view = self._editor.view
        return (frame - view.start) / max(len(view), 1) * self.width()

    def frame_at(self, x: float) -> float:
        return self._editor.view.start + x / self.width() * len(self._editor.view)

    def draw_backdrop(self, painter: QPainter) -> None:
        waveform, view = self._editor.waveform, self._editor.view
        if waveform is None:
            return
        rate, room = waveform.clip.rate, self.height() - RULER_HEIGHT
        draw_ruler(painter, QRectF(0, 0, self.width(), RULER_HEIGHT), view.start / rate, view.stop / rate)
        waves = QRectF(0, RULER_HEIGHT, self.width(), round(room * (0.56 if self.has_spectrogram else 1)))
        draw_wave(painter, waves, waveform, view, "accent")
        if self.has_spectrogram:
            self._draw_spectrogram(painter, QRectF(waves.bottomLeft(), QPointF(self.width(), self.height())))

    def _draw_spectrogram(self, painter: QPainter, box: QRectF) -> None:
        self._editor.want_spectrogram()
        if known := self._editor.spectrogram:  # an earlier view's stays in place until the new one comes
            left, right = self.x_of(known.view.start), self.x_of(known.view.stop)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if right - left < 50 * self.width():
                painter.drawImage(
                    QRectF(left, box.top(), right - left, box.height()), spectrogram_image(known.levels)
                )
        painter.fillRect(QRectF(0, box.top(), self.width(), 1), theme.colour("line"))
        for hertz, text in ((100, "100 Hz"), (1000, "1 kHz"), (10_000, "10 kHz")):
            y = box.bottom() - FREQUENCY.share(hertz) * box.height()
            fill_rounded(painter, QRectF(box.right() - 44, y - 7, 40, 14), theme.colour("sunken", 0.7))
            caption(painter, box.right() - 24, y, text)

    def draw_marks(self, painter: QPainter) -> None:
        editor, height = self._editor, self.height()
        if editor.waveform is None:
            return
        start, stop = (
            min(max(self.x_of(at), -20), self.width() + 20) for at in (editor.loop.start, editor.loop.stop)
        )
        role: Role = "faint" if not editor.looping else "warning" if editor.seam_click else "green"
        if editor.looping:
            painter.fillRect(QRectF(start, 0, stop - start, RULER_HEIGHT), theme.colour(role, 0.16))
            for left, right in ((0, start), (stop, self.width())):
                painter.fillRect(
                    QRectF(left, RULER_HEIGHT, max(right - left, 0), height), theme.colour("sunken", 0.55)
                )
        if editor.cursor in editor.view[1:]:
            draw_playhead(painter, self.x_of(editor.cursor), 0, height, "running")
        for x, towards in ((start, 1), (stop, -1)):
            draw_playhead(painter, x + towards / 2, 0, height, role)
            painter.setBrush(theme.colour(role))
            foot = RULER_HEIGHT + 13
            flag = [QPointF(x, RULER_HEIGHT), QPointF(x + 11 * towards, RULER_HEIGHT), QPointF(x, foot)]
            painter.drawPolygon(QPolygonF(flag))

    def _loop_point_near(self, x: float) -> str | None:
        loop = self._editor.loop
        gaps = {"start": abs(self.x_of(loop.start) + 3 - x), "stop": abs(self.x_of(loop.stop) - 3 - x)}
        return min(
            (point for point in gaps if gaps[point] <= _GRAB_PIXELS), key=gaps.__getitem__, default=None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if event.button() is Qt.MouseButton.LeftButton:
            self._held = self._loop_point_near(x)
            if self._held is None:
                self._editor.set_cursor(round(self.frame_at(x)))
        else:
            self._pan_from = self.frame_at(x)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, view = event.position().x(), self._editor.view
        if self._held:
            exact = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
            self._editor.move_loop_point(self._held, round(self.frame_at(x)), exact=exact)
        elif self._pan_from is not None:
            self._editor.look_at(round(view.start + self._pan_from - self.frame_at(x)), len(view))
        else:
            self.setCursor(
                Qt.CursorShape.SizeHorCursor if self._loop_point_near(x) else Qt.CursorShape.IBeamCursor
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = self._pan_from = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, view = event.angleDelta(), self._editor.view
        sideways = turn.x() or (turn.y() if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 0)
        if sideways:
            self._editor.look_at(view.start - round(sideways / _NOTCH * len(view) / 8), len(view))
        else:
            self._editor.zoom(_ZOOM_PER_NOTCH ** (turn.y() / _NOTCH), self.frame_at(event.position().x()))
