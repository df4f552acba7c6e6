"""A section's stems as lanes on a bar grid."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from engine.audio.clips.clip import Clip
from engine.audio.mix.description import Stem
from engine.editor.mix.waveforms import Waveform, Waveforms, clip_loop
from engine.view.colours import Role
from widgets import theme
from widgets.mix.backdrop import Backdrop
from widgets.mix.painting import LEFT, caption

_LANE_HEIGHT = 36
_PIXELS_PER_LINE, _PIXELS_PER_NUMBER = 10, 28
_OFF_GRID_BEATS = 0.02
RULER_HEIGHT = 20


def lane_role(lane: int) -> Role:
    return theme.hue(lane + 4)


def loop_of(stem: Stem, clip: Clip) -> tuple[float, float]:
    """Where a stem's loop starts and ends, in seconds."""
    loop = clip_loop(clip, stem.settings)
    return loop.start / clip.rate, loop.stop / clip.rate


class Lanes(Backdrop):
    """One turn of the longest stem. A lane is as bright as its layer is loud."""

    def __init__(self, waveforms: Waveforms) -> None:
        super().__init__()
        self._waveforms = waveforms
        self.stems: tuple[Stem, ...] = ()
        self.levels: list[float] = []
        self._target: int | None = None
        self._beat, self._beats_in_bar = 0.5, 4
        self.setAccessibleName("Stems")

    def show_stems(self, stems: tuple[Stem, ...], bpm: float, beats_in_bar: int) -> None:
        self.stems, self._beat, self._beats_in_bar = stems, 60 / bpm, beats_in_bar
        self.setMinimumHeight(RULER_HEIGHT + _LANE_HEIGHT * len(stems))
        self.redraw()

    def show_progress(self, seconds: float | None, levels: list[float]) -> None:
        start, end = self._turn
        looped = seconds if seconds is None or seconds < end else start + (seconds - start) % (end - start)
        self.move_playhead(None if looped is None else looped / end * self.width())
        if levels != self.levels:
            self.levels = levels
            self.update()

    @property
    def _turn(self) -> tuple[float, float]:
        loops = [loop_of(stem, wave.clip) for stem in self.stems if (wave := self._waveforms.get(stem.path))]
        return max(loops, key=lambda loop: loop[1], default=(0, self._beat * self._beats_in_bar))

    def lane_at(self, y: float) -> int | None:
        return next(
            (at for at in range(len(self.stems)) if self._lane(at).top() <= y <= self._lane(at).bottom() + 2),
            None,
        )

    def mark_target(self, lane: int | None) -> None:
        """The lane whose sound a drop would replace."""
        if lane != self._target:
            self._target = lane
            self.update()

    def _lane(self, index: int) -> QRectF:
        height = (self.height() - RULER_HEIGHT) / len(self.stems)
        return QRectF(0, RULER_HEIGHT + index * height, self.width(), height).adjusted(0, 1, 0, -1)

    def draw_backdrop(self, painter: QPainter) -> None:
        pixels_a_second = self.width() / self._turn[1]
        for index, stem in enumerate(self.stems):
            lane, waveform = self._lane(index), self._waveforms.get(stem.path)
            if waveform:
                self._draw_stem(painter, lane, stem, waveform, lane_role(index), pixels_a_second)
            else:
                fault = self._waveforms.fault(stem.path) if stem.path else "Its file is missing."
                caption(painter, 8, lane.center().y(), fault, "warning", LEFT)
        self._draw_grid(painter, pixels_a_second * self._beat)

    def _draw_stem(
        self,
        painter: QPainter,
        lane: QRectF,
        stem: Stem,
        waveform: Waveform,
        role: Role,
        pixels_a_second: float,
    ) -> None:
        (start, end), rate = loop_of(stem, waveform.clip), waveform.clip.rate
        painter.fillRect(lane, theme.colour(role, 0.13))
        left, gain = 0.0, 0.9 / max(waveform.pyramid.peak, 0.01)
        begin = 0.0
        while left < self.width() - 1:
            box = QRectF(left, lane.top() + 1, max((end - begin) * pixels_a_second, 1), lane.height() - 2)
            _draw_wave(painter, box, waveform, range(int(begin * rate), round(end * rate)), role, gain)
            left, begin = box.right(), start
        beats = (end - start) / self._beat
        if abs(beats - round(beats)) > _OFF_GRID_BEATS:
            caption(
                painter,
                8,
                lane.top() + 8,
                f"⚠ {beats:.2f} beats long, so it drifts off the grid",
                "warning",
                LEFT,
            )

    def _draw_grid(self, painter: QPainter, beat_pixels: float) -> None:
        bar_pixels = beat_pixels * self._beats_in_bar
        bars_a_number = 2 ** max(math.ceil(math.log2(_PIXELS_PER_NUMBER / bar_pixels)), 0)
        step = 1 if beat_pixels >= _PIXELS_PER_LINE else bars_a_number * self._beats_in_bar
        for beat in range(0, math.ceil(self.width() / beat_pixels), step):
            x, (bar, within) = round(beat * beat_pixels), divmod(beat, self._beats_in_bar)
            line = theme.colour("text", 0.08 if within else 0.3)
            painter.fillRect(QRectF(x, RULER_HEIGHT - 5 if within else 3, 1, self.height()), line)
            if not within and bar % bars_a_number == 0:
                caption(painter, x + 5, RULER_HEIGHT / 2, str(bar + 1), "text", LEFT)

    def draw_marks(self, painter: QPainter) -> None:
        for index, level in zip(range(len(self.stems)), self.levels, strict=False):
            painter.fillRect(self._lane(index), theme.colour("sunken", 0.65 * (1 - level)))
        if self._target is not None and self._target < len(self.stems):
            lane = self._lane(self._target)
            painter.fillRect(lane, theme.colour("accent", 0.75))
            caption(painter, lane.center().x(), lane.center().y(), "Replace this stem's sound", "on_accent")


def _draw_wave(
    painter: QPainter, box: QRectF, waveform: Waveform, view: range, role: Role, gain: float
) -> None:
    """All channels in one. It is filled in NumPy: Qt takes many times longer over so jagged a polygon."""
    columns, rows = (
        max(round(side * painter.device().devicePixelRatioF()), 1) for side in (box.width(), box.height())
    )
    low, high = waveform.outline(view.start, view.stop, columns)
    top, bottom = (
        np.floor((1 - np.clip(side * gain, -1, 1)) * (rows - 1) / 2)
        for side in (high.max(axis=1), low.min(axis=1))
    )
    heights = np.arange(rows)[:, None]
    pixels = ((heights >= top) & (heights <= bottom)) * np.uint32(theme.colour(role).rgba())
    painter.drawImage(box, QImage(pixels.tobytes(), columns, rows, QImage.Format.Format_ARGB32).copy())
