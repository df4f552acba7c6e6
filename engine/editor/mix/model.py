"""The live sound of a session: one output, joined to the simulation and to the desk."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psygnal import Signal

from engine.audio.clips.clip import Clip
from engine.audio.components import MASTER_BUS
from engine.audio.device import output_devices
from engine.audio.mix.description import Mix
from engine.audio.mix.export.fitting import fit_to_game
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.metering import Metering
from engine.editor.mix.monitor import Monitor
from engine.editor.mix.opening import Opening
from engine.editor.mix.scenes.as_game import as_game
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.ogt.assets import Assets
from engine.ogt.problems import Severity
from engine.ogt.schema import BadValue
from engine.project.session import Session
from engine.sim.script.steps import step

if TYPE_CHECKING:
    from engine.audio.audition import Audition
    from engine.audio.control.mix_controller import MusicStatus
    from engine.audio.live import LiveAudio

_BEAT_SECONDS = 1 / 32
_FALL_SECONDS = 4.0
"""After the last sound, meters and loudness take this long to come to rest."""


class MixModel:
    """No device is opened until the user plays or auditions something, or presses the speaker."""

    beat = Signal()
    """There are fresh readings."""
    output_changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.simulation, self.inputs = session.model(SimulationModel), session.model(RecordedInputs)
        self.editor = session.model(MixEditor)
        self.monitor = session.model(Monitor)
        session.model(Opening)
        self.metering = Metering()
        self.live: LiveAudio | None = None
        """None until its kernels are loaded."""
        self.devices: list[str] = []
        self._trouble: str | None = None
        self.is_asked_for = False
        self.is_previewing = False
        self.as_game = False
        """Whether the run and the desk play only what an export gives the game."""
        self._fitted_desk: Mix | None = None
        self.auditioned: Clip | None = None
        self._sent = Mix()
        self._is_bypassed = False
        self._tick = self.simulation.tick
        self._since_beat, self._since_sound = 0.0, _FALL_SECONDS
        self.editor.changed.connect(self._send_mix)
        self.editor.changed.connect(self._reshape_run)
        self.monitor.changed.connect(self._send_listening)
        self.simulation.rebuilt.connect(self._join)
        self.simulation.ticked.connect(self._on_ticked)
        self.simulation.resumed.connect(self._resume)
        self.simulation.silenced.connect(self._silence)
        session.project.file_changed.connect(self._on_file_changed)
        session.frame.connect(self._on_frame)
        session.woken.connect(self._follow_idleness)
        self.output_changed.connect(session.wake)
        self.editor.changed.connect(session.wake)
        session.closing.connect(self._close)
        assets = session.project.assets
        session.jobs.start(
            self, "", lambda progress: _load_live(assets), self._adopt, needs_kernels=("audio",)
        )

    @property
    def is_audible(self) -> bool:
        return self.is_asked_for and not self.monitor.muted

    def toggle_as_game(self) -> None:
        self.as_game = not self.as_game
        self.editor.changed.emit()

    def _reshape_run(self) -> None:
        if (desk := self.editor.mix if self.as_game else None) != self._fitted_desk:
            self._fitted_desk = desk
            self.simulation.loader.reshape(partial(as_game, desk=desk) if desk else None)

    @property
    def heard_mix(self) -> Mix:
        """The world holds a fitted mix's snapshots, so the mixer changes over when the run does."""
        mix, running = self.editor.mix, self.simulation.simulation
        is_fitted = running.stage.mix.is_fitted if running else self.as_game
        return fit_to_game(mix, mix.is_late, self.editor.played).mix if is_fitted else mix

    def play_event(self, name: str) -> None:
        """An input while a stage with this mix plays, and so a part of its run. Else an audition."""
        if self.simulation.playing and self.simulation.history and not self.editor.is_off_stage:
            self.inputs.perform(step("play", name))
        elif audition := self._start_auditioning():
            audition.play_event(name)

    def ask_for_sound(self) -> None:
        if not self.is_asked_for:
            self.is_asked_for = True
            self._open()

    def toggle_sound(self) -> None:
        self.monitor.set("muted", self.is_audible)
        self.ask_for_sound()

    def choose_output(self, device: str | None, buffer: int) -> None:
        self.monitor.set("device", device or "")
        self.monitor.set("buffer", buffer)
        self.is_asked_for = True
        self._open()

    def look_for_devices(self) -> None:
        def found(devices: list[str]) -> None:
            self.devices = devices
            self.output_changed.emit()

        self._session.jobs.start(
            (self, "devices"), "", lambda progress: output_devices(), found, needs_kernels=False
        )

    def audition(self, clip: Clip, **fields: Any) -> None:
        """Play a clip through the desk, with fields of an AudioSource. The world knows nothing of it."""
        if audition := self._start_auditioning():
            self.auditioned = clip
            audition.play(clip, **fields)

    def play_render(self, clip: Clip, seconds: float) -> None:
        """Play finished sound alone, and past the desk, whose work it holds already."""
        self.simulation.pause()
        self._end_preview()
        self.audition(clip, bus=MASTER_BUS, startOffset=seconds)
        if self.live:
            self._is_bypassed = True
            self.live.mixer.set_mix(Mix())

    def _end_bypass(self) -> None:
        if self._is_bypassed:
            self._send_mix()

    def stop_audition(self) -> None:
        self.auditioned = None
        if self.live:
            self.live.audition.stop()

    def playhead(self, clip: Clip | None) -> float | None:
        """How many seconds into a clip its audition is."""
        return self.live.audition.playhead() if self.live and clip and clip is self.auditioned else None

    def perform(self, verb: str, *words: object) -> None:
        """One of the mix's actions: an input while the simulation plays, else a preview beside it."""
        if self.simulation.playing and self.simulation.history:
            self.inputs.perform(step("mix", verb, *words))
        elif audition := self._start_auditioning():
            self.is_previewing = True
            try:
                audition.perform(verb, *words)
            except BadValue as error:
                self._session.notify(str(error), Severity.WARNING)

    @property
    def music(self) -> "MusicStatus | None":
        """The game state and the music: the preview's if there is one, or else the simulation's."""
        if self.simulation.simulation and not self.is_previewing:
            return self.simulation.simulation.audio.controller.status()
        return self.live.audition.status() if self.live else None

    @property
    def is_music_heard(self) -> bool:
        return bool(self.music and self.music.playing) and (self.simulation.playing or self.is_previewing)

    def perform_in_music(self, verb: str, *words: object) -> None:
        """As `perform`, but start the music first if none is heard."""
        if not self.is_music_heard:
            self.perform("music", "on")
        self.perform(verb, *words)

    def _start_auditioning(self) -> "Audition | None":
        self._session.wake()
        self.ask_for_sound()
        self._end_bypass()
        if self.live is None:
            self._session.notify("The mixer is still loading.")
        return self.live.audition if self.live else None

    def _adopt(self, live: "LiveAudio") -> None:
        self.live = live
        self._send_listening()
        self._join()
        self._open()
        if self.simulation.playing:
            self._resume()
        else:
            self._silence()

    def _open(self) -> None:
        if self.live and self.is_asked_for:
            self.live.open(self.monitor.device, self.monitor.buffer)
        self.output_changed.emit()

    def _join(self) -> None:
        if self.live:
            running = self.simulation.simulation
            self.live.mixer.connect(running.audio if running else None, mix=self.heard_mix)
            self._send_mix()

    def _resume(self) -> None:
        self.ask_for_sound()
        self._end_preview()
        self._end_bypass()
        if self.live:
            self.live.mixer.play(self.simulation.speed)

    def _end_preview(self) -> None:
        """The desk goes back to showing the simulation as soon as that moves."""
        if self.live and self.is_previewing:
            self.is_previewing = False
            self.live.audition.perform("music", "off")
            self.live.audition.perform("state", self._sent.initial, 0)

    def _on_ticked(self) -> None:
        if self.simulation.tick != self._tick:
            self._tick = self.simulation.tick
            self._end_preview()

    def _silence(self) -> None:
        if self.live:
            self.live.mixer.pause()

    def _send_mix(self, *, reload: bool = False) -> None:
        self.monitor.forget_buses_except(self.editor.mix.bus_names)
        if self._is_bypassed:
            self._is_bypassed = False
            self.stop_audition()
        if self.live:
            mix = self.heard_mix
            is_new = reload or not mix.plays_like(self._sent)
            self.live.audition.set_mix(mix, self._session.project.assets if is_new else None)
            self._sent = mix
            if not self.is_previewing:
                self.live.audition.perform("state", mix.initial, 0)

    def _on_file_changed(self, path: Path) -> None:
        if path in self.editor.mix.files:
            self._send_mix(reload=True)

    def _send_listening(self) -> None:
        if self.live:
            self.live.mixer.set_listening(self.monitor.listening)
        self.output_changed.emit()

    @property
    def _is_sounding(self) -> bool:
        """Tails count, and so does music between its notes."""
        if self.live is None:
            return False
        is_busy = len(self.live.mixer.voices) or self.live.audition.is_busy
        return bool(is_busy or self.metering.has_sound)

    def _follow_idleness(self) -> None:
        if live := self.live:
            live.set_idle(self._session.is_idle)

    def _on_frame(self, seconds: float) -> None:
        self._since_beat += seconds
        self._since_sound = 0 if self._is_sounding else self._since_sound + seconds
        if self._since_sound < _FALL_SECONDS:
            self._session.wake()
        self._follow_idleness()
        if self.live and self._since_beat >= _BEAT_SECONDS:
            self._since_beat = 0
            if self._is_bypassed and self.playhead(self.auditioned) is None:
                self._send_mix()
            if notice := self.live.take_notice():
                self._session.notify(notice, Severity.WARNING)
            if (trouble := self.live.status.notice) != self._trouble:
                self._trouble = trouble
                self.output_changed.emit()
            if not self._session.is_idle:
                self.metering.advance(self.live.mixer)
                self.beat.emit()

    def _close(self) -> None:
        live, self.live, self.auditioned, self.metering = self.live, None, None, Metering()
        if live:
            live.close()


def _load_live(assets: Assets) -> "LiveAudio":
    from engine.audio.live import LiveAudio

    return LiveAudio(assets)
