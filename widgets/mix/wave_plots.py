"""A waveform with a playhead, and the editor's view of one with zoom, loop points and a spectrogram."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainterPath, QPolygonF, QResizeEvent, QWheelEvent

from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.waveforms import Waveform
from engine.view.colours import Role
from widgets import theme
from widgets.mix.scales import FREQUENCY, clock_text
from widgets.plots.plot import Plot, show_at

_AXIS_PIXELS = 18
_DOTS_FROM_PIXELS = 6
_GRAB_PIXELS = 7
_ZOOM_PER_NOTCH = 1.35
_NOTCH = 120
_SPECTROGRAM_SHARE = 0.44
_QUIETEST, _LOUDEST = -96.0, -12.0
_HEAT: tuple[Role, ...] = ("sunken", "selected", "purple", "pink", "text")
_PITCHES = {100: "100 Hz", 1000: "1 kHz", 10_000: "10 kHz"}


def _clock_texts(times: list[float], scale: float, spacing: float) -> list[str]:
    decimals = max(-int(np.floor(np.log10(spacing) + 1e-9)), 0)
    return [clock_text(time, decimals) for time in times]


class WavePlot(Plot):
    """Seconds run across. Each channel has a band of the height above `floor`, which runs from 0 to 1."""

    def __init__(self, name: str, help_text: str) -> None:
        super().__init__(name, help_text, top=_AXIS_PIXELS)
        self.waveform: Waveform | None = None
        self.playhead: float | None = None
        self._view, self._starts_at, self._floor = range(0), 0.0, 0.0
        self.getAxis("top").tickStrings = _clock_texts
        self.getAxis("top").setTickDensity(1.25)
        self.wave = self.add_curve("accent", 1, antialias=False)
        self.wave.setSegmentedLineMode("on")  # a path this jagged takes Qt many times longer
        self._samples = pg.ScatterPlotItem(size=4.5, pen=None)
        self.addItem(self._samples)
        self.themed(lambda: self._samples.setBrush(theme.colour("accent")))
        self._playhead = self.add_rule("text")
        self._playhead.setZValue(10)
        self.setMinimumHeight(60)

    def show_frames(
        self, waveform: Waveform | None, view: range, starts_at: float = 0, floor: float = 0
    ) -> None:
        self.waveform, self._view, self._starts_at, self._floor = waveform, view, starts_at, floor
        self._draw_wave()

    def show_playhead(self, seconds: float | None) -> None:
        """Counted from the start of the sound."""
        self.playhead = seconds
        show_at(self._playhead, None if seconds is None else self._starts_at + seconds)

    def _draw_wave(self) -> None:
        """A zigzag between the extremes under each pixel, or close up the samples themselves."""
        waveform, view = self.waveform, self._view
        self._samples.hide()
        if waveform is None or not view:
            return self.wave.setData([], [])
        columns = max(round(self.width() * self.devicePixelRatioF()), 1)
        if len(view) <= columns:
            levels = waveform.clip.read(view.start, view.stop + 1)
            frames = view.start + np.arange(len(levels), dtype=float)
        else:
            levels = np.stack(waveform.outline(view.start, view.stop, columns), 1).reshape(2 * columns, -1)
            frames = view.start + (np.arange(columns).repeat(2) + 0.5) * len(view) / columns
        channels, rate = levels.shape[1], waveform.clip.rate
        bands = (channels - 0.5 - np.arange(channels) + 0.48 * np.clip(levels, -1, 1)) / channels
        xs, ys = (
            np.tile(self._starts_at + frames / rate, channels),
            (self._floor + (1 - self._floor) * bands).T.ravel(),
        )
        self.wave.setData(xs, ys, connect=np.arange(1, len(xs) + 1) % len(frames) != 0)
        if self.width() >= _DOTS_FROM_PIXELS * len(view):
            self._samples.setData(xs, ys)
            self._samples.show()
        return self.setXRange(*(self._starts_at + end / rate for end in (view.start, view.stop)), padding=0)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph calls this with none while it is being made
            self._draw_wave()


class WavePreview(WavePlot):
    """A whole sound. `clicked` takes the seconds under the pointer."""

    def __init__(self, name: str, clicked: Callable[[float], object]) -> None:
        super().__init__(name, "Click to play it.")
        self._clicked = clicked

    def show_waveform(self, waveform: Waveform | None, starts_at: float = 0.0) -> None:
        if waveform is not self.waveform:
            self.show_frames(waveform, range(waveform.clip.frames if waveform else 0), starts_at)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.waveform:
            self._clicked(self.place_at(event.position()).x() - self._starts_at)


def _flag(towards: int) -> QPainterPath:
    flag = QPainterPath()
    flag.addPolygon(QPolygonF([QPointF(0, 0), QPointF(0.42 * towards, 0), QPointF(0, 0.5)]))
    return flag


class WaveView(WavePlot):
    def __init__(self, editor: ClipEditor) -> None:
        how = "Wheel to zoom, middle-drag to scroll, click to place the cursor."
        super().__init__(
            "Waveform", f"{how} Drag a flag to move a loop point, with Alt to pass zero crossings by."
        )
        self._editor = editor
        self.has_spectrogram = True
        self._held: str | None = None
        self._pan_from: float | None = None
        self._spectrogram = pg.ImageItem(axisOrder="col-major")
        self.addItem(self._spectrogram)
        self.setRenderHint(self.renderHints().SmoothPixmapTransform)
        self.themed(self._colour_spectrogram)
        self._pitches = {hertz: self.add_text("dim", 0, 0, (1.1, 0.5), "sunken") for hertz in _PITCHES}
        self._outside = self.add_band("sunken", 0.55), self.add_band("sunken", 0.55)
        self._cursor = self.add_rule("running")
        self._ends = self.add_rule(self._loop_role), self.add_rule(self._loop_role)
        self._flags, self._flag_shapes = pg.ScatterPlotItem(size=26, pen=None), [_flag(1), _flag(-1)]
        self.addItem(self._flags)
        self.themed(lambda: self._flags.setBrush(theme.colour(self._loop_role())))

    def _colour_spectrogram(self) -> None:
        self._spectrogram.setColorMap(pg.ColorMap(None, [theme.colour(role) for role in _HEAT]))

    def _loop_role(self) -> Role:
        return "faint" if not self._editor.looping else "warning" if self._editor.seam_click else "green"

    def x_of(self, frame: float) -> float:
        view = self._editor.view
        return (frame - view.start) / max(len(view), 1) * self.width()

    def frame_at(self, x: float) -> float:
        return self._editor.view.start + x / self.width() * len(self._editor.view)

    def show_view(self) -> None:
        editor = self._editor
        self.show_frames(editor.waveform, editor.view, floor=_SPECTROGRAM_SHARE * self.has_spectrogram)
        if editor.clip is None:
            return
        if self.has_spectrogram:
            editor.want_spectrogram()
        known, rate = editor.spectrogram, editor.clip.rate  # an earlier view's stays until the new one comes
        is_usable = self.has_spectrogram and known is not None and len(known.view) < 50 * len(editor.view)
        self._spectrogram.setVisible(is_usable)
        if known and is_usable:
            area = QRectF(known.view.start / rate, 0, len(known.view) / rate, _SPECTROGRAM_SHARE)
            self._spectrogram.setImage(known.levels, levels=(_QUIETEST, _LOUDEST), rect=area)
        for hertz, text in self._pitches.items():
            text.setText(_PITCHES[hertz] if self.has_spectrogram else "")
            text.setVisible(self.has_spectrogram)
            text.setPos(editor.view.stop / rate, FREQUENCY.share(hertz) * _SPECTROGRAM_SHARE)
        self.show_marks()

    def show_marks(self) -> None:
        editor = self._editor
        if editor.clip is None:
            return
        seconds = partial(np.multiply, 1 / editor.clip.rate)
        first, last, start, stop = seconds(
            [editor.view.start, editor.view.stop, editor.loop.start, editor.loop.stop]
        )
        for band, span in zip(self._outside, ((first, start), (stop, last)), strict=True):
            band.setVisible(editor.looping)
            band.setRegion(np.clip(span, first, last))
        for rule, place in zip(self._ends, (start, stop), strict=True):
            show_at(rule, place if first <= place <= last else None)
        show_at(self._cursor, seconds(editor.cursor) if editor.cursor in editor.view[1:] else None)
        self._flags.setData([start, stop], [1, 1], symbol=self._flag_shapes)
        self.recolour()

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
            self.viewport().setCursor(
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
