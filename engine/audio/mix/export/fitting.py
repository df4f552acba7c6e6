"""A mix as the game will play it: whatever Origin's records cannot hold is replaced or taken out.

Buses, states and events keep their numbers, so the desk can play the result in the mix's place.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from engine.audio.components import EFFECTS, FIRST_USER_BUS, MASTER_BUS, UI_BUS
from engine.audio.laws import HIGHEST_CUTOFF
from engine.audio.mix.description import (
    BUS,
    BYPASSES,
    EVENT,
    INSERTS,
    SNAPSHOT_KEYS,
    Bus,
    Event,
    Mix,
    State,
    Take,
    Values,
)
from engine.audio.mix.export.findings import Finding, Fit, listed
from engine.audio.mix.names import free_word

UNUSED = "unused_"
"""An empty bus whose name starts so is there only to give those after it their numbers."""

_TRIM_THRESHOLD = -1.0
"""`makeup` needs a threshold below 0. With a ratio of 1, that compresses nothing."""
_LOUDEST_FADER = 2.0
_SWITCHES = (*BYPASSES.values(), "duck", "effect")
"""An effect is off while its field here is 0."""
_LATER_SETTINGS = ("resampler", "speedOfSound")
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
        if self.is_late:
            snapshots = {
                state.name: lists for state in self.mix.states if (lists := self._as_snapshot(state))
            }
            states = tuple(replace(state, buses={}) for state in self.mix.states)
        else:
            snapshots, states = {}, tuple(map(self._as_settings, self.mix.states))
        buses = (Bus(b.name, own, b.declared) for b, own in zip(self.mix.buses, self.buses, strict=True))
        fitted = replace(self.mix, buses=tuple(buses), states=states, snapshots=snapshots, is_fitted=True)
        for number in () if self.is_late else self.used[FIRST_USER_BUS:]:
            name, home = self.names[number], self.names[ancestry(fitted, number)[-1]]
            message = f"Origin 0.1.0 has four buses. Sources on {name} play on {home}, times its fader."
            self._note(Fit.APPROXIMATE, number, "", message)
        self.findings += self._of_buses()
        fitted = self._limits_as_events(fitted) if self.is_late else self._without_later_parts(fitted)
        if fitted.voices["cullDistance"]:
            self._lose("`cullDistance`: Origin has none.", "", "voices", "cullDistance")
        self.findings += self._of_controls()
        fitted = replace(fitted, voices={**fitted.voices, "cullDistance": 0.0}, limits={})
        return Fitted(fitted, self.findings)

    def _note(self, fit: Fit, number: int, field: str, message: str, fix: str = "") -> None:
        self.findings.append(Finding(fit, message, fix, (f"bus {self.names[number]}", field)))

    def _lose(self, message: str, fix: str, *heads: str) -> None:
        self.findings.append(Finding(Fit.LEFT_OUT, message, fix, heads))

    def _fold_first_state(self) -> None:
        """With no snapshots, the scene itself holds the state that the game starts in."""
        for name, changes in self.mix.first_state.buses.items():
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
        first = self.mix.first_state
        for name, key in changed:
            number = self.names.index(name)
            value = state.buses.get(name, {}).get(key, plain := self.mix.buses[number].in_effect[key])
            differs = value != first.buses.get(name, {}).get(key, plain)
            if number < FIRST_USER_BUS and key != "effect":
                buses.setdefault(name, {})[key] = value if differs else self.buses[number][key]
            elif differs and key in state.buses.get(name, {}):
                message = f"The {key} of {name} in {state.name}: Origin 0.1.0 cannot change that."
                self._lose(message, "", f"state {state.name}", f"bus {name}", key)
        if state is not first and buses.keys() & state.buses.keys():
            message = f"The state {state.name}: Origin 0.1.0 has no snapshots, so its buses change at once."
            self.findings.append(Finding(Fit.APPROXIMATE, message, heads=(f"state {state.name}",)))
        return replace(state, buses=buses)

    def _as_snapshot(self, state: State) -> Values | None:
        """The lists of its AudioSnapshot, if it needs one."""
        head, count = f"state {state.name}", max(self.used) + 1
        lists, is_needed = {key: [float(key == "volume")] * count for key in SNAPSHOT_KEYS}, False
        for name, changes in state.buses.items():
            number = self.names.index(name)
            for key, value in changes.items():
                if value == self.mix.buses[number].in_effect[key]:
                    continue
                if reason := _why_no_snapshot(key, value, own := self.buses[number][key]):
                    self._lose(
                        f"The {key} of {name} in {state.name}: {reason[0]}.",
                        reason[1],
                        head,
                        f"bus {name}",
                        key,
                    )
                else:
                    lists[key][number], is_needed = value / own if key == "volume" else value, True
        if not is_needed:
            return None
        message = f"The state {state.name}: its levels are exact, but the blend into it has another curve."
        self.findings.append(Finding(Fit.APPROXIMATE, message, heads=(head,)))
        return lists

    def _of_buses(self) -> Iterator[Finding]:
        doubted = {finding.heads[0] for finding in self.findings if finding.fit is not Fit.EXACT}
        if exact := [self.names[n] for n in self.used if f"bus {self.names[n]}" not in doubted]:
            yield Finding(Fit.EXACT, f"The faders and effects of {listed(exact)}.")
        yield Finding(Fit.EXACT, "The shared reverb, the voice cap and occlusion.")

    def _limits_as_events(self, mix: Mix) -> Mix:
        """The game limits only events, so a sound that has a limit becomes one."""
        events = list(mix.events)
        if events:
            names = listed([each.name for each in events])
            self.findings.append(Finding(Fit.EXACT, f"The event{'s' * (len(events) > 1)} {names}."))
        for path, limit in mix.limits.items():
            what = f"The voice limit of {path.name}"
            if user := next((each for each in events if path in (take.path for take in each.takes)), None):
                self._lose(
                    f"{what}: Origin limits only events.", f"Set the `maxVoices` of {user.name}.", "sound"
                )
                continue
            name = free_word(path.stem, "event", [each.name for each in events])
            settings = EVENT.defaults() | {"maxVoices": int(EVENT.by_name["maxVoices"].clamp(limit))}
            events.append(Event(name, (Take(path),), settings))
            message = (
                f"{what} becomes the `maxVoices` of an event {name}, and counts only that event's plays."
            )
            fix = "To choose its bus and distances, make it an event in the mix."
            self.findings.append(Finding(Fit.APPROXIMATE, message, fix, ("sound",)))
        return replace(mix, events=tuple(events))

    def _without_later_parts(self, mix: Mix) -> Mix:
        plain, early = Mix.default(mix.is_late), Mix()
        if mix.limits:
            names = listed([path.name for path in mix.limits])
            self._lose(f"The voice limits of {names}: Origin 0.1.0 has none.", "", "sound")
        for key in (key for key in _LATER_SETTINGS if mix.voices[key] != plain.voices[key]):
            self._lose(f"`{key}`: Origin 0.1.0 lacks it.", "", "voices", key)
        if mix.listener != plain.listener:
            self._lose("The listener's settings: Origin 0.1.0 lacks them.", "", "listener")
        for event in mix.events:
            message = f"The event {event.name}: Origin 0.1.0 has no events."
            self._lose(message, "Choose a take in the game's code.", f"event {event.name}")
        return replace(
            mix,
            voices={**mix.voices, **{key: early.voices[key] for key in _LATER_SETTINGS}},
            listener=early.listener,
            events=tuple(replace(event, takes=()) for event in mix.events),
        )

    def _of_controls(self) -> Iterator[Finding]:
        if self.mix.ui:
            yield Finding(Fit.WITH_CODE, "The UI sounds.")
        if self.is_late and self.mix.listener != Mix.default(self.mix.is_late).listener:
            yield Finding(Fit.WITH_CODE, "The listener's panner and Doppler.")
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
