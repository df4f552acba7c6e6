"""A layer's envelope, pitch and filter, edited by hand. They show it as written, before any tuning."""

import math
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.audio.synth.filters import response
from engine.audio.synth.layers import HIGHEST, LONGEST, LOWEST, WHITE, Layer
from engine.view.colours import Role
from widgets.mix.scales import DECIBELS, FACTOR, GAIN, HERTZ, TIME, Scale
from widgets.plots.handles import HandlePlot, Move, PlotHandle
from widgets.plots.plot import show_at

_ACROSS = np.linspace(0, 1, 400)
_SHORTEST = 0.001
_TICK_GAP = 0.25
_LOWPASS = Scale(LOWEST, HIGHEST, HERTZ, power=0, off_at=1, decimals=0)
_HIGHPASS = Scale(LOWEST, HIGHEST, HERTZ, power=0, off_at=0, decimals=0)
_RESPONSE = Scale(-30, 24, DECIBELS)
_ROUND_HERTZ = [step * 10**power for power in range(1, 5) for step in (1, 2, 5)]


def _hertz_text(hertz: float) -> str:
    return f"{hertz:g}" if hertz < 1000 else f"{hertz / 1000:g}k"


def _slide(start: float, end: float, layer: Layer) -> float:
    return round(math.log2(end / start) / max(layer.seconds, _SHORTEST), 2)


def _time_ticks(scale: Scale) -> list[tuple[float, str]]:
    marks = sorted({float(f"{scale.spread(share):.1g}") for share in (0.17, 0.45, 0.6, 0.8)})
    ticks: list[tuple[float, str]] = []
    for mark in marks:  # rounding can bring two so close that their texts run together
        if (ticks[-1][0] + _TICK_GAP if ticks else 0) <= scale.share(mark) < 0.93:
            ticks.append((scale.share(mark), scale.text(mark)))
    return ticks


class LayerPlot(HandlePlot):
    """Places are shares of the plot. Its scales follow the layer, but stand still during a drag."""

    def __init__(self, name: str, help_text: str) -> None:
        self.role: Role = "orange"
        super().__init__(name, help_text, lambda: self.role, left=26, bottom=14)
        self.layer = Layer()
        self.others: Sequence[Layer] = ()
        self.curve = self.add_curve(lambda: self.role, fill=0.16)
        self.set_margins(2, 8, 8, 1)
        self.setMinimumSize(120, 60)
        self.released.connect(lambda: self.show_layer(self.layer, self.others, self.role))

    def show_layer(self, layer: Layer, others: Sequence[Layer], role: Role) -> None:
        was, self.layer, self.others, self.role = self.role, layer, others, role
        if not self.drag:
            self.fit()
        self.show_handles(self.draw())
        if role != was:
            self.recolour()

    def fit(self) -> None:
        """Choose the scales."""

    @abstractmethod
    def draw(self) -> dict[str, PlotHandle]:
        """Draw the layer, and return what can be dragged."""


class EnvelopePlot(LayerPlot):
    def __init__(self) -> None:
        super().__init__("Envelope", "The layer's level over time, before the others in grey. Drag the dots.")
        self._time, self._level = Scale(0, 1, TIME), Scale(0, 1, GAIN)
        self._rest = self.add_curve("faint", 1, connect="finite")
        self._rest.setZValue(-1)
        self._playhead = self.add_rule("text")

    def show_playhead(self, seconds: float | None) -> None:
        show_at(self._playhead, None if seconds is None else self._time.share(seconds))

    def fit(self) -> None:
        layers = [self.layer, *self.others]
        end = max(layer.delay + layer.seconds for layer in layers)
        peak = max(layer.gain * (1 + layer.punch) for layer in layers)
        self._time = Scale(0, min(max(end * 1.4, 0.05), LONGEST), TIME, power=1.6)
        self._level = Scale(0, max(peak * 1.25, 0.6), GAIN, decimals=2)
        levels = [(self._level.share(gain), text) for gain, text in ((1, "0"), (0.5, "−6"), (0.25, "−12"))]
        self.set_ticks(bottom=_time_ticks(self._time), left=[tick for tick in levels if 0.2 < tick[0] < 1])

    def _outline(self, layer: Layer) -> tuple[Array, Array]:
        """With its corners, which even steps would cut."""
        corners = np.cumsum([getattr(layer, name) for name in layer.stages])
        times = np.sort(np.concatenate([_ACROSS**2 * layer.seconds, corners, corners * (1 - 1e-9)]))
        levels = self._level.share(layer.gain * layer.level(times))
        return self._time.share(layer.delay + np.append(0, times)), np.append(0, levels)

    def draw(self) -> dict[str, PlotHandle]:
        layer, time, level = self.layer, self._time, self._level
        self.curve.setData(*self._outline(layer))
        gap = np.full((2, 1), np.nan)
        self._rest.setData(*np.hstack([gap, *(np.hstack([self._outline(o), gap]) for o in self.others)]))
        self._rest.setVisible(bool(self.others))
        starts = {"delay": 0.0, **_starts(layer)}

        def handle(name: str, height: float, also: Move = lambda x, y: {}) -> PlotHandle:
            def move(x: float, y: float) -> dict[str, float]:
                return {name: round(max(time.value(x) - starts[name], 0), 4), **also(x, y)}

            seconds = getattr(layer, name)
            place = time.share(starts[name] + seconds), level.share(layer.gain * height)
            return PlotHandle(*place, move, f"{name.title()} {time.text(seconds)}")

        def of_gain(y: float) -> float:
            return level.spread(y) / max(layer.gain, 1e-3)

        handles = {"attack": handle("attack", 1, lambda _, y: {"gain": level.value(y)})}
        if layer.decays_first:
            highest = 1 if layer.release else 0.99  # at 1 the stages would change places under the pointer
            handles["decay"] = handle(
                "decay",
                layer.sustain_level,
                lambda _, y: {"sustain_level": round(min(of_gain(y), highest), 2)},
            )
            handles["sustain"] = handle("sustain", layer.sustain_level + layer.punch)
            handles["release"] = handle("release", 0)
        else:
            handles |= {"sustain": handle("sustain", 1), "decay": handle("decay", 0)}
            if handles["sustain"].x - handles["attack"].x > 0.12:
                handles["punch"] = PlotHandle(
                    time.share(starts["sustain"] + layer.sustain / 2),
                    level.share(layer.gain * (1 + layer.punch / 2)),
                    lambda _, y: {"punch": round(min(max(2 * (of_gain(y) - 1), 0), 4), 2)},
                    f"Punch {layer.punch:.0%}",
                )
        return handles | {"delay": handle("delay", 0)}


def _starts(layer: Layer) -> dict[str, float]:
    lengths = [getattr(layer, name) for name in layer.stages]
    return {name: layer.delay + sum(lengths[:at]) for at, name in enumerate(layer.stages)}


class PitchPlot(LayerPlot):
    def __init__(self) -> None:
        super().__init__("Pitch", "The layer's pitch over time. Drag its start, its end, or a jump between.")
        self._hertz = Scale(LOWEST, HIGHEST, HERTZ, power=0)
        self._note = self.add_text("dim", 0.5, 0.45, (0.5, 0.5))
        self._note.setText("White noise has no pitch.\nDrag the dot down for a rumble.")

    def _frequencies(self) -> Array:
        layer = self.layer
        return np.full(len(_ACROSS), WHITE) if layer.is_white else layer.frequency(_ACROSS * layer.seconds)

    def fit(self) -> None:
        layer, hertz = self.layer, self._frequencies()
        low, high = (100, WHITE) if layer.is_noise else (hertz.min() / 3, min(hertz.max() * 3, HIGHEST))
        self._hertz = Scale(max(min(low, hertz.min()), LOWEST), high, HERTZ, power=0, decimals=0)
        marks = [mark for mark in _ROUND_HERTZ if 0.04 < self._hertz.share(mark) < 0.98]
        self.set_ticks(
            left=[(self._hertz.share(mark), _hertz_text(mark)) for mark in marks[:: len(marks) // 5 + 1]],
            bottom=_time_ticks(Scale(0, max(layer.seconds, _SHORTEST), TIME)),
        )

    def draw(self) -> dict[str, PlotHandle]:
        layer, hertz = self.layer, self._hertz
        self.curve.setData(_ACROSS, hertz.share(self._frequencies()))
        self._note.setVisible(layer.is_white)
        start = PlotHandle(
            0, hertz.share(layer.freq), lambda _, y: {"freq": hertz.value(y)}, hertz.text(layer.freq)
        )
        if layer.is_white:
            return {"freq": start}
        seconds = max(layer.seconds, _SHORTEST)
        jumps_at = min(layer.arp_at, seconds) if layer.arp else seconds / 2
        jump = layer.arp if layer.arp and layer.arp_at <= seconds else 1

        def swept(time: float) -> float:
            return float(layer.sweep(np.array([time]))[0])

        def move_end(x: float, y: float) -> dict[str, float]:
            end = hertz.value(y) / jump
            return (
                {"freq_end": max(round(end), 1)}
                if layer.freq_end
                else {"slide": _slide(layer.freq, end, layer)}
            )

        def move_jump(x: float, y: float) -> dict[str, float]:
            """By whole semitones, so that it lands on a note."""
            semitones = round(12 * math.log2(hertz.spread(y) / max(swept(x * seconds), 1)))
            factor = round(2 ** (semitones / 12), 4)
            return {"arp": factor, "arp_at": round(x * seconds, 3)} if semitones else {"arp": 0, "arp_at": 0}

        end = swept(seconds) * jump
        return {
            "freq": start,
            "end": PlotHandle(1, hertz.share(end), move_end, f"Ends at {hertz.text(end)}"),
            "arp": PlotHandle(
                jumps_at / seconds,
                hertz.share(swept(jumps_at) * jump),
                move_jump,
                f"Jumps by {FACTOR.show(layer.arp)}" if layer.arp else "Drag up or down for a jump",
            ),
        }


class FilterPlot(LayerPlot):
    def __init__(self) -> None:
        how = "Drag the low-pass up for resonance. The dashed line is where it has slid to by the end."
        super().__init__("Filter", f"What the layer's filters let through. {how}")
        self._at_end = self.add_curve(lambda: self.role, 1, dashed=True)
        self.set_ticks(
            bottom=[(_LOWPASS.share(mark), _hertz_text(mark)) for mark in (100, 1000, 10_000)],
            left=[(_RESPONSE.share(level), f"{level}".replace("-", "−")) for level in (12, 0, -12)],
        )

    def _response(self, lowpass: float) -> Array:
        gains = response(_LOWPASS.spread(_ACROSS), lowpass, self.layer.q, self.layer.highpass)
        return _RESPONSE.share(20 * np.log10(np.maximum(gains, 1e-6)))

    def draw(self) -> dict[str, PlotHandle]:
        layer = self.layer
        start, end = layer.cutoff(np.array([0, layer.seconds])) if layer.lowpass else (0, 0)
        self.curve.setData(_ACROSS, self._response(start))
        self._at_end.setData(_ACROSS, self._response(end))
        self._at_end.setVisible(bool(layer.lowpass and layer.lp_slide))

        def move_lowpass(x: float, y: float) -> dict[str, float]:
            q = round(10 ** (_RESPONSE.spread(y) / 20), 1)
            return {"lowpass": _LOWPASS.value(x), "q": q if q > 1.2 else layer.q if layer.q <= 1.2 else 0}

        handles = {
            "lowpass": PlotHandle(
                _LOWPASS.position(layer.lowpass),
                _RESPONSE.share(20 * math.log10(max(layer.q, 0.5)) if layer.q else -3 * bool(layer.lowpass)),
                move_lowpass,
                f"Low-pass {_LOWPASS.text(layer.lowpass)}",
            ),
            "highpass": PlotHandle(
                _HIGHPASS.position(layer.highpass),
                _RESPONSE.share(-3 * bool(layer.highpass)),
                lambda x, _: {"highpass": _HIGHPASS.value(x)},
                f"High-pass {_HIGHPASS.text(layer.highpass)}",
            ),
        }
        if layer.lowpass:
            handles["lp_slide"] = PlotHandle(
                _LOWPASS.share(end),
                _RESPONSE.share(-22),
                lambda x, _: {"lp_slide": _slide(start, _LOWPASS.spread(x), layer)},
                f"Slides to {HERTZ.show(end)}",
            )
        return handles
