"""Carries out the mix's actions, as a game's code would: by setting the fields of sources.

All that it decides is kept in the world's state, so it rewinds with the world.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array, Row
from engine.audio.clips.bank import SoundBank
from engine.audio.components import AUDIO_SOURCE, MUSIC_BUS, RATE, UI_BUS, UI_EVENTS
from engine.audio.control.tables import ControlTables
from engine.audio.control.takes import free_one_shot
from engine.audio.mix.actions import UNEXPORTED_VERBS, MixAction
from engine.audio.mix.description import MUSIC_PRIORITY, Mix, Score, Stem
from engine.world.records import NOBODY, PRESENT

_EFFECT_SECONDS = 0.1
_DUCK_SECONDS = 1.0


class MusicStatus(NamedTuple):
    state: str
    blend: float
    """How far the mix has come towards that state, from 0 to 1."""
    section: str | None
    queued: str | None
    """The section that waits for the next bar."""
    playing: bool
    bar: int
    beat: int
    seconds: float
    """Since the section began."""
    layers: Mapping[str, float]
    """How far each layer is faded in, from 0 to 1."""
    crossfade: float
    """How far the last change of layers has come. It is 1 from its last sample on."""
    stingers: tuple[str, ...] = ()
    """Those that are waiting or playing."""


def emitters_of(mix: Mix) -> int:
    score = mix.music or Score()
    return len(UI_EVENTS) + len(score.stingers) + len(score.stems)


class MixController:
    """The system's own emitters are its to use: one-shots, then UI events, stingers and stems."""

    def __init__(self, control: ControlTables, bank: SoundBank, mix: Mix) -> None:
        self._control, self._bank, self._mix = control, bank, mix
        self._score, self._source_defaults = mix.music or Score(), mix.schema(AUDIO_SOURCE).defaults()
        self._direction, self._clock = control.direction[0], control.score_clock[0]
        self._first_stinger = control.one_shots + len(UI_EVENTS)
        self._first_stem = self._first_stinger + len(self._score.stingers)
        control.anchors["follows"] = NOBODY
        self.begin()

    def begin(self) -> None:
        """Enter the mix's initial state at once, and start its music if that plays by itself."""
        state = self._mix.first_state
        self._direction["state"] = self._mix.states.index(state)
        self.restore_snapshots()
        self._direction["layers"] = self._layer_bits(state.layers)
        self._direction["section"] = self._section_number(state.section or "")
        if self._mix.music and self._score.settings["autoplay"]:
            self._start_music(max(self._score.settings["start"], self._seconds))

    def restore_snapshots(self) -> None:
        """Have the mix's snapshots take up the blend of states where it stands."""
        snapshots, states = (
            self._control.own_snapshots,
            list(map(self._mix.state_names.index, self._mix.snapshots)),
        )
        snapshots[PRESENT], snapshots["weight"] = True, self.state_weights()[states]
        snapshots["active"] = np.equal(states, self._direction["state"])
        snapshots["fade"] = self._direction["blend_frames"] / RATE

    def perform(self, action: MixAction) -> None:
        first, last, seconds = action.choices[0], action.choices[-1], action.seconds
        layers = int(self._direction["layers"])
        verbs: dict[str, Callable[[], None]] = {
            "state": lambda: self._enter_state(first, seconds),
            "layer": lambda: self._set_layers(layers & ~(1 << first) | last << first, seconds),
            "crossfade": lambda: self._set_layers(layers & ~(1 << first) | 1 << last, seconds),
            "section": lambda: self._queue_section(first),
            "stinger": lambda: self._queue_stinger(first),
            "music": lambda: self._start_music(self._seconds) if first else self._stop_music(),
            "effect": lambda: self._set_effect(first, last, seconds),
            "duck": lambda: self._duck(first, seconds),
            "ui": lambda: self._play_ui(first),
        }
        if not (self._mix.is_fitted and action.verb in UNEXPORTED_VERBS):
            verbs[action.verb]()

    def play_once(self, entity: int, position: Any, **fields: Any) -> int:
        """Start a sound on a free emitter of the pool, and answer that emitter."""
        own = free_one_shot(self._control)
        self._trigger(own, **fields)
        anchor = self._control.anchors[own]
        anchor["follows"], anchor["position"] = entity, position
        return len(self._control.sources) + own

    def status(self) -> MusicStatus:
        direction, playing = self._direction, bool(self._clock[PRESENT])
        names = [section.name for section in self._score.sections]
        is_queued = playing and self._is_queued and direction["section"] != direction["section_before"]
        section = int(direction["section_before" if is_queued else "section"])
        stingers = enumerate(self._score.stingers, self._first_stinger)
        return MusicStatus(
            state=self._mix.states[direction["state"]].name,
            blend=self._progress(direction["blend_start"], direction["blend_frames"]),
            section=names[section] if names else None,
            queued=names[direction["section"]] if is_queued else None,
            playing=playing,
            bar=int(self._clock["bar"]) * playing,
            beat=int(self._clock["beat"]) * playing,
            seconds=self._seconds_into(section) if playing else 0.0,
            layers=dict.fromkeys(self._score.layers, 0.0) | dict(self._layer_levels(section)),
            crossfade=self._progress(direction["layers_start"], direction["layers_frames"]),
            stingers=tuple(s.name for own, s in stingers if self._control.own_sources[own]["playing"]),
        )

    def state_weights(self) -> Array:
        """Each state's share of the mix."""
        done = self._progress(self._direction["blend_start"], self._direction["blend_frames"])
        weights = self._direction["blend_from"] * (1 - done)
        weights[self._direction["state"]] += done
        return weights

    @property
    def frame(self) -> int:
        """The first frame of the next tick."""
        clock = self._control.clock[0]
        return int(clock["tick"]) * RATE // int(clock["rate"])

    @property
    def _seconds(self) -> float:
        return self.frame / RATE

    @property
    def _is_queued(self) -> bool:
        return round(self._direction["section_start"] * RATE) >= self.frame

    def _progress(self, start: int, frames: int) -> float:
        return min(float((self.frame - start) / frames), 1.0) if frames else 1.0

    def _enter_state(self, number: int, seconds: float | None) -> None:
        state, direction = self._mix.states[number], self._direction
        if number == direction["state"]:
            return
        seconds = state.blend if seconds is None else seconds
        for name, snapshot in zip(self._mix.snapshots, self._control.own_snapshots, strict=True):
            if name == state.name or snapshot["active"]:
                snapshot["active"], snapshot["fade"] = name == state.name, seconds
        direction["blend_from"] = self.state_weights()
        direction["state"], direction["blend_start"] = number, self.frame
        direction["blend_frames"] = 0 if self._mix.is_fitted and not self._mix.is_late else _frames(seconds)
        if state.layers is not None:
            self._set_layers(self._layer_bits(state.layers), seconds)
        if state.section:
            self._queue_section(self._section_number(state.section))
        if state.stinger:
            self._queue_stinger([stinger.name for stinger in self._score.stingers].index(state.stinger))

    def _layer_bits(self, names: tuple[str, ...] | None) -> int:
        return sum(1 << bit for bit, name in enumerate(self._score.layers) if names is None or name in names)

    def _section_number(self, name: str) -> int:
        return next((number for number, s in enumerate(self._score.sections) if s.name == name), 0)

    def _stems(self, section: int | None = None) -> Iterator[tuple[int, Stem]]:
        """The stems of a section, or of all, each with its emitter."""
        owners = [number for number, part in enumerate(self._score.sections) for _ in part.stems]
        for own, (owner, stem) in enumerate(zip(owners, self._score.stems, strict=True), self._first_stem):
            if section in (None, owner):
                yield own, stem

    def _volume_of(self, stem: Stem) -> float:
        is_on = int(self._direction["layers"]) >> self._score.layers.index(stem.layer) & 1
        return stem.settings["volume"] * is_on

    def _set_layers(self, bits: int, seconds: float | None) -> None:
        """Stems that are off play on in silence, so they come in on the right sample."""
        if bits == self._direction["layers"]:
            return
        seconds = self._score.settings["fade"] if seconds is None else seconds
        self._direction["layers"], self._direction["layers_start"] = bits, self.frame
        self._direction["layers_frames"] = _frames(seconds)
        for own, stem in self._stems():
            source = self._control.own_sources[own]
            source["volume"] = self._volume_of(stem)
            if self._emitter(own)["voiced"] and not self._control.anchors[own]["stop_at"]:
                source["fade"] = seconds

    def _start_music(self, start: float) -> None:
        if self._clock[PRESENT]:
            return
        for name in ("bpm", "beatsPerBar"):
            self._clock[name] = self._score.settings[name]
        self._clock["start"], self._clock[PRESENT] = start, True
        self._direction["section_before"] = self._direction["section"]
        self._start_section(int(self._direction["section"]), start, 0.0)

    def _stop_music(self) -> None:
        self._clock[PRESENT] = False
        for source in self._control.own_sources[self._first_stinger :]:
            source["playing"], source["fade"] = False, self._score.settings["fade"]

    def _start_section(self, section: int, start: float, fade: float) -> None:
        self._direction["section"], self._direction["section_start"] = section, start
        for own, stem in self._stems(section):
            fields = {**stem.settings, "volume": self._volume_of(stem), "loop": True, "fade": fade}
            self._trigger_music(own, self._bank.load(stem.path), start, **fields)

    def _queue_section(self, section: int) -> None:
        direction = self._direction
        if section == direction["section"]:
            return
        if not self._clock[PRESENT]:
            direction["section"] = section
            return
        if self._is_queued:
            for own, _ in self._stems(int(direction["section"])):
                self._control.own_sources[own]["playing"] = False
        else:
            direction["section_before"] = direction["section"]
        leaving = [own for own, _ in self._stems(int(direction["section_before"]))]
        is_sounding = any(self._emitter(own)["voiced"] for own in leaving)
        if is_sounding and section == direction["section_before"]:
            self._control.anchors["stop_at"][leaving] = direction["section_start"] = 0
            direction["section"] = section
            return
        bar, fade = self._next(int(self._clock["beatsPerBar"])), self._score.sections[section].crossfade
        rate = int(self._control.clock[0]["rate"])  # the game's code can stop a source only on a tick
        stop = math.ceil(round(bar * rate, 6)) / rate if self._mix.is_fitted else bar
        self._control.anchors["stop_at"][leaving], self._control.own_sources["fade"][leaving] = stop, fade
        self._start_section(section, bar, fade)

    def _queue_stinger(self, number: int) -> None:
        stinger = self._score.stingers[number]
        beats = 1 if stinger.settings["on"] else int(self._clock["beatsPerBar"])
        start = self._next(beats) if self._clock[PRESENT] else self._seconds
        sound = self._bank.load(stinger.path)
        self._trigger_music(self._first_stinger + number, sound, start, volume=stinger.settings["volume"])

    def _next(self, beats: int) -> float:
        """The time of the next line of a grid so many beats wide. A line that falls just now counts."""
        start, spacing = float(self._clock["start"]), beats * 60 / float(self._clock["bpm"])
        return start + max(math.ceil((self.frame - 0.5) / RATE / spacing - start / spacing), 0) * spacing

    def _set_effect(self, bus: int, effect: int, seconds: float | None) -> None:
        self._direction["effect"][bus] = 1 + effect
        self._direction["effect_blend"][bus] = _EFFECT_SECONDS if seconds is None else seconds

    def _duck(self, bus: int, seconds: float | None) -> None:
        until = self.frame + _frames(_DUCK_SECONDS if seconds is None else seconds)
        self._direction["duck_until"][bus] = max(self._direction["duck_until"][bus], until)

    def _play_ui(self, event: int) -> None:
        sound = self._bank.load(self._mix.ui.get(UI_EVENTS[event]))
        self._trigger(self._control.one_shots + event, sound=sound, bus=UI_BUS)

    def _trigger_music(self, own: int, sound: int, start: float, **fields: Any) -> None:
        self._trigger(own, sound=sound, startAt=start, bus=MUSIC_BUS, priority=MUSIC_PRIORITY, **fields)

    def _trigger(self, own: int, **fields: Any) -> None:
        source = self._control.own_sources[own]
        for name, value in (self._source_defaults | fields).items():
            source[name] = value
        source["playing"] &= source["sound"] != 0
        source[PRESENT] = source["retrigger"] = True
        self._control.anchors[own]["stop_at"] = self._control.anchors[own]["event"] = 0

    def _emitter(self, own: int) -> Row:
        return self._control.emitters[len(self._control.sources) + own]

    def _seconds_into(self, section: int) -> float:
        starts = (float(self._control.own_sources[own]["startAt"]) for own, _ in self._stems(section))
        return max(self._seconds - next(starts, float(self._clock["start"])), 0.0)

    def _layer_levels(self, section: int) -> Iterator[tuple[str, float]]:
        voices = self._control.voices[: self._control.state[0]["voices"]]
        for own, stem in self._stems(section):
            for voice in voices[(voices["emitter"] == len(self._control.sources) + own) & ~voices["fading"]]:
                full = stem.settings["volume"] * voice["bus_gain"]
                yield stem.layer, min(voice_level(voice, self.frame) / full, 1.0) if full else 0.0


def voice_level(voice: Row, frame: int) -> float:
    """The gain that a voice's ramp has reached, with the game's bus volumes."""
    span = [voice["ramp_start"], voice["ramp_start"] + voice["ramp_frames"]]
    return float(np.interp(frame, span, [voice["ramp_from"], voice["gain"] * voice["bus_gain"]]))


def _frames(seconds: float) -> int:
    return int(np.float32(seconds) * np.float32(RATE))
