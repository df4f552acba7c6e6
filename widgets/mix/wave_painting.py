"""Waveforms, spectrograms and time rulers."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from engine.arrays import Array
from engine.editor.mix.waveforms import Waveform
from engine.view.colours import Role
from widgets import theme
from widgets.mix.painting import LEFT, caption, pen, polygon

RULER_HEIGHT = 20

_DOTS_FROM_PIXELS = 6
_TICK_PIXELS = 72
_QUIETEST, _LOUDEST = -96.0, -12.0
_HEAT: tuple[Role, ...] = ("sunken", "selected", "purple", "pink", "text")


def draw_wave(
    painter: QPainter,
    box: QRectF,
    waveform: Waveform,
    view: range,
    role: Role,
    *,
    gain: float = 1.0,
    merged: bool = False,
) -> None:
    """A lane for each channel, or all in one. Close up, it draws the samples themselves."""
    columns = max(round(box.width() * painter.device().devicePixelRatioF()), 1)
    if len(view) <= columns and not merged:
        _draw_samples(painter, box, waveform.clip.read(view.start, view.stop + 1), len(view), role)
        return
    low, high = waveform.outline(view.start, view.stop, columns)
    if merged:
        low, high = low.min(axis=1, keepdims=True), high.max(axis=1, keepdims=True)
    for channel in range(low.shape[1]):
        lane = _lane(box, channel, low.shape[1])
        rows = max(round(lane.height() * painter.device().devicePixelRatioF()), 1)
        painter.drawImage(
            lane, _silhouette(low[:, channel] * gain, high[:, channel] * gain, rows, theme.colour(role))
        )


def _lane(box: QRectF, channel: int, channels: int) -> QRectF:
    height = box.height() / channels
    return QRectF(box.left(), box.top() + channel * height + 1, box.width(), height - 2)


def _silhouette(low: Array, high: Array, rows: int, colour: QColor) -> QImage:
    """Filled in NumPy: Qt takes many times longer over so jagged a polygon."""
    top, bottom = (np.floor((1 - np.clip(side, -1, 1)) * (rows - 1) / 2) for side in (high, low))
    top[1:], bottom[1:] = (
        np.minimum(top[1:], bottom[:-1]),
        np.maximum(bottom[1:], top[:-1]),
    )  # no gaps on slopes
    heights = np.arange(rows)[:, None]
    return _image(((heights >= top) & (heights <= bottom)) * np.uint32(colour.rgba()))


def _image(pixels: Array) -> QImage:
    rows, columns = pixels.shape
    return QImage(pixels.astype(np.uint32).tobytes(), columns, rows, QImage.Format.Format_ARGB32).copy()


def _draw_samples(painter: QPainter, box: QRectF, samples: Array, frames: int, role: Role) -> None:
    spacing = box.width() / frames
    for channel in range(samples.shape[1]):
        lane = _lane(box, channel, samples.shape[1])
        painter.fillRect(QRectF(lane.left(), lane.center().y(), lane.width(), 1), theme.colour("line"))
        heights = lane.center().y() - np.clip(samples[:, channel], -1, 1) * lane.height() / 2
        points = polygon(box.left() + np.arange(len(samples)) * spacing, heights)
        painter.setPen(pen(role))
        painter.drawPolyline(points)
        if spacing >= _DOTS_FROM_PIXELS:
            painter.setPen(pen(role, 4.5))
            painter.drawPoints(points)


def spectrogram_image(levels: Array) -> QImage:
    """Time runs across, and the lowest band is at the bottom."""
    stops = np.array([theme.colour(role).getRgb() for role in _HEAT])
    heat = np.linspace(0, len(_HEAT) - 1, 256)
    red, green, blue = (
        np.interp(heat, range(len(_HEAT)), stops[:, lane]).astype(np.uint32) for lane in range(3)
    )
    palette = 0xFF000000 | red << 16 | green << 8 | blue
    return _image(palette[np.interp(levels.T[::-1], (_QUIETEST, _LOUDEST), (0, 255)).astype(int)])


def draw_ruler(painter: QPainter, box: QRectF, start: float, stop: float) -> None:
    """Round times between two, in seconds."""
    least = (stop - start) * _TICK_PIXELS / box.width()
    decade = 10 ** math.floor(math.log10(least))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least)
    decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
    for count in range(math.ceil(start / step), math.floor(stop / step) + 1):
        x = round(box.left() + (count * step - start) / (stop - start) * box.width())
        painter.fillRect(QRectF(x, box.top() + 4, 1, box.height() - 4), theme.colour("line"))
        caption(painter, x + 4, box.center().y(), clock_text(count * step, decimals), "dim", LEFT)


def clock_text(seconds: float, decimals: int) -> str:
    minutes, rest = divmod(round(seconds, decimals), 60)
    return (
        f"{minutes:.0f}:{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"
        if minutes
        else f"{rest:.{decimals}f} s"
    )
