"""Which sound files the cook of each release takes."""

from pathlib import Path

from engine.audio.clips.decoding import open_sound
from engine.ogt.project_file import ProjectSettings

_WAV_ENCODINGS = ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT")


def cook_fault(path: Path, settings: ProjectSettings) -> str:
    """Why a project's cook would refuse a sound, if it would. Raises `Refused` if it cannot be read."""
    suffix = cooked_suffix(path)
    if settings.engine and not settings.generation.is_late and suffix != ".wav":
        return f"Origin {settings.engine} cooks only uncompressed WAV."
    if not suffix:
        return "Origin cooks only uncompressed WAV, FLAC, Ogg, Opus and MP3."
    return "" if suffix == path.suffix.lower() else f"It holds {suffix[1:].upper()}, whatever its name says."


def cooked_suffix(path: Path) -> str:
    """The one under which some release cooks what a readable file holds, or none."""
    with open_sound(path) as sound:
        if sound.format in ("WAV", "WAVEX"):
            return ".wav" if sound.subtype in _WAV_ENCODINGS and sound.endian != "BIG" else ""
        if sound.subtype == "OPUS" and path.suffix.lower() == ".opus":
            return ".opus"
        return {"FLAC": ".flac", "OGG": ".ogg", "MP3": ".mp3"}.get(sound.format, "")
