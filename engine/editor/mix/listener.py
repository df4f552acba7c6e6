"""Who is listening, and what they hear of each voice."""

import math
from typing import TYPE_CHECKING

from psygnal import Signal

from engine.audio.components import AUDIO, AUDIO_LISTENER, AUDIO_SOURCE, VOICE_CHAT
from engine.editor.mix.model import MixModel
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.sim.stage.references import entity_id
from engine.view.geometry import Pose, as_point
from engine.world.records import NOBODY

if TYPE_CHECKING:
    from engine.audio.explanation import Loudness

_BEATS_A_READING = 4


class Listener:
    changed = Signal()
    """`voices` may read differently. It is worked out only if someone then asks."""

    def __init__(self, session: Session) -> None:
        self._mixing = session.model(MixModel)
        self._simulation = self._mixing.simulation
        self._camera = session.model(ViewModel).camera
        self.from_camera = False
        """Only the live sound follows the camera: the world, its hash and renders keep their listener."""
        self._voices: list[Loudness] | None = None
        self._is_stale, self._beats = False, 0
        for signal in (self._simulation.ticked, self._mixing.editor.changed, self._mixing.output_changed):
            signal.connect(self._outdate)
        self._simulation.rebuilt.connect(self._refresh)
        self._camera.changed.connect(self._follow_camera)
        self._mixing.output_changed.connect(self._follow_camera)
        self._mixing.beat.connect(self._on_beat)

    @property
    def voices(self) -> list["Loudness"]:
        source, live = self._simulation.source, self._mixing.live
        if self._voices is None and source:
            self._voices = source.loudness(live.mixer if live else None)
        return self._voices or []

    def voice_of(self, name: str) -> "Loudness | None":
        frame = self._simulation.frame
        index = frame and frame.find(name)
        return next((voice for voice in self.voices if voice.entity == index), None)

    def metres_to(self, name: str) -> float | None:
        frame = self._simulation.frame
        index = frame.find(name) if frame else None
        if frame is None or index is None:
            return None
        return math.dist(frame.poses[index]["position"], self.ears.position)

    def toggle_source(self, name: str) -> None:
        """Start or stop a source as an input, and run the stage so that a start is heard."""
        frame, voice = self._simulation.frame, self.voice_of(name)
        if frame and (index := frame.find(name)) is not None:
            starts = voice is None or voice.status != "playing"
            field = f"{entity_id(frame.stage, index)}.{AUDIO_SOURCE.name}.playing"
            if self._mixing.inputs.set_field(field, starts) and starts:
                self._simulation.play()

    def title(self, voice: "Loudness") -> str:
        """The name of its entity, if it has one, or else of its sound."""
        frame = self._simulation.frame
        return frame.name(voice.entity) if frame and voice.entity != NOBODY else voice.name

    @property
    def listener(self) -> int | None:
        """The entity whose ears count."""
        frame = self._simulation.frame
        return next(iter(frame.living(AUDIO_LISTENER).tolist()), None) if frame else None

    @property
    def ears(self) -> Pose:
        frame, listener = self._simulation.frame, self.listener
        if self.from_camera:
            return Pose(as_point(self._camera.eye), tuple(self._camera.quaternion))
        if frame is None or listener is None:
            return Pose((0.0, 0.0, 0.0))
        pose = frame.poses[listener]
        return Pose(as_point(pose["position"]), tuple(pose["quaternion"]))

    @property
    def census(self) -> str:
        """How many sources have a voice, and the state of the voice chat."""
        frame = self._simulation.frame
        if frame is None:
            return ""
        audio, chat = frame.read(0, AUDIO), frame.read(0, VOICE_CHAT)
        parts = [f"{audio['activeSources']} of {audio['maxVoices']} voices"]
        if chat["participants"]:
            parts.append(f"{chat['participants']} in chat, bandwidth tier {chat['tier']}")
        return "\n".join(parts)

    def use_camera(self, from_camera: bool) -> None:
        self.from_camera = from_camera
        if self._mixing.live and not from_camera:
            self._mixing.live.mixer.set_listener(None)
        self._follow_camera()
        self._refresh()

    def _follow_camera(self) -> None:
        if self._mixing.live and self.from_camera:
            self._mixing.live.mixer.set_listener(*self.ears[:2])
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = True

    def _on_beat(self) -> None:
        self._beats += 1
        if self._is_stale and self._beats >= _BEATS_A_READING:
            self._refresh()

    def _refresh(self) -> None:
        self._voices, self._is_stale, self._beats = None, False, 0
        self.changed.emit()
