"""A mix as the game will play it: whatever Origin's records cannot hold is replaced or taken out.

Buses and states keep their numbers, so the desk can play the result in the mix's place.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from engine.audio.components import EFFECTS, FIRST_USER_BUS, MASTER_BUS, UI_BUS
from engine.audio.laws import HIGHEST_CUTOFF
from engine.audio.mix.description import BUS, BYPASSES, INSERTS, Bus, Mix, State, Values
from engine.audio.mix.export.findings import Finding, Fit, listed

UNUSED = "unused_"
"""An empty bus whose name starts so is there only to give those after it their numbers."""

_TRIM_THRESHOLD = -1.0
"""`makeup` needs a threshold below 0. With a ratio of 1, that compresses nothing."""
_LOUDEST_FADER = 2.0
_SWITCHES = (*BYPASSES.values(), "duck", "effect")
"""An effect is off while its field here is 0."""
_LATER_EFFECTS = {
    "equaliser": ("eqLow", "eqMid", "eqHigh"),
    "distortion": ("distortion",),
    "echo": ("delay",),
}


class _StandIn(NamedTuple):
    """The inserts that come nearest to a voice effect."""

    filters: Values
    later: Values
    trim: float
    lacks: str


def _echo(delay: float, feedback: float, mix: float) -> Values:
    return {"delay": delay, "delayFeedback": feedback, "delayMix": mix}


_ONE_DELAY = "has the same echo in both ears"
_STAND_INS = {
    "radio": _StandIn(
        {"highpass": 500.0, "lowpass": 2800.0}, {"distortion": 0.210526, "distortionMix": 1.0}, -6.9365, ""
    ),
    "underwater": _StandIn({"lowpass": 450.0}, {}, 0, "does not waver"),
    "cave": _StandIn({"lowpass": 5000.0}, _echo(0.131, 0.55, 0.588), -1.41, _ONE_DELAY),
    "helmet": _StandIn({"highpass": 260.0, "lowpass": 4200.0}, _echo(0.0021, 0.6, 0.833), -4.44, _ONE_DELAY),
    "robot": _StandIn({}, _echo(0.0086, 0.55, 0.667), -0.92, "keeps its echo and loses its ring modulation"),
}


class Fitted(NamedTuple):
    mix: Mix
    findings: list[Finding]


def fit_to_game(mix: Mix, is_late: bool, played: Collection[str] = ()) -> Fitted:
    """`is_late` is the game's release. `played` names the buses that the stage's sounds are on."""
    return _Fitter(mix, is_late, used_buses(mix, played)).fit()


def ancestry(mix: Mix, number: int) -> list[int]:
    """A bus and those that it feeds, up to the first of Origin's own four."""
    feeds = ancestry(mix, mix.buses[number].settings["parent"]) if number >= FIRST_USER_BUS else []
    return [number, *feeds]


def used_buses(mix: Mix, played: Collection[str] = ()) -> list[int]:
    """Origin's four, and any other that something names."""
    names = {*played, *(name for state in mix.states for name in state.buses)}
    names |= {bus.name for bus in mix.buses if bus.declared and not _only_holds_a_place(bus)}
    named = [
        *(n for n, bus in enumerate(mix.buses) if n < FIRST_USER_BUS or bus.name in names),
        *(bus.settings["duckBus"] for bus in mix.buses if bus.settings["duck"]),
        *(event.settings["bus"] for event in mix.events),
    ]
    return sorted({number for each in named for number in ancestry(mix, each)})


def _only_holds_a_place(bus: Bus) -> bool:
    return bus.name.startswith(UNUSED) and bus.settings == BUS.defaults()


class _Fitter:
    def __init__(self, mix: Mix, is_late: bool, used: list[int]) -> None:
        self.mix, self.is_late, self.used = mix, is_late, used
        self.names = mix.bus_names
        self.buses = [{**bus.in_effect, **dict.fromkeys(BYPASSES, False)} for bus in mix.buses]
        self.findings: list[Finding] = []

    def fit(self) -> Fitted:
        if not self.is_late:
            self._fold_first_state()
        for number in self.used:
            self._replace_voice_effect(number)
            if not self.is_late:
                self._drop_later_effects(number)
        for number in self.used:
            self._fit_duck(number)
        states = tuple(map(self._as_snapshot if self.is_late else self._as_settings, self.mix.states))
        buses = (Bus(b.name, own, b.declared) for b, own in zip(self.mix.buses, self.buses, strict=True))
        fitted = replace(self.mix, buses=tuple(buses), states=states)
        for number in () if self.is_late else self.used[FIRST_USER_BUS:]:
            name, home = self.names[number], self.names[ancestry(fitted, number)[-1]]
            message = f"Origin 0.1.0 has four buses. Sources on {name} play on {home}, times its fader."
            self._note(Fit.APPROXIMATE, number, "", message)
        self.findings += [*self._of_buses(), *self._of_sounds(), *self._of_music()]
        return Fitted(fitted, self.findings)

    def _note(self, fit: Fit, number: int, field: str, message: str, fix: str = "") -> None:
        self.findings.append(Finding(fit, message, fix, (f"bus {self.names[number]}", field)))

    def _fold_first_state(self) -> None:
        """With no snapshots, the scene itself holds the state that the game starts in."""
        for name, changes in self.mix.states[self.mix.state_names.index(self.mix.initial)].buses.items():
            self.buses[self.names.index(name)] |= changes

    def _replace_voice_effect(self, number: int) -> None:
        bus, name = self.buses[number], self.names[number]
        if not bus["effect"]:
            return
        effect, bus["effect"] = EFFECTS[bus["effect"]], 0
        stand_in, what = _STAND_INS[effect], f"The {effect} voice on {name}"
        in_way = [*stand_in.filters, *(key for key in stand_in.later if key in _SWITCHES)]
        if "distortion" in stand_in.later:  # it would come after these, and not before
            in_way += _LATER_EFFECTS["equaliser"]
        shares = any(bus[key] for key in in_way) or bool(stand_in.trim and bus["distortion"])
        for key, cutoff in stand_in.filters.items():
            bus[key] = (max if key == "highpass" else min)(bus[key] or cutoff, cutoff)
        if not self.is_late:
            if number < FIRST_USER_BUS and stand_in.filters:
                message = f"{what} keeps only its filters, as Origin 0.1.0 has no echo or distortion."
                self._note(Fit.APPROXIMATE, number, "effect", message)
            else:
                self._note(Fit.LEFT_OUT, number, "effect", f"{what}: Origin 0.1.0 cannot make it.")
            return
        if not any(bus[key] for key in stand_in.later if key in _SWITCHES):
            bus |= stand_in.later
            _trim(bus, stand_in.trim)
        if shares:
            message = f"{what} has to share its filters, distortion or echo with the bus's own."
            self._note(Fit.APPROXIMATE, number, "effect", message, "Move it to a bus that feeds this one.")
        elif stand_in.lacks:
            self._note(Fit.APPROXIMATE, number, "effect", f"{what} {stand_in.lacks}.")
        else:
            self._note(Fit.EXACT, number, "effect", f"{what}, as filters and distortion.")

    def _drop_later_effects(self, number: int) -> None:
        bus, name = self.buses[number], self.names[number]
        if number >= FIRST_USER_BUS:
            if any(bus[key] for key in _SWITCHES):
                self._note(Fit.LEFT_OUT, number, "", f"The effects of {name}, which is not in Origin 0.1.0.")
            bus |= {field.name: field.default for field in INSERTS}
        for effect, keys in _LATER_EFFECTS.items():
            if key := next((key for key in keys if bus[key]), None):
                self._note(Fit.LEFT_OUT, number, key, f"The {effect} on {name}: Origin 0.1.0 has none.")
                bus |= dict.fromkeys(keys, 0.0)

    def _fit_duck(self, number: int) -> None:
        bus, name = self.buses[number], self.names[number]
        key, hold, bus["duckHold"] = bus["duckBus"], bus["duckHold"], 0.0
        what = f"The duck of {name} under {self.names[key]}"
        if bus["duck"] and number >= FIRST_USER_BUS:
            message = f"{what}: in the game only master, music, sfx and ui can duck."
            self._note(Fit.LEFT_OUT, number, "duck", message, f"Feed {name} into one of them, and duck that.")
            bus["duck"] = False
        elif bus["duck"] and key >= FIRST_USER_BUS:
            home = bus["duckBus"] = self._key_in_game(key)
            if home == number:
                message = f"{what}: {self.names[key]} is a part of {name}, and cannot be a key by itself."
                self._note(Fit.LEFT_OUT, number, "duck", message, f"Feed {self.names[key]} into another bus.")
                bus["duck"] = False
            else:
                own, shared = self.names[key], self.names[home]
                others = "played straight on master" if home == MASTER_BUS else f"else on {shared}"
                message = (
                    f"{what}: the game cannot duck under an extra bus. There {own} feeds {shared}, "
                    f"and {name} ducks under {shared}, so anything {others} sets it off too."
                )
                self._note(Fit.APPROXIMATE, number, "duckBus", message)
        if not bus["duck"]:
            bus["duckBus"] = BUS.by_name["duckBus"].default
        elif hold:
            message = f"The hold of the duck on {name}: Origin's duck has none."
            self._note(Fit.LEFT_OUT, number, "duckHold", message, "Lengthen its release instead.")

    def _key_in_game(self, key: int) -> int:
        """Under master every other extra bus would trigger the duck too, so the key moves to ui if it can."""
        top, ui = ancestry(self.mix, key)[-2], self.buses[UI_BUS]
        bus = self.buses[top]
        beside = [n for n in self.used[FIRST_USER_BUS:] if n != top and self.buses[n]["parent"] == MASTER_BUS]
        is_ui_plain = not any(ui[name] for name in _SWITCHES) and not any(
            "ui" in state.buses or self.names[top] in state.buses for state in self.mix.states
        )
        has_room = 0 < bus["volume"] <= _LOUDEST_FADER * ui["volume"]
        if bus["parent"] == MASTER_BUS and beside and is_ui_plain and has_room:
            bus["parent"], bus["volume"] = UI_BUS, bus["volume"] / ui["volume"]
        elif bus["parent"] == MASTER_BUS and beside:
            others, name = listed([self.names[n] for n in beside]), self.names[top]
            message = f"In the game {others} will set off the duck under {name} too, as they all feed master."
            self._note(Fit.APPROXIMATE, top, "parent", message, f"Feed {name} into ui.")
        return int(bus["parent"])

    def _as_settings(self, state: State) -> State:
        """With no snapshots, code sets the four buses. Each state lists all that any of them changes."""
        buses: dict[str, dict[str, Any]] = {}
        changed = {
            (name, key): None for each in self.mix.states for name, own in each.buses.items() for key in own
        }
        first = self.mix.states[self.mix.state_names.index(self.mix.initial)]
        for name, key in changed:
            number = self.names.index(name)
            value = state.buses.get(name, {}).get(key, plain := self.mix.buses[number].in_effect[key])
            differs = value != first.buses.get(name, {}).get(key, plain)
            if number < FIRST_USER_BUS and key != "effect":
                buses.setdefault(name, {})[key] = value if differs else self.buses[number][key]
            elif differs and key in state.buses.get(name, {}):
                message = f"The {key} of {name} in {state.name}: Origin 0.1.0 cannot change that."
                self.findings.append(
                    Finding(Fit.LEFT_OUT, message, "", (f"state {state.name}", f"bus {name}", key))
                )
        if state is not first and buses.keys() & state.buses.keys():
            message = f"The state {state.name}: Origin 0.1.0 has no snapshots, so its buses change at once."
            self.findings.append(Finding(Fit.APPROXIMATE, message, heads=(f"state {state.name}",)))
        return replace(state, buses=buses)

    def _as_snapshot(self, state: State) -> State:
        heads = (f"state {state.name}",)
        buses: dict[str, dict[str, Any]] = {}
        for name, changes in state.buses.items():
            number = self.names.index(name)
            for key, value in changes.items():
                if value == self.mix.buses[number].in_effect[key]:
                    continue
                if reason := _why_no_snapshot(key, value, self.buses[number][key]):
                    message = f"The {key} of {name} in {state.name}: {reason[0]}."
                    self.findings.append(
                        Finding(Fit.LEFT_OUT, message, reason[1], (*heads, f"bus {name}", key))
                    )
                else:
                    buses.setdefault(name, {})[key] = value
        if buses:
            message = (
                f"The state {state.name}: its levels are exact, but the blend into it has another curve."
            )
            self.findings.append(Finding(Fit.APPROXIMATE, message, heads=heads))
        return replace(state, buses=buses)

    def _of_buses(self) -> Iterator[Finding]:
        doubted = {finding.heads[0] for finding in self.findings if finding.fit is not Fit.EXACT}
        if exact := [self.names[n] for n in self.used if f"bus {self.names[n]}" not in doubted]:
            yield Finding(Fit.EXACT, f"The faders and effects of {listed(exact)}.")
        yield Finding(Fit.EXACT, "The shared reverb, the voice cap and occlusion.")

    def _of_sounds(self) -> Iterator[Finding]:
        mix = self.mix
        if mix.voices["cullDistance"]:
            yield Finding(Fit.LEFT_OUT, "`cullDistance`: Origin has none.", "", ("voices", "cullDistance"))
        if mix.limits:
            message = f"The voice limits of {listed([path.name for path in mix.limits])}: Origin has none."
            fix = "Make each an event, and set its `maxVoices`." if self.is_late else ""
            yield Finding(Fit.LEFT_OUT, message, fix, ("sound",))
        if mix.ui:
            yield Finding(Fit.WITH_CODE, "The UI sounds.")
        plain = Mix.default(mix.is_late)
        later = [key for key in ("resampler", "speedOfSound") if mix.voices[key] != plain.voices[key]]
        if self.is_late:
            if mix.events:
                yield Finding(Fit.EXACT, f"The events {listed([event.name for event in mix.events])}.")
            if mix.listener != plain.listener:
                yield Finding(Fit.WITH_CODE, "The listener's panner and Doppler.")
            return
        for key in later:
            yield Finding(Fit.LEFT_OUT, f"`{key}`: Origin 0.1.0 lacks it.", "", ("voices", key))
        if mix.listener != plain.listener:
            yield Finding(
                Fit.LEFT_OUT, "The listener's settings: Origin 0.1.0 lacks them.", "", ("listener",)
            )
        for event in mix.events:
            message = f"The event {event.name}: Origin 0.1.0 has no events."
            yield Finding(
                Fit.LEFT_OUT, message, "Choose a take in the game's code.", (f"event {event.name}",)
            )

    def _of_music(self) -> Iterator[Finding]:
        if (score := self.mix.music) is None:
            return
        if score.stems or score.stingers:
            yield Finding(Fit.WITH_CODE, "The music's layers and stingers.")
        if len(score.sections) > 1:
            message = (
                "A change of section: the new one starts on the bar line, but the old one stops on a tick."
            )
            yield Finding(Fit.APPROXIMATE, message, heads=("music", "section"))


def _trim(bus: dict[str, Any], decibels: float) -> None:
    """A gain before a compressor is the same as that gain after it, with the threshold moved against it."""
    if not decibels:
        return
    if bus["threshold"] < 0 and bus["threshold"] - decibels < 0:
        bus["threshold"] -= decibels
    else:
        bus |= {"makeup": bus["makeup"] * (bus["threshold"] < 0), "threshold": _TRIM_THRESHOLD, "ratio": 1.0}
    bus["makeup"] = BUS.by_name["makeup"].clamp(bus["makeup"] + decibels)


def _why_no_snapshot(key: str, value: float, own: float) -> tuple[str, str] | None:
    """The reason and the fix."""
    opens = (value or HIGHEST_CUTOFF) > (own or HIGHEST_CUTOFF) if key == "lowpass" else value < own
    if key in ("reverb", "effect"):
        return "a snapshot changes only volumes and filters", ""
    if key == "volume":
        return None if own else ("a snapshot cannot raise a fader from silence", "Silence it in the others.")
    return ("a snapshot cannot open a filter", "Filter it in the other states instead.") if opens else None
