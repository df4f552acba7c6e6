"""Saving a run as one file that opens without its project."""

import math
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from engine.editor.sharing import recording_format as form
from engine.editor.sharing.frame_columns import notes_of, size_of, to_columns
from engine.editor.sharing.recording_format import RECORDING, Manifest, Opening
from engine.editor.stage.collecting import plan_copy
from engine.ogt.assets import Assets
from engine.ogt.outputs import write_output
from engine.ogt.problems import Problem, Refused
from engine.progress import Progress
from engine.sim.frames.frame import Frame
from engine.sim.history.timeline import Timeline

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage

FRAME_BYTES = 256 << 20
"""Frames are thinned until they take no more than this in memory."""


class Written(NamedTuple):
    path: Path
    ticks: range
    frames: int
    size: int

    def __str__(self) -> str:
        kept = f"{self.frames:,} of them in full" if self.frames < len(self.ticks) else "each in full"
        span = f"ticks {self.ticks[0]:,} to {self.ticks[-1]:,}"
        return f"Wrote {self.path.name} ({self.size / 1e6:.1f} MB): {span}, {kept}."


def thinned(ticks: Sequence[int], sample: Frame, opening: int) -> list[int]:
    """Evenly spread, with both ends. A quarter of the room goes to every tick around the opening."""
    room = max(min(FRAME_BYTES // max(size_of(sample), 1), form.MAX_FRAMES), 8)
    if len(ticks) <= room:
        return list(ticks)
    middle = min(range(len(ticks)), key=lambda at: abs(ticks[at] - opening))
    near = ticks[max(middle - room // 8, 0) : middle + room // 8]
    return sorted({*ticks[:: math.ceil(len(ticks) / (room - len(near) - 1))], *near, ticks[-1]})


def write_recording(
    path: Path,
    loaded: "LoadedStage",
    assets: Assets,
    frames: Sequence[Frame],
    timeline: Timeline,
    opening: Opening,
    *,
    seed: int | None = None,
    warnings: Sequence[Problem] = (),
    gaps: Sequence[range] = (),
    progress: Progress | None = None,
) -> Written:
    """The frames are of `loaded.stage`, in order. Raises `Refused`."""
    progress, stage = progress or Progress(), loaded.stage
    kept = set(thinned([frame.tick for frame in frames], frames[0], opening.tick))
    frames = [frame for frame in frames if frame.tick in kept]
    ran = [stage.document, *(each for it in stage.behaviours.values() for each in it.documents.values())]
    assets = replace(assets, unsaved={**assets.unsaved, **{Path(each.file): each for each in ran}})
    files, root = plan_copy(loaded, assets)
    places = {str(source): place.as_posix() for place, source in files.items()}
    timeline = timeline.copy()
    timeline.cut_after(frames[-1].tick)
    timeline.forget_before(frames[0].tick)
    manifest = Manifest(
        version=form.VERSION,
        stage=places[stage.file],
        root=root.as_posix(),
        entities=[entity.name for entity in stage.entities],
        seed=seed,
        opening=opening,
        first_tick=timeline.first_tick,
        last_tick=timeline.last_tick,
        gaps=[(gap.start, gap.stop) for gap in gaps],
        labels=_labels(timeline),
        sound_names={handle: name for frame in frames[-1:] for handle, name in frame.sound_names.items()},
        warnings=[replace(it, file=places.get(it.file, places[stage.file]), repair=()) for it in warnings],
        frames=list(map(notes_of, frames)),
    )
    try:
        with tempfile.TemporaryFile() as stream:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                archive.writestr(form.MANIFEST, msgspec.json.encode(manifest, enc_hook=lambda it: it.item()))
                _add_arrays(archive, frames, timeline, progress)
                for place, source in files.items():
                    progress.report(1, source.name)
                    form.inside(Path(), place.as_posix())
                    document = assets.unsaved.get(source)
                    content = document.text.encode() if document else source.read_bytes()
                    archive.writestr(form.FILES + place.as_posix(), content)
                    _check_limits(archive, path)
            size = stream.tell()
            write_output(path, stream, RECORDING, files.values())
    except (OSError, ValueError) as error:
        message = f"The recording was not written: {getattr(error, 'strerror', error)}."
        raise Refused.file(
            path, "unsaved", message, "Check the stage's files and the disk's room."
        ) from error
    return Written(path, range(frames[0].tick, frames[-1].tick + 1), len(frames), size)


def _labels(timeline: Timeline) -> list[str]:
    events, samples = timeline.events.rows, timeline.samples.rows
    used = events["lane"], events["label"], samples["lane"], samples["state"]
    return list(map(timeline.names.text, range(max(each.max(initial=-1) for each in used) + 1)))


def _add_arrays(
    archive: zipfile.ZipFile, frames: Sequence[Frame], timeline: Timeline, progress: Progress
) -> None:
    for name in ("events", "samples", "digests"):
        rows = getattr(timeline, name).rows
        archive.writestr(f"{form.ARRAYS}{name}.npy", form.to_npy(rows.dtype, rows.shape, rows.tobytes()))
    for name, content in to_columns(frames):
        progress.report(1, "Compressing")
        archive.writestr(f"{form.ARRAYS}{name}.npy", content)


def _check_limits(archive: zipfile.ZipFile, path: Path) -> None:
    members = archive.infolist()
    if excess := form.excess_of(members):
        fix = "Record a shorter run, or a stage that uses fewer and smaller files."
        raise Refused.file(path, "too-large", f"The recording would have {excess}.", fix)
