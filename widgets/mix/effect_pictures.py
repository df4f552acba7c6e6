"""A bus's filters, compressor and duck as pictures that are edited by hand and move with the sound."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Array
from engine.audio.analysis.levels import SILENCE_DB, decibels, gain_of, level_text
from engine.audio.laws import compressor_curve, filter_response
from engine.audio.mix.description import BUS
from widgets import theme
from widgets.mix.painting import LEFT, caption, fill_rounded, fill_under, pen
from widgets.mix.plot import Grip, Move, Picture
from widgets.mix.scales import DECIBELS, FREQUENCY, HERTZ, RATIO, SHARE, TIME, Scale, Unit


def _scale(name: str, unit: Unit, **shape: float) -> Scale:
    field = BUS.by_name[name]
    return Scale(
        field.low or 0, field.high or 0, unit, decimals=1 if unit in (DECIBELS, RATIO) else 4, **shape
    )


SCALES = {
    "highpass": Scale(FREQUENCY.low, FREQUENCY.high, HERTZ, power=0, off_at=0, decimals=0),
    "lowpass": Scale(FREQUENCY.low, FREQUENCY.high, HERTZ, power=0, off_at=1, decimals=0),
    "threshold": _scale("threshold", DECIBELS, off_at=1),
    "ratio": _scale("ratio", RATIO, power=0),
    "makeup": _scale("makeup", DECIBELS),
    "duckDepth": _scale("duckDepth", DECIBELS, power=1.6),
    "duckThreshold": _scale("duckThreshold", DECIBELS),
    "reverb": SHARE,
    **{
        name: _scale(name, TIME, power=3)
        for name in ("attack", "release", "duckAttack", "duckRelease", "duckHold")
    },
}

_ACROSS = np.linspace(0, 1, 96)


class _EffectPicture(Picture):
    def grip(self, name: str, title: str, x: float, y: float, move: Move) -> Grip:
        return Grip(x, y, move, f"{title} {SCALES[name].text(self.settings[name])}")


class FilterPicture(_EffectPicture):
    _RESPONSE = Scale(-36, 9, DECIBELS)
    _SPECTRUM = Scale(-100, 0, DECIBELS)
    _FALL = 2.0

    def __init__(self) -> None:
        super().__init__(
            "Filters", "Drag the dots. Behind them is the bus's spectrum after its effects.", "teal"
        )
        self.spectrum: Array | None = None

    def show_spectrum(self, levels: Array | None) -> None:
        """Peaks fall back slowly, so that short sounds can be seen."""
        if self.spectrum is not None:
            fallen = self.spectrum - self._FALL
            levels = fallen if levels is None else np.maximum(levels, fallen)
        if levels is not None:
            self.spectrum = levels if levels.max() > self._SPECTRUM.low else None
            self.update()

    def _response(self, shares: Array) -> Array:
        highpass, lowpass = (
            0 if self.settings[f"bypass{name.title()}"] else self.settings[name]
            for name in ("highpass", "lowpass")
        )
        return self._RESPONSE.share(filter_response(FREQUENCY.spread(shares), highpass, lowpass))

    def grips(self) -> dict[str, Grip]:
        def grip(name: str, title: str) -> Grip:
            x = SCALES[name].position(self.settings[name])
            y = self._response(np.array([x]))[0]
            return self.grip(name, title, x, y, lambda x, _: {name: SCALES[name].value(x)})

        return {"highpass": grip("highpass", "High-pass"), "lowpass": grip("lowpass", "Low-pass")}

    def draw_backdrop(self, painter: QPainter) -> None:
        across = [(FREQUENCY.share(hertz), text) for hertz, text in ((100, "100"), (1e3, "1k"), (1e4, "10k"))]
        self.draw_grid(
            painter, across, [(self._RESPONSE.share(db), f"−{-db}" if db else "") for db in (0, -12, -24)]
        )
        self.draw_curve(painter, _ACROSS, self._response(_ACROSS))

    def draw_readings(self, painter: QPainter) -> None:
        if self.spectrum is not None:
            outline = self.line(np.linspace(0, 1, len(self.spectrum)), self._SPECTRUM.share(self.spectrum))
            fill_under(painter, outline, self.area.bottom(), theme.colour("accent", 0.38))


class CompressorPicture(_EffectPicture):
    _LEVEL = SCALES["threshold"]
    _REDUCTION = Scale(0, 24, DECIBELS)

    def __init__(self) -> None:
        super().__init__(
            "Compressor", "Level in, across, against level out. The bar is the gain reduction.", "orange"
        )
        self.reduction, self._output = 0.0, SILENCE_DB

    def show_levels(self, reduction: float, output: float) -> None:
        readings = round(reduction, 1), round(max(output, self._LEVEL.low))
        if readings != (self.reduction, self._output):
            self.reduction, self._output = readings
            self.update()

    def _curve(self, levels: Array) -> Array:
        return compressor_curve(levels, *(self.settings[name] for name in ("threshold", "ratio", "makeup")))

    def _ratio_at(self, x: float, y: float) -> dict[str, float]:
        threshold, ratios = self.settings["threshold"], SCALES["ratio"]
        rise = self._LEVEL.spread(y) - self.settings["makeup"] - threshold
        return {"ratio": ratios.value(ratios.share(-threshold / max(rise, 1e-3)))}

    def grips(self) -> dict[str, Grip]:
        threshold = self.settings["threshold"]
        knee, top = self._LEVEL.share(self._curve(np.array([threshold, 0.0])))
        x = self._LEVEL.share(threshold)
        grips = {
            "threshold": self.grip(
                "threshold", "Threshold", x, knee, lambda x, _: {"threshold": self._LEVEL.value(x)}
            )
        }
        return grips | ({"ratio": self.grip("ratio", "Ratio", 1, top, self._ratio_at)} if threshold else {})

    def draw_backdrop(self, painter: QPainter) -> None:
        marks = [(self._LEVEL.share(level), f"−{-level}") for level in (-48, -36, -24, -12)]
        self.draw_grid(painter, marks, marks[::2])
        painter.setPen(pen("faint", dashed=True))
        painter.drawLine(self.point(0, 0), self.point(1, 1))
        self.draw_curve(painter, _ACROSS, self._LEVEL.share(self._curve(self._LEVEL.spread(_ACROSS))))

    def draw_readings(self, painter: QPainter) -> None:
        if self._output > self._LEVEL.low and self.is_active:
            level = self._output + self.reduction - self.settings["makeup"]
            dot = self.point(self._LEVEL.share(level), self._LEVEL.share(self._curve(np.array(level))))
            fill_rounded(painter, QRectF(dot.x() - 3, dot.y() - 3, 6, 6), theme.colour("text"), 3)
        depth = self.area.height() * self._REDUCTION.share(self.reduction)
        painter.fillRect(QRectF(self.width() - 5, self.area.top(), 3, depth), theme.colour("red"))
        if self.is_active:
            self.draw_note(
                painter, f"Reduction {level_text(-self.reduction)} dB", "text" if self.reduction else "dim"
            )


class DuckPicture(_EffectPicture):
    """The left half is the time since the other bus began to sound, and the right half since it stopped."""

    _DEPTH, _ATTACK, _RELEASE = SCALES["duckDepth"], SCALES["duckAttack"], SCALES["duckRelease"]
    _TOP = 0.86

    def __init__(self) -> None:
        super().__init__(
            "Duck", "How this bus's level falls when the other sounds, and comes back after.", "purple"
        )
        self.trigger = ""
        self.level = 0.0

    def show_gain(self, gain: float) -> None:
        if (level := round(decibels(gain), 1)) != self.level:
            self.level = level
            self.update()

    def _height(self, level: Array | float) -> Array:
        return self._TOP * (1 - self._DEPTH.share(-level))

    def _envelope(self, shares: Array) -> Array:
        floor = gain_of(-self.settings["duckDepth"])
        since_start = self._ATTACK.spread(np.minimum(2 * shares, 1))
        since_stop = np.maximum(
            self._RELEASE.spread(np.maximum(2 * shares - 1, 0)) - self.settings["duckHold"], 0
        )
        down = 1 - np.exp(-since_start / max(self.settings["duckAttack"], 0.001))
        gain = 1 - (1 - floor) * down * np.exp(-since_stop / max(self.settings["duckRelease"], 0.005))
        return self._height(20 * np.log10(gain))

    def _release_at(self, x: float, y: float) -> dict[str, float]:
        seconds = self._RELEASE.spread(max(2 * x - 1, 0)) - self.settings["duckHold"]
        return {"duckRelease": self._RELEASE.value(self._RELEASE.share(seconds))}

    def grips(self) -> dict[str, Grip]:
        attack = self._ATTACK.share(self.settings["duckAttack"]) / 2
        release = (1 + self._RELEASE.share(self.settings["duckRelease"] + self.settings["duckHold"])) / 2
        falling, rising = self._envelope(np.array([attack, release]))
        bottom = float(self._height(-self.settings["duckDepth"]))
        return {
            "duckDepth": self.grip(
                "duckDepth",
                "Depth",
                0.5,
                bottom,
                lambda _, y: {"duckDepth": self._DEPTH.value(1 - y / self._TOP)},
            ),
            "duckAttack": self.grip(
                "duckAttack",
                "Attack",
                attack,
                falling,
                lambda x, _: {"duckAttack": self._ATTACK.value(2 * x)},
            ),
            "duckRelease": self.grip("duckRelease", "Release", release, rising, self._release_at),
        }

    def draw_backdrop(self, painter: QPainter) -> None:
        painter.fillRect(QRectF(self.point(0, 1), self.point(0.5, 0)), theme.colour("text", 0.04))
        across = [(self._ATTACK.share(time) / 2, TIME.show(time)) for time in (0.01, 0.5)]
        across += [((1 + self._RELEASE.share(time)) / 2, TIME.show(time)) for time in (0.1, 2)]
        self.draw_grid(painter, across, [(float(self._height(-db)), f"−{db}") for db in (12, 36)])
        self.draw_curve(painter, _ACROSS, self._envelope(_ACROSS), fill_to=self._TOP)
        for x, text in ((0, f"{self.trigger[:10]} sounds"), (0.5, "then stops")):
            caption(painter, self.point(x, 1).x() + 3, self.area.top() + 3, text, "dim", LEFT)

    def draw_readings(self, painter: QPainter) -> None:
        if self.level:
            height = float(self._height(self.level))
            painter.setPen(pen("text", alpha=0.6))
            painter.drawLine(self.point(0, height), self.point(1, height))
            self.draw_note(painter, f"Now {level_text(self.level)} dB")
