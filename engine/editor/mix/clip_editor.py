"""The sound in the waveform editor: what part of it is in view, its loop, and its audition."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from psygnal import Signal

from engine.arrays import Array
from engine.audio.analysis.seams import nearest_zero_crossing, seam_click
from engine.audio.analysis.spectrum import spectrogram
from engine.audio.clips.clip import Clip
from engine.audio.clips.cooking import cook_fault
from engine.audio.components import AUDIO_SOURCE, MUSIC_BUS, SFX_BUS, UI_BUS
from engine.audio.mix.description import STEM, Stem
from engine.editor.mix.editor import played_bus
from engine.editor.mix.importing import bring_in
from engine.editor.mix.model import MixModel
from engine.editor.mix.score import ScoreEditor
from engine.editor.mix.waveforms import SOUND_KINDS, Waveform, Waveforms, clip_loop
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.loop_marks import LoopMarks
from engine.editor.stage.sounds import Sources
from engine.ogt.problems import Refused
from engine.ogt.spelling import block, spell_number
from engine.project.session import Session

FEWEST_FRAMES_IN_VIEW = 16
SHORTEST_LOOP = 4

_SPECTROGRAM_COLUMNS, _SPECTROGRAM_BANDS = 480, 128
_SNAP_SECONDS = 0.025
_TIME_DECIMALS = 6  # enough to name one frame at any rate


class Spectrogram(NamedTuple):
    view: range
    levels: Array
    """Decibels by column and band."""


class ClipEditor:
    """Places are frames of the clip."""

    changed = Signal()
    chosen = Signal()
    """The sound is another, or has been read again."""
    view_changed = Signal()
    """The picture is another: the sound, the part in view, or its spectrogram."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mixing, self._waveforms = session.model(MixModel), session.model(Waveforms)
        self._sources, self._score = session.model(Sources), session.model(ScoreEditor)
        self._stage_editor = session.model(StageEditor)
        self._marks = session.model(LoopMarks)
        self.path: Path | None = None
        self.waveform: Waveform | None = None
        self.view = self.loop = range(0)
        self.cursor = 0
        self.looping = False
        self.snapping = True
        self.seam_click = 0.0
        self.spectrogram: Spectrogram | None = None
        self._analysing: tuple[Waveform, range] | None = None
        self._play_when_loaded = False
        self._waveforms.loaded.connect(self._on_loaded)
        session.opened.connect(self._on_opened)
        if first := session.last_opened(*SOUND_KINDS) or next(iter(self._waveforms.paths), None):
            self.choose(first)

    @property
    def clip(self) -> Clip | None:
        return self.waveform.clip if self.waveform else None

    @property
    def fault(self) -> str:
        return self._waveforms.fault(self.path)

    @property
    def cook_fault(self) -> str:
        """Why the game could not play this sound as it stands. Importing it mends that."""
        project = self._session.project
        if not (self.path and self.waveform) or project.kind(self.path) != "sound":
            return ""
        assets = project.assets
        if assets.is_typescript and self.path not in assets.imports:
            return "Nothing declares this file, so Origin ignores it."
        try:
            return cook_fault(self.path, project.settings)
        except Refused:  # it has just gone or changed, and reading it again says so
            return ""

    def make_cookable(self) -> None:
        if self.path:
            bring_in(self._session, [self.path])

    @property
    def playhead(self) -> float | None:
        """In seconds."""
        return self._mixing.playhead(self.clip)

    def choose(self, path: Path, *, play: bool = False) -> None:
        if self.playhead is not None:
            self._mixing.stop_audition()
        self.path, self.waveform, self._play_when_loaded = path, None, play
        self._waveforms.trim()
        self._on_loaded(path)

    def zoom(self, factor: float, about: float) -> None:
        """Above 1 it shows less, keeping the frame `about` where it is."""
        if self.clip:
            frames = min(max(round(len(self.view) / factor), FEWEST_FRAMES_IN_VIEW), self.clip.frames)
            self.look_at(round(about - (about - self.view.start) * frames / len(self.view)), frames)

    def look_at(self, start: int, frames: int) -> None:
        if self.clip:
            start = min(max(start, 0), self.clip.frames - frames)
            self.view = range(start, start + frames)
            self.view_changed.emit()

    def fit(self) -> None:
        self.look_at(0, self.clip.frames if self.clip else 0)

    def want_spectrogram(self) -> None:
        """Have the spectrogram of the present view worked out, unless it has been."""
        if self.waveform and self._analysing != (self.waveform, self.view):
            asked = self._analysing = waveform, view = self.waveform, self.view
            centres = np.linspace(view.start, view.stop, 2 * _SPECTROGRAM_COLUMNS + 1)[1::2]
            clip = waveform.clip

            def show(levels: Array) -> None:
                if asked[0] is self.waveform:
                    self.spectrogram = Spectrogram(view, levels)
                    self.view_changed.emit()

            self._session.jobs.start(
                (self, "spectrogram"),
                "",
                lambda progress: spectrogram(clip.read, centres, clip.rate, _SPECTROGRAM_BANDS),
                show,
                needs_kernels=False,
                interrupt=False,
            )

    def toggle_play(self) -> None:
        if self.playhead is None:
            self._play()
        else:
            self._mixing.stop_audition()

    def set_cursor(self, frame: int) -> None:
        if self.clip:
            self.cursor = min(max(frame, 0), self.clip.frames - 1)
            if self.playhead is not None:
                self._play()
            self.changed.emit()

    def set_looping(self, looping: bool) -> None:
        self.looping = looping
        self._mark_loop(self.loop)

    def set_snapping(self, snapping: bool) -> None:
        self.snapping = snapping
        self.changed.emit()

    def move_loop_point(self, point: str, frame: int, *, exact: bool = False) -> None:
        """Move the loop's `start` or `stop`, to a zero crossing unless it is to be exact."""
        if self.clip is None:
            return
        if self.snapping and not exact and 0 < frame < self.clip.frames:
            reach = min(round(_SNAP_SECONDS * self.clip.rate), len(self.view) // 4)
            frame = nearest_zero_crossing(self.clip.read, frame, reach) or frame
        self.looping = True
        if point == "start":
            self._mark_loop(range(max(min(frame, self.loop.stop - SHORTEST_LOOP), 0), self.loop.stop))
        else:
            stop = min(max(frame, self.loop.start + SHORTEST_LOOP), self.clip.frames)
            self._mark_loop(range(self.loop.start, stop))

    @property
    def loop_fields(self) -> dict[str, float]:
        """The loop as an AudioSource takes it."""
        if self.clip is None:
            return {}
        start, end = self.loop.start, self.loop.stop % self.clip.frames
        return {
            "loopStart": round(start / self.clip.rate, _TIME_DECIMALS),
            "loopEnd": round(end / self.clip.rate, _TIME_DECIMALS),
        }

    @property
    def loop_text(self) -> str:
        lines = [f"{name} {spell_number(seconds)}" for name, seconds in self.loop_fields.items()]
        return block(AUDIO_SOURCE.name, "loop true", *lines) + "\n"

    @property
    def users(self) -> list[str]:
        """The sources and stems that play this sound."""
        return [
            *(item.name for item in self._sources.playing(self.path)),
            *(s.layer for _, s in self._stems()),
        ]

    def apply_loop(self) -> None:
        """Write the loop to all that play this sound."""
        with self._session.project.step("Apply the loop"):
            if sources := self._sources.playing(self.path):
                self._stage_editor.set_fields(sources, AUDIO_SOURCE, {"loop": True, **self.loop_fields})
            for section, stem in self._stems():
                heads = [*self._score.heads_of(section), f"stem {stem.layer}"]
                self._mixing.editor.set_fields(heads, STEM, self.loop_fields)
        if self.path and self.users:
            self._marks.set(self.path, {})

    def _stems(self) -> list[tuple[str, Stem]]:
        sections = self._score.score.sections
        return [
            (section.name, stem) for section in sections for stem in section.stems if stem.path == self.path
        ]

    def _bus(self) -> int:
        """The bus of the desk that the game plays this sound on."""
        mix, stage = self._mixing.editor.mix, self._mixing.simulation.chosen.stage
        if self.path in mix.ui.values():
            return UI_BUS
        if self._stems() or self.path in (stinger.path for stinger in self._score.score.stingers):
            return MUSIC_BUS
        for entity in filter(None, map(self._stage_editor.entity, self._sources.playing(self.path))):
            if stage and (name := stage.mix.bus_names[played_bus(entity)]) in mix.bus_names:
                return mix.bus_names.index(name)
        return SFX_BUS

    def _play(self) -> None:
        if self.clip:
            bus, offset = self._bus(), self.cursor / self.clip.rate
            self._mixing.audition(
                self.clip, bus=bus, loop=self.looping, startOffset=offset, **self.loop_fields
            )

    def _mark_loop(self, loop: range) -> None:
        self._set_loop(loop)
        if self.path:
            self._marks.set(self.path, self.loop_fields if self.looping else {})

    def _set_loop(self, loop: range) -> None:
        self.loop = loop
        self.seam_click = seam_click(self.clip.read, loop.start, loop.stop) if self.clip else 0.0
        if self._mixing.live and self.playhead is not None:
            self._mixing.live.audition.adjust(loop=self.looping, **self.loop_fields)
        self.changed.emit()

    def _on_opened(self, path: Path) -> None:
        if self._session.project.kind(path) in SOUND_KINDS and path != self.path:
            self.choose(path)

    def _on_loaded(self, path: Path) -> None:
        if path != self.path:
            return
        self.waveform, self.spectrogram, self.cursor = self._waveforms.get(path), None, 0
        self.view = range(self.clip.frames if self.clip else 0)
        self._take_known_loop()
        self.chosen.emit()
        self.view_changed.emit()
        if self.clip and self._play_when_loaded:
            self._play_when_loaded = False
            self._play()

    def _take_known_loop(self) -> None:
        sources = [self._stage_editor.values(item, AUDIO_SOURCE) for item in self._sources.playing(self.path)]
        written = [*(stem.settings for _, stem in self._stems()), *(s for s in sources if s["loop"])]
        loops = [marked] if (marked := self._marks.of(self.path)) else written
        self.looping = bool(loops)
        self._set_loop(clip_loop(self.clip, loops[0]) if loops and self.clip else self.view)
