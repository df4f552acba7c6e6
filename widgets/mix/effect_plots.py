"""A bus's filters, compressor and duck as plots that are edited by hand and move with the sound."""

import numpy as np
import pyqtgraph as pg

from engine.arrays import Array
from engine.audio.analysis.levels import SILENCE_DB, decibels, gain_of, level_text
from engine.audio.laws import compressor_curve, filter_response
from widgets import theme
from widgets.mix.plot import SettingsPlot
from widgets.mix.scales import BUS_SCALES, DECIBELS, FREQUENCY, TIME, Scale
from widgets.plots.handles import Move, PlotHandle
from widgets.plots.plot import show_at

FREQUENCY_TICKS = [
    (FREQUENCY.share(hertz), text) for hertz, text in ((100, "100"), (1e3, "1k"), (1e4, "10k"))
]

_ACROSS = np.linspace(0, 1, 96)


class EffectPlot(SettingsPlot):
    def handle(self, name: str, title: str, x: float, y: float, move: Move) -> PlotHandle:
        return PlotHandle(x, y, move, f"{title} {BUS_SCALES[name].text(self.settings[name])}")


class FilterPlot(EffectPlot):
    _RESPONSE = Scale(-36, 9, DECIBELS)
    _SPECTRUM = Scale(-100, 0, DECIBELS)
    _FALL = 2.0

    def __init__(self) -> None:
        super().__init__(
            "Filters", "Drag the dots. Behind them is the bus's spectrum after its effects.", "teal"
        )
        self.spectrum: Array | None = None
        self._spectrum = self.add_curve("accent", 0, fill=0.38)
        self.set_ticks(
            bottom=FREQUENCY_TICKS,
            left=[(self._RESPONSE.share(-db), f"−{db}" if db else "0") for db in (0, 12, 24)],
        )

    def show_spectrum(self, levels: Array | None) -> None:
        """Peaks fall back slowly, so that short sounds can be seen."""
        if self.spectrum is not None:
            fallen = self.spectrum - self._FALL
            levels = fallen if levels is None else np.maximum(levels, fallen)
        if levels is not None:
            self.spectrum = levels if levels.max() > self._SPECTRUM.low else None
            self._spectrum.setVisible(self.spectrum is not None)
            self._spectrum.setData(np.linspace(0, 1, len(levels)), self._SPECTRUM.share(levels))

    def _response(self, shares: Array) -> Array:
        highpass, lowpass = (
            0 if self.settings[f"bypass{name.title()}"] else self.settings[name]
            for name in ("highpass", "lowpass")
        )
        return self._RESPONSE.share(filter_response(FREQUENCY.spread(shares), highpass, lowpass))

    def draw(self) -> dict[str, PlotHandle]:
        def handle(name: str, title: str) -> PlotHandle:
            x = BUS_SCALES[name].position(self.settings[name])
            y = self._response(np.array([x]))[0]
            return self.handle(name, title, x, y, lambda x, _: {name: BUS_SCALES[name].value(x)})

        self.curve.setData(_ACROSS, self._response(_ACROSS))
        return {"highpass": handle("highpass", "High-pass"), "lowpass": handle("lowpass", "Low-pass")}


class CompressorPlot(EffectPlot):
    _LEVEL = BUS_SCALES["threshold"]
    _REDUCTION = Scale(0, 24, DECIBELS)

    def __init__(self) -> None:
        super().__init__(
            "Compressor", "Level in, across, against level out. The bar is the gain reduction.", "orange"
        )
        self.reduction, self._output = 0.0, SILENCE_DB
        marks = [(self._LEVEL.share(-level), f"−{level}") for level in (48, 36, 24, 12)]
        self.set_ticks(bottom=marks, left=marks[::2])
        self.add_curve("faint", 1, dashed=True).setData([0, 1], [0, 1])
        self._bar, self._note = self.add_curve("red", 3), self.add_text("dim", 0.99, 0, (1, 1))
        self._dot = pg.ScatterPlotItem(size=6, pen=None)
        self.addItem(self._dot)
        self.themed(lambda: self._dot.setBrush(theme.colour("text")))

    def show_levels(self, reduction: float, output: float) -> None:
        readings = round(reduction, 1), round(max(output, self._LEVEL.low))
        if readings != (self.reduction, self._output):
            self.reduction, self._output = readings
            self._draw_readings()

    def _curve(self, levels: Array) -> Array:
        return compressor_curve(levels, *(self.settings[name] for name in ("threshold", "ratio", "makeup")))

    def _ratio_at(self, x: float, y: float) -> dict[str, float]:
        threshold, ratios = self.settings["threshold"], BUS_SCALES["ratio"]
        rise = self._LEVEL.spread(y) - self.settings["makeup"] - threshold
        return {"ratio": ratios.value(ratios.share(-threshold / max(rise, 1e-3)))}

    def draw(self) -> dict[str, PlotHandle]:
        self.curve.setData(_ACROSS, self._LEVEL.share(self._curve(self._LEVEL.spread(_ACROSS))))
        self._draw_readings()
        threshold = self.settings["threshold"]
        knee, top = self._LEVEL.share(self._curve(np.array([threshold, 0.0])))
        x = self._LEVEL.share(threshold)
        handles = {
            "threshold": self.handle(
                "threshold", "Threshold", x, knee, lambda x, _: {"threshold": self._LEVEL.value(x)}
            )
        }
        return handles | (
            {"ratio": self.handle("ratio", "Ratio", 1, top, self._ratio_at)} if threshold else {}
        )

    def _draw_readings(self) -> None:
        level = np.array([self._output + self.reduction - self.settings["makeup"]])
        self._dot.setData(self._LEVEL.share(level), self._LEVEL.share(self._curve(level)))
        self._dot.setVisible(self._output > self._LEVEL.low and self.is_active)
        self._bar.setData([1, 1], [1, 1 - self._REDUCTION.share(self.reduction)])
        self._bar.setVisible(self.reduction > 0)
        self._note.setText(f"Reduction {level_text(-self.reduction)} dB" if self.is_active else "")


class DuckPlot(EffectPlot):
    """The left half is the time since the other bus began to sound, and the right half since it stopped."""

    _DEPTH, _ATTACK, _RELEASE = BUS_SCALES["duckDepth"], BUS_SCALES["duckAttack"], BUS_SCALES["duckRelease"]
    _TOP = 0.86

    def __init__(self) -> None:
        super().__init__(
            "Duck", "How this bus's level falls when the other sounds, and comes back after.", "purple"
        )
        self.trigger = ""
        self.level = 0.0
        across = [(self._ATTACK.share(time) / 2, TIME.show(time)) for time in (0.01, 0.5)]
        across += [((1 + self._RELEASE.share(time)) / 2, TIME.show(time)) for time in (0.1, 2)]
        self.set_ticks(bottom=across, left=[(float(self._height(-db)), f"−{db}") for db in (12, 36)])
        self.curve.setFillLevel(self._TOP)
        self.add_band("text", 0.04).setRegion((0, 0.5))
        self.add_text("dim", 0.5, 1, (0, 0.4)).setText("then stops")
        self._sounds, self._note = self.add_text("dim", 0, 1, (0, 0.4)), self.add_text("text", 1, 0, (1, 1))
        self._now = self.add_rule("dim", upright=False)

    def show_gain(self, gain: float) -> None:
        if (level := round(decibels(gain), 1)) != self.level:
            self.level = level
            show_at(self._now, float(self._height(level)) if level else None)
            self._note.setText(f"Now {level_text(level)} dB" if level else "")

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

    def draw(self) -> dict[str, PlotHandle]:
        self.curve.setData(_ACROSS, self._envelope(_ACROSS))
        self._sounds.setText(f"{self.trigger[:10]} sounds")
        attack = self._ATTACK.share(self.settings["duckAttack"]) / 2
        release = (1 + self._RELEASE.share(self.settings["duckRelease"] + self.settings["duckHold"])) / 2
        falling, rising = self._envelope(np.array([attack, release]))
        bottom = float(self._height(-self.settings["duckDepth"]))
        return {
            "duckDepth": self.handle(
                "duckDepth",
                "Depth",
                0.5,
                bottom,
                lambda _, y: {"duckDepth": self._DEPTH.value(1 - y / self._TOP)},
            ),
            "duckAttack": self.handle(
                "duckAttack",
                "Attack",
                attack,
                falling,
                lambda x, _: {"duckAttack": self._ATTACK.value(2 * x)},
            ),
            "duckRelease": self.handle("duckRelease", "Release", release, rising, self._release_at),
        }
