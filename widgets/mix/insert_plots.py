"""A bus's equaliser, distortion and echo as plots that are edited by hand."""

import math
from functools import partial

import numpy as np

from engine.audio.analysis.levels import gain_of
from engine.audio.laws import EQ_BANDS, MOST_DRIVE, distortion_curve, echo_taps, equaliser_response
from widgets.mix.effect_plots import FREQUENCY_TICKS, EffectPlot
from widgets.mix.scales import BUS_SCALES, FREQUENCY, TIME, Scale
from widgets.plots.handles import PlotHandle

_ACROSS = np.linspace(0, 1, 192)


class EqualiserPlot(EffectPlot):
    _GAIN = BUS_SCALES["eqMid"]

    def __init__(self) -> None:
        help_text = (
            "Drag a band's dot for its frequency and gain. The dot beside the middle one sets its width."
        )
        super().__init__("Equaliser", help_text, "teal")
        self.curve.setFillLevel(0.5)
        levels = ((12, "+12"), (0, "0"), (-12, "−12"))
        self.set_ticks(bottom=FREQUENCY_TICKS, left=[(self._GAIN.share(db), text) for db, text in levels])

    def _band_at(self, band: str, x: float, y: float) -> dict[str, float]:
        hertz = BUS_SCALES[f"{band}Freq"]
        return {band: self._GAIN.value(y), f"{band}Freq": hertz.value(hertz.share(FREQUENCY.spread(x)))}

    def _width_at(self, x: float, y: float) -> dict[str, float]:
        """At its edge, a band has half of its gain in dB."""
        ratio, widths = FREQUENCY.spread(x) / self.settings["eqMidFreq"], BUS_SCALES["eqMidQ"]
        return {"eqMidQ": widths.value(widths.share(1 / max(abs(ratio - 1 / ratio), 1e-3)))}

    def draw(self) -> dict[str, PlotHandle]:
        settings, handles = self.settings, {}
        self.curve.setData(_ACROSS, self._GAIN.share(equaliser_response(FREQUENCY.spread(_ACROSS), settings)))
        for band in EQ_BANDS:
            gain, hertz = settings[band], settings[f"{band}Freq"]
            text = f"{band.removeprefix('eq')} {self._GAIN.text(gain)} at {FREQUENCY.text(hertz)}"
            handles[band] = PlotHandle(
                FREQUENCY.share(hertz), self._GAIN.share(gain), partial(self._band_at, band), text
            )
        if settings["eqMid"]:
            half = 0.5 / settings["eqMidQ"]
            edge = FREQUENCY.share(settings["eqMidFreq"] * (half + math.hypot(half, 1)))
            handles["eqMidQ"] = self.handle(
                "eqMidQ", "Q", edge, self._GAIN.share(settings["eqMid"] / 2), self._width_at
            )
        return handles


class DistortionPlot(EffectPlot):
    """The upper half of the transfer curve. The dot sits where the drive begins to flatten it."""

    def __init__(self) -> None:
        help_text = (
            "A sample in, across, against that sample out. Drag left for drive, and down to mix in the dry."
        )
        super().__init__("Distortion", help_text, "pink")
        marks = [(gain_of(-level), f"−{level}") for level in (12, 3)]
        self.set_ticks(bottom=marks, left=marks)
        self.add_curve("faint", 1, dashed=True).setData([0, 1], [0, 1])

    def _at(self, x: float, y: float) -> dict[str, float]:
        x = max(x, 1 / MOST_DRIVE)
        drive = BUS_SCALES["distortion"].value((1 / x - 1) / (MOST_DRIVE - 1))
        rise = float(distortion_curve(np.array(x), drive, 1)) - x
        mix = (
            BUS_SCALES["distortionMix"].value((y - x) / rise)
            if rise > 0.1
            else self.settings["distortionMix"]
        )
        return {"distortion": drive, "distortionMix": mix}

    def draw(self) -> dict[str, PlotHandle]:
        drive, mix = self.settings["distortion"], self.settings["distortionMix"]
        self.curve.setData(_ACROSS, distortion_curve(_ACROSS, drive, mix))
        x = 1 / (1 + (MOST_DRIVE - 1) * drive)
        y = float(distortion_curve(np.array(x), drive, mix))
        return {"distortion": self.handle("distortion", "Drive", x, y, self._at)}


class EchoPlot(EffectPlot):
    """A click and its echoes."""

    _SECONDS = Scale(0, 4.2, TIME, power=2)
    _ECHOES = 48

    def __init__(self) -> None:
        super().__init__(
            "Echo", "Drag the first echo for its time and level, and the second for feedback.", "blue"
        )
        self.set_ticks(
            bottom=[(self._SECONDS.share(time), TIME.show(time)) for time in (0.25, 2)],
            left=[(gain_of(-level), f"−{level}") for level in (3, 12)],
        )
        self.curve.setFillLevel(None)

    def _first_at(self, x: float, y: float) -> dict[str, float]:
        delays = BUS_SCALES["delay"]
        return {
            "delay": delays.value(delays.share(self._SECONDS.spread(x))),
            "delayMix": BUS_SCALES["delayMix"].value(y),
        }

    def _second_at(self, x: float, y: float) -> dict[str, float]:
        feedback = BUS_SCALES["delayFeedback"]
        return {"delayFeedback": feedback.value(feedback.share(y / max(self.settings["delayMix"], 0.01)))}

    def draw(self) -> dict[str, PlotHandle]:
        delay, feedback, mix = (self.settings[name] for name in ("delay", "delayFeedback", "delayMix"))
        times, gains = echo_taps(delay, feedback, mix, self._ECHOES)
        places, heights = (
            self._SECONDS.share(times[times <= self._SECONDS.high]),
            gains[times <= self._SECONDS.high],
        )
        self.curve.setData(
            np.repeat(places, 2), np.column_stack([0 * heights, heights]).ravel(), connect="pairs"
        )
        handles = {"delay": self.handle("delay", "Echo", self._SECONDS.share(delay), mix, self._first_at)}
        if delay:
            second = self._SECONDS.share(2 * delay), mix * feedback
            handles["delayFeedback"] = self.handle("delayFeedback", "Feedback", *second, self._second_at)
        return handles
