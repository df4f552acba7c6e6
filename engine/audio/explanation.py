"""Why each sound is as loud as it is: its gain, taken apart into factors."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from engine.arrays import Row, Table, Vec3
from engine.audio.components import AUDIO_BUS_NODE, MASTER_BUS, MAX_BUSES, RATE
from engine.audio.control.mix_controller import voice_level
from engine.audio.control.spatialize import hear
from engine.audio.control.tables import HEARD
from engine.audio.mixer.mixer import Mixer
from engine.audio.playhead import ONE_FRAME
from engine.audio.system import AudioSystem
from engine.world.records import PRESENT

CULLED_FOR_SECONDS = 3
"""How long a sound that the cap refused stays in the list."""

_UNNOTICED = 0.05
_CAUSES = {
    "volume": "its `volume`",
    "jitter": "its event's `volumeJitter`",
    "cone": "facing away (widen `outerAngle` or raise `outerGain`)",
    "distance": "distance (raise `refDistance` or lower `rolloffFactor`)",
    "range": "the edge of its range (raise `maxDistance`)",
    "occlusion": "occlusion (raise `Audio.occlusionGain`)",
    "listener": "the listener's `volume`, or a muted chat",
    "fade": "its fade",
    "bus": "the fader, mute or solo of its bus, or of one that this feeds",
    "snapshot": "an AudioSnapshot",
    "equaliser": "its bus's equaliser",
    "distortion": "its bus's distortion",
    "echo": "its bus's echo",
    "compressor": "its bus's compressor (raise `threshold`)",
    "duck": "ducking (lower `duckDepth`)",
}
_REFUSALS = {
    "culled": "Culled for a stronger or newer voice. Raise its `priority`, `maxVoices` or its `limit`.",
    "out of range": "It has no voice, being farther than `Audio.cullDistance` from the listener.",
    "virtual": "It plays on unheard, past `maxVoices`. Raise that or its `priority`.",
    "waiting": "It waits for its `startAt`.",
}


class Loudness(NamedTuple):
    entity: int
    """An index, or `NOBODY`."""
    name: str
    """The stem of its sound's file."""
    bus: str
    voice: int
    """0 if it has none."""
    status: str
    """playing, fading, virtual, waiting, culled or out of range."""
    seconds: float
    """Its playhead."""
    metres: float | None
    position: Vec3 | None
    cutoff: float
    factors: Mapping[str, float]
    """Linear gains, in the order of the signal. Their product is what is heard, but for pan and filters.

    The equaliser, distortion and echo are as lately measured on the whole bus.
    """
    occlusion: float = 0.0
    pitch: float = 1.0

    @property
    def decibels(self) -> float:
        return _decibels(math.prod(self.factors.values()))

    @property
    def sentence(self) -> str:
        if self.status in _REFUSALS:
            return _REFUSALS[self.status]
        weakest = min(self.factors, key=self.factors.__getitem__)
        if self.factors[weakest] == 0:
            return f"Silent, because of {_CAUSES[weakest]}."
        gains = {name: _decibels(gain) for name, gain in self.factors.items()}
        terms = [f"{name} {_signed(gain)}" for name, gain in gains.items() if abs(gain) >= _UNNOTICED]
        if not terms:
            return "0 dB: nothing turns it up or down."
        where = "" if self.metres is None else f" at {self.metres:.1f} m"
        cause = f" It loses most to {_CAUSES[weakest]}." if gains[weakest] <= -_UNNOTICED else ""
        return f"{_signed(self.decibels)} dB{where}: {', '.join(terms)}.{cause}"


def explain(system: AudioSystem, mixer: Mixer | None = None) -> list[Loudness]:
    """The world's voices, then the sounds that wait or were culled.

    With a mixer, they are heard through its mix, listening levels and camera. Its effects and ducks
    count only while it is playing the simulation.
    """
    explainer = _Explainer(system, mixer)
    voices = [explainer.of_voice(voice) for voice in system.voices]
    return voices + [explainer.of_silent(emitter, status) for emitter, status in _voiceless(system)]


def _voiceless(system: AudioSystem) -> Iterator[tuple[int, str]]:
    control, world = system.tables, system.world
    emitters, sources = control.emitters, np.concatenate([control.sources, control.own_sources])
    unvoiced = sources[PRESENT] & ~emitters["voiced"]
    lately = (emitters["culled_on"] > 0) & (
        world.tick - emitters["culled_on"] < CULLED_FOR_SECONDS * world.rate
    )
    culled = unvoiced & (lately | (emitters["out_of_range"] & sources["playing"]))
    waiting = unvoiced & ~culled & sources["playing"] & (sources["startAt"] > world.tick / world.rate)
    for emitter in np.flatnonzero(culled | waiting).tolist():
        refusal = "out of range" if emitters[emitter]["out_of_range"] else "culled"
        yield emitter, "waiting" if waiting[emitter] else refusal


class _Explainer:
    def __init__(self, system: AudioSystem, mixer: Mixer | None) -> None:
        self._system, self._mixer = system, mixer
        self._mix = mixer.mix if mixer else system.mix
        self._weights = system.controller.state_weights().tolist()
        self._ear = mixer.camera[0] if mixer and mixer.camera[0]["placed"] else system.tables.ear[0]

    def of_voice(self, voice: Row) -> Loudness:
        level, bus_gain = voice_level(voice, self._system.controller.frame), float(voice["bus_gain"])
        goal, sound = float(voice["gain"]) * bus_gain, int(voice["sound"])
        if voice["fading"] or (goal == 0 and level > 0):
            own = {"fade": level / bus_gain if bus_gain else 0.0}
            found = self._describe(int(voice["emitter"]), sound, int(voice["bus"]), own)
        else:
            found = self._describe(int(voice["emitter"]), sound, int(voice["bus"]))
            found = found._replace(factors={**found.factors, "fade": level / goal if goal else 1.0})
        return found._replace(
            voice=int(voice["id"]),
            status="fading" if voice["fading"] else "virtual" if voice["virtual"] else "playing",
            seconds=float(voice["cursor"] / ONE_FRAME / (self._system.tables.sounds[sound]["rate"] or RATE)),
            pitch=float(voice["pitch"]),
        )

    def of_silent(self, emitter: int, status: str) -> Loudness:
        source = self._system.source(emitter)
        user_bus = int(source["userBus"]) % MAX_BUSES
        bus = user_bus if self._system.tables.routes[user_bus]["declared"] else int(source["bus"])
        return self._describe(emitter, int(source["sound"]), bus)._replace(status=status)

    def _describe(
        self, emitter: int, sound: int, bus: int, own: Mapping[str, float] | None = None
    ) -> Loudness:
        system, heard = self._system, np.zeros(1, HEARD)[0]
        hear(system.tables, self._ear, emitter, heard)
        clip, anchor = system.bank.clip(sound), emitter - system.world.capacity
        return Loudness(
            entity=emitter if anchor < 0 else int(system.tables.anchors[anchor]["follows"]),
            name=clip.name if clip else "",
            bus=self._bus_name(bus),
            voice=0,
            status="",
            seconds=0.0,
            metres=float(heard["distance"]) if heard["spatial"] else None,
            position=tuple(heard["position"].tolist()) if heard["spatial"] else None,
            cutoff=float(heard["cutoff"]),
            factors={**(own or self._source_factors(emitter, heard)), **self._bus_factors(bus)},
            occlusion=float(heard["occlusion"]),
        )

    def _bus_name(self, bus: int) -> str:
        """A user bus that the mix does not declare goes by the name of its node."""
        world, buses = self._system.world, self._system.mix.buses
        nodes = (
            each for each in world.having(AUDIO_BUS_NODE) if self._system.tables.nodes[each]["index"] == bus
        )
        if (bus < len(buses) and buses[bus].declared) or (node := next(nodes, None)) is None:
            return self._system.mix.bus_name(bus)
        return world.names[node]

    def _source_factors(self, emitter: int, heard: Row) -> dict[str, float]:
        own = emitter - self._system.world.capacity
        anchor = self._system.tables.anchors[max(own, 0)]
        jitter = float(anchor["jitter"]) if own >= 0 and anchor["event"] else 1.0
        return {
            "volume": float(self._system.source(emitter)["volume"]) / jitter,
            "jitter": jitter,
            "cone": float(heard["cone_gain"]),
            "distance": float(heard["falloff"]),
            "range": float(heard["range_gain"]),
            "occlusion": float(heard["occlusion_gain"]),
            "listener": float(heard["listener_gain"]),
        }

    def _bus_factors(self, bus: int) -> dict[str, float]:
        factors = dict.fromkeys(
            ("bus", "snapshot", "equaliser", "distortion", "compressor", "echo", "duck"), 1.0
        )
        routes, mixer = self._system.tables.routes, self._mixer
        names = {number: self._system.mix.bus_name(number) for number in _lineage(routes, bus)}
        for number, name in names.items():
            factors["bus"] *= float(routes[number]["volume"]) * self._fader(number)
            factors["snapshot"] *= float(routes[number]["snapshot"])
            if mixer:
                factors["bus"] *= mixer.listening.gain_of(name) * mixer.listening.passes_solo(*names.values())
            if mixer and mixer.is_playing:
                strip = mixer.tables.strips[number]
                factors["compressor"] *= (
                    float(strip["reduction"] * strip["makeup"]) if strip["threshold"] else 1
                )
                factors["duck"] *= 1 - float(strip["duck_dip"])
                for insert in ("equaliser", "distortion", "echo"):
                    factors[insert] *= mixer.taps.insert_gain(number, insert)
        return factors

    def _fader(self, number: int) -> float:
        if number >= len(self._mix.buses):
            return 1.0
        bus = self._mix.buses[number]
        plain = bus.settings["volume"]
        volumes = (state.buses.get(bus.name, {}).get("volume", plain) for state in self._mix.states)
        return plain + sum(
            share * (volume - plain) for share, volume in zip(self._weights, volumes, strict=False)
        )


def _lineage(routes: Table, bus: int) -> list[int]:
    """A bus and those that it passes through, ending with master."""
    return [bus] if bus == MASTER_BUS else [bus, *_lineage(routes, int(routes[bus]["parent"]))]


def _decibels(gain: float) -> float:
    return 20 * math.log10(gain) if gain > 0 else -math.inf


def _signed(decibels: float) -> str:
    return f"{decibels:+.1f}".replace("-", "−")
