"""Writes the demo's sounds: presets, a bell, a voice, and music whose stems share one bar grid."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

import resources
from engine.arrays import Array
from engine.audio.synth.layers import RATE
from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import render
from scripts.demo import instruments as play

BEAT = 60 / 100
BAR = 4 * BEAT
CHORDS = (("D", "F", "A"), ("Bb", "D", "F"), ("G", "Bb", "D"), ("A", "C#", "E"))
SMALL_RATE = 24_000

PRESETS = {
    "step": SfxRecipe("footstep", volume=1.6),
    "bite": SfxRecipe("hurt", pitch=1.4, length=0.6, volume=0.8),
    "hit": SfxRecipe("hit", volume=0.85),
    "ui/hover": SfxRecipe("click", pitch=1.3, length=0.7, volume=0.3),
    "ui/press": SfxRecipe("click", volume=0.8),
    "ui/open": SfxRecipe("pickup", pitch=0.8, volume=0.4),
    "ui/close": SfxRecipe("back", volume=0.7),
    "ui/success": SfxRecipe("select", volume=0.7),
    "ui/error": SfxRecipe("error", volume=0.6),
}
LOOPS = ("fire", "water", "wind")


class Note(NamedTuple):
    seconds: float
    sound: Array
    level: float
    pan: float = 0.0


def calm() -> Iterator[Note]:
    """Strings and a harp."""
    for bar, (root, third, fifth) in enumerate(CHORDS):
        for note, pan in ((f"{root}2", 0), (f"{third}3", -0.5), (f"{fifth}3", 0.5)):
            yield Note(bar * BAR - 0.3, play.strings(note, BAR + 0.8), 0.3, pan)
        tune = (f"{root}3", f"{fifth}4", f"{third}4", f"{root}4", f"{fifth}4")
        for beat, note in zip((0, 1, 1.5, 2.5, 3), tune, strict=True):
            yield Note(bar * BAR + beat * BEAT, play.harp(note), 0.5, beat / 3 - 0.5)


def pulse() -> Iterator[Note]:
    """A bass in quavers under a shaker."""
    for quaver in range(8 * len(CHORDS)):
        root, at = CHORDS[quaver // 8][0], quaver * BEAT / 2
        yield Note(at, play.bass(f"{root}2", BEAT / 2), 1 if quaver % 8 in (0, 3, 6) else 0.55)
        yield Note(at, play.rattle(0.09, 5000), 0.35 if quaver % 2 else 0.18, 0.4)


def combat() -> Iterator[Note]:
    """War drums and horns."""
    for bar, chord in enumerate(CHORDS):
        for beat, pitch in ((0, 58), (0.75, 58), (1.5, 72), (2, 58), (3.25, 96), (3.5, 84), (3.75, 72)):
            yield Note(bar * BAR + beat * BEAT, play.drum(pitch), 0.8, (pitch - 58) / 90)
        for beat in (1, 3):
            yield Note(bar * BAR + beat * BEAT, play.rattle(0.22, 700), 0.6, -0.2)
        for beat, beats in ((0, 0.6), (0.75, 0.6), (1.5, 1.8)):
            for name, pan in zip(chord, (0, -0.5, 0.5), strict=True):
                yield Note(bar * BAR + beat * BEAT, play.horn(f"{name}3", beats * BEAT), 0.2, pan)


def stinger() -> Iterator[Note]:
    for beat, beats in ((0, 0.25), (0.25, 0.25), (0.5, 3)):
        yield Note(beat * BEAT, play.drum(64), 0.6)
        for note, pan in (("D3", 0), ("A3", -0.5), ("D4", 0.5), ("F4", 0)):
            yield Note(beat * BEAT, play.horn(note, beats * BEAT), 0.3, pan)
    yield Note(BEAT / 2, play.rattle(2, 3000), 0.45)


def alarm() -> Iterator[Note]:
    return (Note(strike * BEAT / 2, play.bell("D5", 2.0), 1 - 0.1 * strike) for strike in range(3))


def chatter() -> Iterator[Note]:
    """Two phrases in no language."""
    at = 0.05
    for phrase in ("ou ae i o ea", "ai u eo a i ou"):
        for index, vowels in enumerate(phrase.split()):
            seconds, pitch = 0.1 + 0.08 * len(vowels), 150 - 7 * index + 18 * (index % 2)
            yield Note(at, play.syllable(vowels, seconds, (pitch, pitch - 14)), 1)
            at += seconds + 0.015
        at += 0.45


def mix_down(notes: Iterator[Note], seconds: float, peak: float) -> Array:
    """Stereo. What rings past the end comes round to the start, so a loop has no seam."""
    track = np.zeros((round(seconds * RATE), 2))
    for note in notes:
        angle = (note.pan + 1) * np.pi / 4
        frames = (round(note.seconds * RATE) + np.arange(len(note.sound))) % len(track)
        track[frames] += note.level * np.outer(note.sound, (np.cos(angle), np.sin(angle)))
    return track * peak / np.abs(track).max()


def write_wav(path: Path, loop: Array) -> None:
    """Origin 0.1.0 cooks only WAV, so a lower rate keeps it small. It is resampled across its seam."""
    thrice = soxr.resample(np.concatenate([loop] * 3), RATE, SMALL_RATE)
    soundfile.write(path, np.array_split(thrice, 3)[1], SMALL_RATE, "PCM_16")


def write_sounds(demo: Path) -> None:
    folder = demo / "assets" / "audio"
    for inner in ("ui", "music"):
        (folder / inner).mkdir(parents=True, exist_ok=True)
    for name, recipe in PRESETS.items():
        (folder / f"{name}.ogt").write_text(recipe.text(), encoding="utf-8")
    for name in LOOPS:  # rendered, because Origin's cook would refuse their presets
        write_wav(folder / f"{name}.wav", render(SfxRecipe(name)))
    for name, notes, seconds, peak in (("alarm", alarm(), 2.7, 0.8), ("voice", chatter(), 3.6, 0.6)):
        mono = soxr.resample(mix_down(notes, seconds, peak)[:, 0], RATE, SMALL_RATE)
        soundfile.write(folder / f"{name}.wav", mono, SMALL_RATE, "PCM_16")
    loop = len(CHORDS) * BAR
    for part, seconds, peak in (
        (calm, loop, 0.36),
        (pulse, loop, 0.28),
        (combat, loop, 0.45),
        (stinger, BAR, 0.5),
    ):
        write_wav(folder / "music" / f"{part.__name__}.wav", mix_down(part(), seconds, peak))


if __name__ == "__main__":
    write_sounds(resources.FOLDER / "demo")
