"""Opening a recording. Its stage's files are unpacked into a folder of the user's, as a project."""

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import NamedTuple

import msgspec
import numpy as np
import xxhash

from engine.arrays import Array
from engine.editor.sharing import recording_format as form
from engine.editor.sharing.frame_columns import as_type, from_columns
from engine.editor.sharing.recording_format import Manifest, Opening
from engine.editor.sharing.unpacking import unpack
from engine.ogt.assets import Assets
from engine.ogt.problems import Problem, Refused, Report
from engine.project.game_fields.records import declared_records
from engine.sim.frames.frame import Frame
from engine.sim.frames.frame_list import FrameList
from engine.sim.history.rows import DIGEST, EVENT, NO_LABEL, SAMPLE, Kind, Log
from engine.sim.history.timeline import Timeline
from engine.sim.stage.reader import open_stage

_LOGS = ("events", EVENT), ("samples", SAMPLE), ("digests", DIGEST)
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),  # the archive; the last for a password
    *(msgspec.DecodeError, SyntaxError, TokenError),  # the manifest, and an array's header
    *(ValueError, LookupError, TypeError, OverflowError),  # parts that do not fit each other
)


class RecordedRun(FrameList):
    """Its timeline is the run's own, so it has every tick even where frames were thinned."""

    def __init__(
        self, frames: list[Frame], timeline: Timeline, manifest: Manifest, warnings: list[Problem]
    ) -> None:
        super().__init__(frames[:1], seed=manifest.seed, warnings=warnings)
        self.frames, self.timeline = frames, timeline
        self.gaps = [range(start, stop) for start, stop in manifest.gaps]
        self.seek(manifest.opening.tick)


class OpenedRecording(NamedTuple):
    path: Path
    stage: Path
    """Where it was unpacked."""
    run: RecordedRun
    opening: Opening


def read_recording(path: Path) -> OpenedRecording:
    """Raises `Refused`."""
    try:
        if path.stat().st_size > form.MAX_BYTES:
            raise _too_large(path, f"over {form.MAX_BYTES >> 20:,} MiB")
        with zipfile.ZipFile(path) as archive:
            if excess := form.excess_of(archive.infolist()):
                raise _too_large(path, excess)
            return _read(path, archive)
    except OSError as error:
        message = f"`{path.name}` cannot be read: {error.strerror or error}."
        raise Refused.file(path, "unreadable", message, "Check its path and permissions.") from error
    except _FAULTS as error:
        message = f"`{path.name}` is damaged, cut short or not a Playbench recording."
        raise Refused.file(
            path, "bad-recording", message, "Ask for it to be saved and sent again."
        ) from error


def _read(path: Path, archive: zipfile.ZipFile) -> OpenedRecording:
    text = _content(archive, form.MANIFEST)
    if (version := msgspec.json.decode(text, type=form.Versioned).version) > form.VERSION:
        message = f"`{path.name}` is version {version}, and this release reads version {form.VERSION}."
        raise Refused.file(path, "newer-version", message, "Update Playbench.")
    manifest = msgspec.json.decode(text, type=Manifest)
    columns = {
        name.removesuffix(".npy"): form.from_npy(bytearray(_content(archive, form.ARRAYS + name)))
        for name in _names(archive, form.ARRAYS)
    }
    timeline_rows = [as_type(columns[name], dtype) for name, dtype in _LOGS]
    files = {
        form.inside(Path(), name): _content(archive, form.FILES + name)
        for name in _names(archive, form.FILES)
    }
    folder = unpack(path.name, xxhash.xxh3_64_hexdigest(text), files, form.inside(Path(), manifest.root))
    stage_path = form.inside(folder, manifest.stage)
    assets = Assets.around(stage_path)
    stage = open_stage(stage_path, assets, Report(), declared_records(assets))
    if [entity.name for entity in stage.entities] != manifest.entities:
        raise ValueError("the stage has other entities")
    frames = from_columns(columns, manifest, stage)
    ticks = [frame.tick for frame in frames]
    if ticks != sorted(set(ticks)) or (ticks[0], ticks[-1]) != (manifest.first_tick, manifest.last_tick):
        raise ValueError("the frames are out of order")
    warnings = [replace(each, file=str(form.inside(folder, each.file))) for each in manifest.warnings]
    run = RecordedRun(frames, _timeline(stage.rate, manifest, *timeline_rows), manifest, warnings)
    return OpenedRecording(path, stage_path, run, manifest.opening)


def _names(archive: zipfile.ZipFile, folder: str) -> list[str]:
    names = (member.filename for member in archive.infolist() if not member.is_dir())
    return sorted({name.removeprefix(folder) for name in names if name.startswith(folder)})


def _content(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more is inflated than the archive declares, which is what the limits were held against."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("another compression")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _timeline(rate: int, manifest: Manifest, events: Array, samples: Array, digests: Array) -> Timeline:
    timeline = Timeline(rate, manifest.first_tick)
    timeline.last_tick = manifest.last_tick
    count = len(set(map(timeline.names.number, manifest.labels)))
    labels = np.concatenate([events["lane"], events["label"], samples["lane"], samples["state"]])
    if not (((labels >= NO_LABEL) & (labels < count)).all() and np.isin(events["kind"], list(Kind)).all()):
        raise ValueError("the timeline names what is not there")
    timeline.events, timeline.samples, timeline.digests = Log(events), Log(samples), Log(digests)
    return timeline


def _too_large(path: Path, excess: str) -> Refused:
    message = f"`{path.name}` has {excess}, which is past the limit."
    return Refused.file(path, "too-large", message, "Ask for a recording of a shorter run.")
