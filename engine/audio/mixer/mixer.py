"""The mixer as Python sees it: what it listens to, how it is set, and rendering without a device."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Array, Quat, Table, Vec3
from engine.audio.components import MAX_BUSES, RATE
from engine.audio.control.tables import EAR
from engine.audio.listening import Listening
from engine.audio.mix.description import INSERTS, Bus, Mix
from engine.audio.mixer.feed import CUE, PAGED_SOUND, PLAYHEAD, TICKS
from engine.audio.mixer.feed_writer import FeedWriter, send
from engine.audio.mixer.render import render
from engine.audio.mixer.reverb import lay_out_lines
from engine.audio.mixer.schedule import play_ticks
from engine.audio.mixer.stream_cache import StreamCache
from engine.audio.mixer.strips import mix_buses
from engine.audio.mixer.tables import MAX_RATE, MIN_RATE, SIMULATION, SLICE, UNCHANGED, MixerTables
from engine.audio.mixer.taps import Taps
from engine.audio.mixer.voice_effects import recipe_table
from engine.audio.mixer.voices import mix_voices
from engine.audio.system import AudioSystem
from engine.tables import Call, bind

_UNTURNED = (0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True)
class _Link:
    system: AudioSystem
    writer: FeedWriter


class Mixer:
    """Plays a simulation and an audition through one set of buses. Nothing done to it changes a world."""

    def __init__(self, rate: int = RATE) -> None:
        self.tables = MixerTables.build(recipe_table())
        stages = [bind(stage, self.tables) for stage in (play_ticks, mix_voices, mix_buses)]
        self.tables.stages[0] = stages[0].data, *(stage.code for stage in stages)
        self.taps = Taps(self.tables)
        self.camera = np.zeros(1, EAR)
        self._state = self.tables.state[0]
        self._feeds = self.tables.simulation, self.tables.audition
        self._stream_cache = StreamCache(self.tables.state)
        self._links: dict[int, _Link] = {}
        self._lock = threading.RLock()
        self._settings_lock = threading.Lock()  # so that a fader never waits for a chunk to be decoded
        self._state["hush"]["value"] = self._state["hush"]["goal"] = 1
        for feed in self._feeds:
            feed.flow["open"] = feed.flow["real_time"] = True
        self.mix, self.listening = Mix(), Listening()
        self.set_rate(rate)

    @property
    def rate(self) -> int:
        return int(self._state["rate"])

    @property
    def voices(self) -> Table:
        """The voices that it holds, including those that are fading out."""
        return self.tables.voices[: self._state["voices"]]

    @property
    def is_playing(self) -> bool:
        """Whether it has played a tick of the simulation since the last pause or seek."""
        return bool(self.tables.lanes[SIMULATION]["sounding"])

    @property
    def resident_bytes(self) -> int:
        """The memory of the samples that it holds."""
        return self._stream_cache.resident_bytes

    def call(self) -> Call:
        return bind(render, self.tables)

    def set_rate(self, rate: int) -> None:
        """Only while nothing is rendering. Voices are taken up again from their worlds' next ticks."""
        if not MIN_RATE <= rate <= MAX_RATE:
            raise ValueError(f"The mixer runs at {MIN_RATE} to {MAX_RATE} Hz, not {rate}.")
        if rate == self.rate:
            return
        self._state["rate"], self._state["voices"] = rate, 0
        lay_out_lines(self.tables, rate)
        for name in ("highpass", "lowpass"):
            self.tables.strips[name]["biquad"]["cutoff"] = self.tables.effect_units[name]["cutoff"] = 0
        self.tables.lanes["anchored"] = False
        self.set_mix(self.mix)

    def set_lead(self, frames: int, lane: int = SIMULATION) -> None:
        """Make a lane live: its ticks sound this long after they run, so that uneven arrival is not heard."""
        self._feeds[lane].flow["lead"] = frames

    def connect(self, system: AudioSystem | None, lane: int = SIMULATION, mix: Mix | None = None) -> None:
        """Listen to a world from its next tick, in place of any other. Call it between that world's ticks.

        A world that carries on from the last, as one does after an edit, is heard without a break.
        `mix` gives the faders and effects, in place of the world's own.
        """
        with self._lock:
            if old := self._links.pop(lane, None):
                old.system.send_to(None)
                old.system.on_restore = None
            if not (old and system and system.carries_on_from(old.system)):
                self._interrupt(lane)
            if system:
                sounds = np.zeros(len(system.tables.sounds), PAGED_SOUND)
                self._links[lane] = _Link(
                    system, FeedWriter(system.tables, self._feeds[lane], sounds, self.camera)
                )
                self.refresh_sounds(lane)
                system.send_to(send, self._links[lane].writer)
                system.on_restore = partial(self._interrupt, lane)
                if lane == SIMULATION:
                    self.set_mix(mix or system.mix)

    def refresh_sounds(self, lane: int) -> None:
        """Look again at which clip each of a world's handles stands for."""
        with self._lock:
            link = self._links[lane]
            for handle in range(1, len(link.writer.sounds)):
                link.writer.sounds[handle] = self._stream_cache.describe(link.system.bank.clips[handle])

    def pause(self) -> None:
        """Fade the simulation out, tails and all, and hear no more of its ticks until `play`."""
        self.tables.simulation.flow["open"] = False
        self._interrupt(SIMULATION)

    def play(self, speed: float = 1.0) -> None:
        """Hear the simulation from its next tick. At other speeds than 1, sounds keep their own pace."""
        flow = self.tables.simulation.flow[0]
        if flow["real_time"] != (speed == 1):
            self._interrupt(SIMULATION)
        flow["real_time"], flow["open"] = speed == 1, True

    def _interrupt(self, lane: int) -> None:
        self._feeds[lane].flow["epoch"] += 1

    def set_listener(self, position: Vec3 | None, quaternion: Quat = _UNTURNED) -> None:
        """Hear from a camera instead of from the world's listener, or with `None` from that again."""
        camera = self.camera[0]
        if position is not None:
            camera["position"], camera["quaternion"], camera["volume"] = position, quaternion, 1
        camera["placed"] = position is not None

    def set_mix(self, mix: Mix) -> None:
        """Change faders, effects and snapshots as it plays. Buses and states are matched by position."""
        with self._settings_lock:
            self.mix = mix
            self._publish()

    def set_listening(self, listening: Listening) -> None:
        gains = np.array([listening.level, *listening.levels.values()], np.float32)
        if not (np.isfinite(gains) & (gains >= 0)).all():
            raise ValueError("A listening level must be a number, and at least 0.")
        with self._settings_lock:
            self.listening = listening
            self._publish()

    def _publish(self) -> None:
        """Fill the half of the settings that the kernel is not reading, and then hand it over whole."""
        mix, listening, settings = self.mix, self.listening, self.tables.settings
        half = (self._state["revision"] + 1) % 2
        buses = [*mix.buses, *[Bus("")] * (MAX_BUSES - len(mix.buses))]
        names = [field.name for field in INSERTS]
        in_effect = [bus.in_effect for bus in buses]
        settings.bus_effects[half][names] = [tuple(values[name] for name in names) for values in in_effect]
        for number, bus in enumerate(buses):
            snapshots = settings.snapshots[half, number]
            snapshots[:] = bus.settings["volume"], UNCHANGED, UNCHANGED, UNCHANGED, bus.settings["effect"]
            for snapshot, state in zip(snapshots, mix.states, strict=False):
                for name, value in state.buses.get(bus.name, {}).items():
                    snapshot[name] = value
        patch = settings.patches[half]
        patch["parents"] = [bus.settings["parent"] for bus in buses]
        patch["gates"] = [listening.gain_of(bus.name) for bus in buses]
        names = list(mix.bus_names)
        patch["soloed"] = sum(
            {1 << (names.index(name) if name in names else MAX_BUSES) for name in listening.soloed}
        )
        patch["is_late"] = mix.is_late
        patch["level"] = listening.level * (not listening.muted)
        patch["room"], patch["damping"] = mix.reverb["room"], mix.reverb["damping"]
        patch["initial_state"] = mix.state_names.index(mix.initial)
        self._state["revision"] += 1

    def render(self, frames: int) -> Array:
        """The next frames as float32 [frames, 2]. Not while a device is playing this mixer."""
        out = np.empty((frames, 2), np.float32)
        for start in range(0, frames, self.rate):
            self._fill(out[start : start + self.rate], stop_when_idle=False)
        return out

    def render_pending(self) -> Array:
        """Render up to the end of the last tick that the simulation ran."""
        feed, flow = self.tables.simulation, self.tables.simulation.flow[0]
        ticks = feed.ticks["frames"][np.arange(flow["ticks_read"], flow["ticks_written"]) % TICKS]
        begun = max(self.tables.lanes[SIMULATION]["end"] - self._state["frame"], 0)
        at_most = begun + int(ticks.sum()) * self.rate // RATE + flow["lead"] + SLICE
        out = np.empty((at_most, 2), np.float32)
        return out[: self._fill(out, stop_when_idle=True)]

    def _fill(self, out: Array, stop_when_idle: bool) -> int:
        self.serve_streams()
        self.tables.order[0] = out.ctypes.data, len(out), stop_when_idle
        return render(self.tables)

    def serve_streams(self) -> None:
        """Load the chunks that are about to be heard and free what is not. A device needs this done often."""
        with self._lock:
            named = {clip for link in self._links.values() for clip in link.system.bank.clips.values()}
            if self._stream_cache.has_work(named):
                renders = int(self._state["renders"])
                playheads = list(self._playheads())
                undisturbed = renders % 2 == 0 and renders == self._state["renders"]
                self._stream_cache.serve(named, playheads, undisturbed)

    def _playheads(self) -> Iterator[Table]:
        """Those that wait in the feeds, those that play, and those that a paused world will go on from."""
        yield from (feed.waiting_cues() for feed in self._feeds)
        yield self.voices.copy()
        for link in self._links.values():
            voices = link.system.voices.copy()
            cues = np.zeros(len(voices), CUE)
            cues[list(PLAYHEAD)] = voices[list(PLAYHEAD)]
            cues["pages"] = link.writer.sounds["pages"][voices["sound"]]
            yield cues

    def close(self) -> None:
        """Let go of both worlds and free every voice and sample. Not while a device is playing."""
        with self._lock:
            for lane, feed in enumerate(self._feeds):
                self.connect(None, lane)
                feed.flow["ticks_read"] = feed.flow["ticks_written"]
                feed.flow["cues_read"] = feed.flow["cues_written"]
            self._state["voices"] = 0
            self.serve_streams()
