"""Listening to a clip, the music or an effect on its own. It plays in a small world that is no one else's."""

import threading
from typing import Any

import numpy as np

from engine.audio.clips.bank import SoundBank
from engine.audio.clips.clip import Clip
from engine.audio.components import RATE
from engine.audio.control.mix_controller import MusicStatus
from engine.audio.mix.description import Mix
from engine.audio.mixer.mixer import Mixer
from engine.audio.mixer.tables import AUDITION
from engine.audio.offline_scene import sound_world
from engine.audio.playhead import ONE_FRAME
from engine.audio.system import AudioSystem
from engine.ogt.assets import Assets
from engine.ogt.problems import Report

TICK_RATE = 100

_SLOTS = 2
"""Handles for `play`, used in turn, so that the last clip can fade out under the next."""
_NOTHING = Clip.of(np.zeros(0), RATE)
_LONGEST_CATCH_UP = TICK_RATE


class Audition:
    """Safe to call from any thread. Something must call `run_until`, to keep it up with the mixer."""

    def __init__(self, mixer: Mixer, assets: Assets | None = None) -> None:
        self.assets = assets
        self._mixer = mixer
        self._lock = threading.RLock()
        self._start_afresh()

    def _start_afresh(self) -> None:
        system = self._build(Mix())
        with self._lock:
            self._ran_until: int | None = None
            self._take(system)

    def _build(self, mix: Mix) -> AudioSystem:
        bank = SoundBank(self.assets)
        for _ in range(_SLOTS):
            bank.add(_NOTHING)
        return AudioSystem(sound_world(0, mix, TICK_RATE), bank, mix)

    def _take(self, system: AudioSystem) -> None:
        self._system, self._handle = system, 1
        self._emitter: int | None = None
        self._mixer.connect(system, AUDITION)

    @property
    def problems(self) -> Report:
        """What is wrong with the sounds that the mix names."""
        return self._system.bank.problems

    @property
    def is_busy(self) -> bool:
        """Whether anything plays, or waits to."""
        with self._lock:
            return bool(len(self._system.voices) or self._system.controller.status().playing)

    def set_mix(self, mix: Mix, assets: Assets | None = None) -> None:
        """The game state and the music carry on. A clip stops, unless only faders and effects differ."""
        self._mixer.set_mix(mix)
        if assets or not mix.plays_like(self._system.mix):
            self.assets = assets or self.assets
            system = self._build(mix)
            with self._lock:
                self.stop()
                old, was = self._system, self.status()
                system.world.clock[:] = old.world.clock
                system.adopt(old, {})
                system.perform("state", was.state if was.state in mix.state_names else mix.initial, 0)
                system.perform("music", "on" if was.playing and mix.music else "off")
                self._take(system)

    def play(self, clip: Clip, **fields: Any) -> None:
        """Play a clip in place of the last one. `fields` are AudioSource's; a bad one raises `BadValue`."""
        with self._lock:
            system, handle = self._system, self._handle % _SLOTS + 1
            emitter = system.play(handle, **fields)
            self.stop()
            system.replace_sound(handle, clip)
            self._mixer.refresh_sounds(AUDITION)
            self._emitter, self._handle = emitter, handle
            system.change({emitter: {"playing": True}})

    def play_event(self, name: str) -> None:
        """Play one of the mix's events, over whatever else sounds. An unknown one raises `BadValue`."""
        with self._lock:
            self._system.play_event(name)

    def adjust(self, **fields: Any) -> None:
        """Change the clip that is playing: its loop points, pitch, volume and so on."""
        with self._lock:
            if self._emitter is not None:
                self._system.change({self._emitter: fields})

    def stop(self) -> None:
        """Stop the clip. The music has its own `perform("music", "off")`."""
        with self._lock:
            self.adjust(playing=False)
            self._emitter = None

    def playhead(self) -> float | None:
        """How many seconds into the clip it is, or None once that has ended."""
        with self._lock:
            if self._emitter is None:
                return None
            source, voices = self._system.source(self._emitter), self._system.voices
            mine = voices[(voices["emitter"] == self._emitter) & ~voices["fading"]]
            if not len(mine):
                return float(source["startOffset"]) if source["playing"] else None
            mixed = self._mixer.voices.copy()
            heard = mixed[(mixed["lane"] == AUDITION) & (mixed["id"] == mine[0]["id"])]
            if not len(heard):
                return float(source["startOffset"])
            return float(heard[-1]["cursor"] / ONE_FRAME / self._system.bank.clips[self._handle].rate)

    def perform(self, verb: str, *words: object) -> None:
        """One of the mix's actions: `music on`, `layer`, `section`, `stinger`, `state`, `effect` or `ui`."""
        with self._lock:
            self._system.perform(verb, *words)

    def status(self) -> MusicStatus:
        with self._lock:
            return self._system.controller.status()

    def close(self) -> None:
        """Let go of every clip."""
        self._start_afresh()

    def stand_still(self) -> None:
        """Its time stops until the next `run_until`, which then has nothing to make up for."""
        with self._lock:
            self._ran_until = None
            self._system.after_restore()

    def run_until(self, frame: int) -> None:
        """Run the ticks that the mixer needs to reach one of its frames."""
        with self._lock:
            tick_frames = self._mixer.rate / TICK_RATE
            if self._ran_until is None:
                self._ran_until = self._mixer.taps.frame
            ticks = int(np.ceil((frame - self._ran_until) / tick_frames))
            for _ in range(min(ticks, _LONGEST_CATCH_UP)):
                self._system.step()
                self._system.world.clock["tick"] += 1
            self._ran_until += round(max(ticks, 0) * tick_frames)
            self._system.take_events()
            if ticks > _LONGEST_CATCH_UP:
                self._system.after_restore()
