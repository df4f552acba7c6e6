"""Making a whole mix louder or quieter, and finding by how much to reach a loudness."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.audio.analysis.levels import SILENCE_DB, decibels, gain_of
from engine.audio.components import FIRST_USER_BUS, MASTER_BUS
from engine.audio.mix.description import BUS, Bus, Mix, State, Values

TOLERANCE = 0.1
"""In loudness units."""

_LOUDEST = 2.0
_QUIETEST_SHIFT = -60.0
_HIGHEST_THRESHOLD = -0.1
"""At 0 a compressor is off."""
_LIMITER_RATIO = 10
_MOST_RENDERS = 10
_FLATTEST = 0.05
"""Loudness units for each dB. A flatter slope would send the next guess anywhere."""


class Measure(NamedTuple):
    loudness: float
    true_peak: float


class Levelled(NamedTuple):
    mix: Mix
    shift: float
    """In dB."""
    before: Measure
    after: Measure
    is_reached: bool


def shifted(mix: Mix, shift: float, played: frozenset[str]) -> Mix:
    """The same balance and dynamics, so many dB louder.

    Faders act before the effects, so thresholds move with them, but for that of a limiter on master.
    What the master fader has no room for goes to the buses that feed it.
    """
    on_master = min(gain_of(shift), _room(mix, mix.buses[:1]))
    on_others = max(gain_of(shift) / on_master, 1)
    factors = {bus.name: on_others for bus in _under_master(mix, played)} | {"master": on_master}

    def scaled(name: str, values: Values) -> Values:
        if "volume" not in values or factors.get(name, 1) == 1:
            return values
        return {**values, "volume": min(float(f"{values['volume'] * factors[name]:.4g}"), _LOUDEST)}

    def moved(number: int, bus: Bus) -> Bus:
        settings = dict(scaled(bus.name, bus.settings))
        is_limiter = number == MASTER_BUS and settings["ratio"] >= _LIMITER_RATIO
        for key, is_set in (
            ("threshold", settings["threshold"] and not is_limiter),
            ("duckThreshold", settings["duck"]),
        ):
            if is_set:
                settings[key] = min(
                    BUS.by_name[key].clamp(round(settings[key] + shift, 1)), _HIGHEST_THRESHOLD
                )
        return replace(bus, settings=settings)

    def in_state(state: State) -> State:
        return replace(state, buses={name: scaled(name, values) for name, values in state.buses.items()})

    buses = tuple(moved(number, bus) for number, bus in enumerate(mix.buses))
    return replace(mix, buses=buses, states=tuple(map(in_state, mix.states)))


def reach(mix: Mix, played: frozenset[str], target: float, measure: Callable[[Mix], Measure]) -> Levelled:
    """The secant method on real renders. For a target out of reach, it returns the nearest try."""
    most = decibels(_room(mix, mix.buses[:1]) * _room(mix, list(_under_master(mix, played))))
    before = measure(mix)
    tried = [Levelled(mix, 0.0, before, before, abs(before.loudness - target) <= TOLERANCE)]
    slope = 1.0
    while not (last := tried[-1]).is_reached and before.loudness > SILENCE_DB and len(tried) < _MOST_RENDERS:
        shift = min(max(last.shift + (target - last.after.loudness) / slope, _QUIETEST_SHIFT), most)
        if shift == last.shift:
            break
        after = measure(louder := shifted(mix, shift, played))
        slope = max((after.loudness - last.after.loudness) / (shift - last.shift), _FLATTEST)
        tried.append(Levelled(louder, shift, before, after, abs(after.loudness - target) <= TOLERANCE))
    return min(tried, key=lambda each: abs(each.after.loudness - target))


def _under_master(mix: Mix, played: frozenset[str]) -> Iterator[Bus]:
    for number, bus in enumerate(mix.buses[1:], 1):
        if number < FIRST_USER_BUS or (bus.settings["parent"] == MASTER_BUS and bus.name in played):
            yield bus


def _room(mix: Mix, buses: Sequence[Bus]) -> float:
    """The gain that takes the highest of these faders, in any state, to its top."""
    in_states = (state.buses.get(bus.name, {}).get("volume", 0) for state in mix.states for bus in buses)
    return _LOUDEST / (max(*in_states, *(bus.settings["volume"] for bus in buses)) or _LOUDEST)
