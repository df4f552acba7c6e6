"""The project's sounds, loaded in the background with their outlines."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from psygnal import Signal

from engine.arrays import Array
from engine.audio.analysis.pyramid import Pyramid
from engine.audio.clips.clip import Clip
from engine.audio.clips.files import IMPORT
from engine.audio.clips.loading import load_clip
from engine.audio.mix.description import Values
from engine.audio.wav import WavWriter
from engine.ogt.assets import Assets
from engine.ogt.generation import MARKERS
from engine.ogt.parser import is_document
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import block, new_file
from engine.progress import Progress
from engine.project.file_operations import declare
from engine.project.open_file import OpenFile
from engine.project.session import Session

SOUND_KINDS = ("sound", "sfx")

_KEPT_BYTES = 128 << 20
_KEPT_AT_LEAST = 4


@dataclass(frozen=True, eq=False)
class Waveform:
    clip: Clip
    pyramid: Pyramid

    @classmethod
    def of(cls, clip: Clip, progress: Progress) -> "Waveform":
        return cls(clip, Pyramid.build(_blocks(clip, progress), clip.channels))

    def outline(self, start: int, stop: int, columns: int) -> tuple[Array, Array]:
        return self.pyramid.outline(start, stop, columns, self.clip.read)


class Waveforms:
    loaded = Signal(Path)
    """A sound has been read, read again, or refused."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._known: dict[Path, Waveform | Refused] = {}
        session.project.file_changed.connect(self._on_file_changed)
        session.closing.connect(self._forget)

    @property
    def paths(self) -> list[Path]:
        return self._session.project.files(*SOUND_KINDS)

    def get(self, path: Path | None) -> Waveform | None:
        """None while it loads, or if it cannot."""
        if path and path not in self._known and not self._session.jobs.is_busy((self, path)):
            self._load(path)
        known = self._known.get(path) if path else None
        return known if isinstance(known, Waveform) else None

    def fault(self, path: Path | None) -> str:
        """Why a sound cannot play, and what to do about it."""
        known = self._known.get(path) if path else None
        return f"{known.problems[0].message} {known.problems[0].fix}" if isinstance(known, Refused) else ""

    def settings_of(self, path: Path) -> OpenFile | None:
        """The file of a sound's import settings, if it has one that can be read."""
        project, settings = self._session.project, self._session.project.assets.settings_path(path)
        try:
            return project.open(settings) if settings in project.files("import") else None
        except Refused:  # it is listed under Problems
            return None

    def add_settings(self, path: Path) -> None:
        """Make a sound's import settings, which begin by saying what it does already."""
        waveform = self.get(path)
        stream = "stream true" if waveform and waveform.clip.chunks else "stream false"
        project = self._session.project
        if project.assets.is_typescript:
            declare(project, path, stream)
        else:
            project.create(project.assets.settings_path(path), new_file("import", block(IMPORT.name, stream)))

    def trim(self) -> None:
        """Let go of the sounds loaded longest ago, once they take much memory."""
        sizes = {path: w.clip.resident_bytes for path, w in self._known.items() if isinstance(w, Waveform)}
        for path in list(sizes)[:-_KEPT_AT_LEAST]:
            if sum(sizes.values()) > _KEPT_BYTES:
                del sizes[path], self._known[path]

    def _load(self, path: Path) -> None:
        work, keep = partial(_read, path, self._session.project.assets), partial(self._keep, path)
        title = "" if is_document(path) else f"Reading {path.name}"
        self._session.jobs.start((self, path), title, work, keep, keep, needs_kernels=False, interrupt=False)

    def _keep(self, path: Path, result: Waveform | Refused) -> None:
        self._known[path] = result
        # A sound that was moved or deleted is a fault only of the files that still name it.
        faults = result.problems if isinstance(result, Refused) else ()
        self._session.problems.publish((self, path), () if self._session.project.is_gone(path) else faults)
        self.loaded.emit(path)

    def _on_file_changed(self, changed: Path) -> None:
        project = self._session.project
        assets = project.assets
        # A procedural sound follows the project's release, and in TypeScript its layers may play recordings.
        is_shared = changed.name in MARKERS or (assets.is_typescript and project.kind(changed) == "sound")
        for path in self._known:
            if changed in (path, assets.settings_path(path)) or (is_shared and is_document(path)):
                self._load(path)

    def _forget(self) -> None:
        self._known.clear()


def clip_loop(clip: Clip, fields: Values) -> range:
    """The frames that `loopStart` and `loopEnd` take in."""
    start, end = (round(fields[name] * clip.rate) for name in ("loopStart", "loopEnd"))
    return range(clip.frames)[start : end if end > start else None] or range(clip.frames)


def export_wav(session: Session, clip: Clip, path: Path) -> None:
    def write(progress: Progress) -> None:
        writer = WavWriter(path, clip.rate, clip.channels)
        for samples in _blocks(clip, progress):
            writer.write(samples)
        writer.close()

    def tell(_: None) -> None:
        session.notify(f"Wrote {path}.")

    session.jobs.start(path, f"Writing {path.name}", write, tell, needs_kernels=False)


def _blocks(clip: Clip, progress: Progress) -> Iterator[Array]:
    done = 0
    for samples in clip.blocks():
        progress.report(done / clip.frames)
        done += len(samples)
        yield samples


def _read(path: Path, assets: Assets, progress: Progress) -> Waveform:
    return Waveform.of(load_clip(path, assets, Report()), progress)
