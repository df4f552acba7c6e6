"""Brings sound files into a project, named, encoded and declared as its release's cook needs them."""

import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from engine.arrays import Array
from engine.audio.clips.clip import playable
from engine.audio.clips.cooking import cook_fault, cooked_suffix
from engine.audio.clips.decoding import decode
from engine.ogt.assets import Assets
from engine.ogt.content import is_skipped
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.project_file import ProjectSettings, project_settings
from engine.ogt.saving import holds
from engine.progress import Progress
from engine.project.file_operations import IMPORT_FOLDERS, declare
from engine.project.listing import real_path
from engine.project.project import Project

SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff", ".caf", ".m4a", ".aac", ".wma")
"""The last three cannot be decoded. They are here to be reported, and not passed over."""
MAX_FILES = 2000
MAX_BYTES = 2 << 30

_UNSAFE = re.compile(r'[#*:"<>|?/\\]|\.(?=d$)')
"""Origin refuses the first two, Windows the rest, and `x.d.ts` is no declaration."""
_SHARP = re.compile(r"(?<![A-Za-z])([A-Ga-g])#")


class Arrival(NamedTuple):
    """A sound that has been read, and can be added."""

    source: Path
    name: Path
    """Where it goes under the folder of sounds."""
    content: bytes
    seconds: float


def is_sound_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def sound_folder(assets: Assets) -> Path:
    return assets.root if assets.root == assets.project else assets.root / IMPORT_FOLDERS["sound"]


def asset_name(name: str) -> str:
    """A file's stem or a folder's name, changed no more than the cook and other systems need."""
    name = _UNSAFE.sub("-", _SHARP.sub(r"\1sharp", unicodedata.normalize("NFC", name)))
    name = "".join(letter if letter.isprintable() else "-" for letter in name).strip(". ")[:100] or "sound"
    return f"{name}-sounds" if is_skipped(name) else name


def import_sounds(project: Project, paths: Sequence[Path], report: Report) -> list[Path]:
    """Files, and all the sounds in folders. One that cannot play is reported, and the rest still come."""
    return add_sounds(project, read_sounds(paths, project.assets, report, Progress()))


def read_sounds(paths: Sequence[Path], assets: Assets, report: Report, progress: Progress) -> list[Arrival]:
    """It only reads, so it may run in the background. Raises `Refused` past the limits."""
    files = dict(islice(_files_of(paths, report), MAX_FILES + 1))
    if len(files) > MAX_FILES or sum(path.stat().st_size for path in files if path.is_file()) > MAX_BYTES:
        raise _too_much(paths[0])
    settings, arrivals, room = project_settings(assets), [], MAX_BYTES
    for done, (path, name) in enumerate(files.items()):
        progress.report(done / len(files), path.name)
        try:
            arrivals.append(_read(path, name, settings, report))
        except Refused as refusal:
            report += refusal.problems
        else:
            room -= len(arrivals[-1].content)
        if room < 0:
            raise _too_much(path)
    return arrivals


def add_sounds(project: Project, arrivals: Sequence[Arrival]) -> list[Path]:
    """One undo step. Nothing is replaced, and a sound that is there already is not copied again."""
    assets, paths = project.assets, []
    label = f"Import {arrivals[0].source.name if len(arrivals) == 1 else f'{len(arrivals)} sounds'}"
    with project.history.holding_news(), project.step(label):
        for arrival in arrivals:
            paths.append(path := _place_for(arrival, assets))
            if not path.exists():
                project.add(path, arrival.content)
        listed = project.assets  # finding every import once, and not once for each sound
        for path in dict.fromkeys(paths):
            declare(project, path, assets=listed)
    return paths


def _files_of(paths: Iterable[Path], report: Report) -> Iterator[tuple[Path, Path]]:
    """Each with its name: a folder keeps its own shape."""
    for path in map(real_path, paths):
        if not path.is_dir():
            yield path, Path(path.name)
            continue
        is_empty = True
        for parent, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
            for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
                if is_sound_file(file):
                    is_empty = False
                    yield file, file.relative_to(path.parent)
        if is_empty:
            report.error(Place(str(path)), "no-sounds", "This folder holds no sounds.", "Choose another.")


def _read(path: Path, name: Path, settings: ProjectSettings, report: Report) -> Arrival:
    if path.exists() and not path.is_file():
        raise Refused.file(path, "unreadable", "This is not a file.", "Choose a sound file.")
    info = decode(path)
    report += info.problems
    suffix, fault = cooked_suffix(path), cook_fault(path, settings)
    if fault and (not suffix or (settings.engine and not settings.generation.is_late and suffix != ".wav")):
        if info.frames * info.channels * 2 > MAX_BYTES:
            raise _too_much(path)
        suffix, content = ".wav", _as_wav(path, info.rate, info.channels)
        report.warning(
            Place(str(path)), "converted", f"{fault} It came in as a 16-bit WAV.", "Use that copy."
        )
    else:
        content = path.read_bytes()
    folder = Path(*map(asset_name, name.parent.parts))
    return Arrival(path, folder / f"{asset_name(name.stem)}{suffix}", content, info.frames / info.rate)


def _as_wav(path: Path, rate: int, channels: int) -> bytes:
    """The cook keeps 16 bits and two channels, so nothing that the game would play is lost."""
    content = io.BytesIO()
    with soundfile.SoundFile(content, "w", rate, channels, "PCM_16", format="WAV") as wav:

        def write(block: Array) -> None:
            wav.write(np.clip(np.round(playable(block) * 32768), -32768, 32767).astype(np.int16))

        decode(path, write)
    return content.getvalue()


def _place_for(arrival: Arrival, assets: Assets) -> Path:
    """Sounds are called by their stems, and some systems ignore case, so a stem must be new to its folder."""
    wanted = sound_folder(assets) / arrival.name
    if arrival.source.is_relative_to(assets.root):
        if holds(arrival.source, arrival.content) and arrival.source.suffix.lower() == wanted.suffix:
            return arrival.source
        wanted = arrival.source.with_name(wanted.name)
    siblings = wanted.parent.iterdir() if wanted.parent.is_dir() else ()
    stems = {sibling.stem.casefold() for sibling in siblings if sibling != arrival.source}
    for number in count(1):
        path = wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted
        if path.stem.casefold() in stems or os.path.lexists(path):
            if path.is_file() and holds(path, arrival.content):
                break
        elif not _has_twin(path, assets):
            break
    return path


def _has_twin(path: Path, assets: Assets) -> bool:
    """Whether its import's id would differ only in case from one that there is."""
    if not assets.is_typescript:
        return False
    id = assets.name_of(assets.new_path(str(path.parent.relative_to(assets.root)), path.stem))
    return any(other != id for other in assets.ids_by_folded.get(id.casefold(), ()))


def _too_much(path: Path) -> Refused:
    message = f"One import takes at most {MAX_FILES:,} sounds and {MAX_BYTES >> 30} GiB."
    return Refused.file(path, "too-large", message, "Import it in parts.")
