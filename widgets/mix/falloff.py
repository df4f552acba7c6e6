"""A spatial source's gain against distance, edited by hand."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.arrays import Array
from engine.audio.analysis.levels import gain_of
from engine.audio.laws import falloff
from widgets.mix.painting import pen
from widgets.mix.plot import Grip, Move, Picture
from widgets.mix.scales import GAIN, METRES, Scale

_ACROSS = np.linspace(0, 1, 160)
_LEVEL = Scale(0, 1, GAIN, power=2)
_STEEPEST = 50.0


class FalloffPicture(Picture):
    def __init__(self) -> None:
        super().__init__(
            "Falloff", "The gain at each distance. Drag the dots; the line is the listener.", "accent"
        )
        self.listener: float | None = None
        self._metres = Scale(0, 100, METRES)
        self.setFixedHeight(140)

    def show_listener(self, metres: float | None) -> None:
        if metres != self.listener:
            self.listener = metres
            self.update()

    @property
    def _span(self) -> tuple[float, float]:
        near = self.settings["refDistance"]
        return near, max(self.settings["maxDistance"], near)

    @property
    def metres(self) -> Scale:
        """The axis stands still during a drag."""
        if not self.drag:
            self._metres = Scale(0, max(self._span[1], 1) * 1.25, METRES, power=1.5, decimals=1)
        return self._metres

    def _gain(self, distances: Array) -> Array:
        return falloff(distances, *self._span, self.settings["rolloffFactor"], self.settings["rangeFade"])

    def grips(self) -> dict[str, Grip]:
        (near, far), metres, fade = self._span, self.metres, self.settings["rangeFade"]
        middle = near + (far - near) / 4

        def rolloff_at(x: float, y: float) -> dict[str, float]:
            steepness = near * (1 / max(_LEVEL.spread(y), 1e-3) - 1) / max(middle - near, 1e-3)
            return {"rolloffFactor": round(min(steepness, _STEEPEST), 2)}

        def grip(distance: float, move: Move, text: str) -> Grip:
            return Grip(metres.share(distance), _LEVEL.share(self._gain(np.array([distance]))[0]), move, text)

        return {
            "refDistance": grip(
                near, lambda x, _: {"refDistance": min(metres.value(x), far)}, f"Full within {near:g} m"
            ),
            "rolloffFactor": grip(middle, rolloff_at, f"Rolloff {self.settings['rolloffFactor']:g}"),
            "maxDistance": grip(
                far, lambda x, _: {"maxDistance": max(metres.value(x), near)}, f"Range {far:g} m"
            ),
            "rangeFade": Grip(
                metres.share(far - fade),
                1,
                lambda x, _: {"rangeFade": round(min(max(far - metres.value(x), 0), far - near), 1)},
                f"Fades out over {fade:g} m" if fade else "Drag left to fade to silence",
            ),
        }

    def draw_backdrop(self, painter: QPainter) -> None:
        metres = self.metres
        marks = sorted({float(f"{metres.spread(share):.1g}") for share in (0.2, 0.45, 0.8)})
        levels = [(_LEVEL.share(gain_of(-level)), f"−{level}") for level in (6, 12, 24)]
        self.draw_grid(painter, [(metres.share(mark), f"{mark:g} m") for mark in marks], levels)
        self.draw_curve(painter, _ACROSS, _LEVEL.share(self._gain(metres.spread(_ACROSS))))
        fade_from = metres.share(self._span[1] - self.settings["rangeFade"])
        painter.setPen(pen("faint", dashed=True))
        painter.drawLine(self.point(fade_from, 0), self.point(fade_from, 1))

    def draw_readings(self, painter: QPainter) -> None:
        if self.listener is not None:
            painter.setPen(pen("running", 1.25))
            painter.drawLine(*(self.point(self.metres.share(self.listener), y) for y in (0, 1)))
