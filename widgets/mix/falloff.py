"""A spatial source's gain against distance, edited by hand."""

import numpy as np

from engine.arrays import Array
from engine.audio.analysis.levels import gain_of
from engine.audio.laws import falloff
from widgets.mix.plot import SettingsPlot
from widgets.mix.scales import GAIN, METRES, Scale
from widgets.plots.handles import Move, PlotHandle
from widgets.plots.plot import show_at

_ACROSS = np.linspace(0, 1, 160)
_LEVEL = Scale(0, 1, GAIN, power=2)
_STEEPEST = 50.0


class FalloffPlot(SettingsPlot):
    def __init__(self) -> None:
        super().__init__(
            "Falloff", "The gain at each distance. Drag the dots; the line is the listener.", "accent"
        )
        self.listener: float | None = None
        self._metres = Scale(0, 100, METRES)
        self._fade, self._listener = self.add_rule("faint", dashed=True), self.add_rule("running")
        self.set_ticks(left=[(_LEVEL.share(gain_of(-level)), f"−{level}") for level in (6, 12, 24)])
        self.released.connect(lambda: self.show_settings(self.settings))
        self.setFixedHeight(140)

    def show_listener(self, metres: float | None) -> None:
        self.listener = metres
        show_at(self._listener, None if metres is None else self._metres.share(metres))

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

    def draw(self) -> dict[str, PlotHandle]:
        (near, far), metres, fade = self._span, self.metres, self.settings["rangeFade"]
        middle = near + (far - near) / 4
        marks = sorted({float(f"{metres.spread(share):.1g}") for share in (0.2, 0.45, 0.8)})
        self.set_ticks(bottom=[(metres.share(mark), f"{mark:g} m") for mark in marks])
        self.curve.setData(_ACROSS, _LEVEL.share(self._gain(metres.spread(_ACROSS))))
        show_at(self._fade, metres.share(far - fade))
        self.show_listener(self.listener)

        def rolloff_at(x: float, y: float) -> dict[str, float]:
            steepness = near * (1 / max(_LEVEL.spread(y), 1e-3) - 1) / max(middle - near, 1e-3)
            return {"rolloffFactor": round(min(steepness, _STEEPEST), 2)}

        def handle(distance: float, move: Move, text: str) -> PlotHandle:
            return PlotHandle(
                metres.share(distance), _LEVEL.share(self._gain(np.array([distance]))[0]), move, text
            )

        return {
            "refDistance": handle(
                near, lambda x, _: {"refDistance": min(metres.value(x), far)}, f"Full within {near:g} m"
            ),
            "rolloffFactor": handle(middle, rolloff_at, f"Rolloff {self.settings['rolloffFactor']:g}"),
            "maxDistance": handle(
                far, lambda x, _: {"maxDistance": max(metres.value(x), near)}, f"Range {far:g} m"
            ),
            "rangeFade": PlotHandle(
                metres.share(far - fade),
                1,
                lambda x, _: {"rangeFade": round(min(max(far - metres.value(x), 0), far - near), 1)},
                f"Fades out over {fade:g} m" if fade else "Drag left to fade to silence",
            ),
        }
