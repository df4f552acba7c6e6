"""The memory that a ten-minute stereo track adds: its waveform, and playing it from end to end. Linux only.

python -m benchmarks.long_track [--suffix wav|flac|ogg|mp3]
"""

import re
import tempfile
from pathlib import Path

import numpy as np
import soundfile
import typer

from engine.audio.analysis.pyramid import Pyramid
from engine.audio.components import AUDIO_SOURCE, MUSIC_BUS, RATE
from engine.audio.offline_scene import OfflineScene

SECONDS = 600
TARGET_MB = 30


def write_track(path: Path) -> None:
    second = np.random.default_rng(1).uniform(-0.3, 0.3, (RATE, 2))
    with soundfile.SoundFile(path, "w", RATE, 2) as file:
        for _ in range(SECONDS):
            file.write(second)


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def main(suffix: str = "flac") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"theme.{suffix}"
        write_track(path)
        warm, offline = OfflineScene(), OfflineScene()
        offline.mixer = warm.mixer
        warm.source(np.zeros(RATE), bus=MUSIC_BUS, loop=True)
        warm.run(600)
        Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
        before = megabytes("VmRSS")
        handle = offline.bank.load(path)
        waveform = Pyramid.build(offline.bank.clips[handle].blocks(), 2)
        offline.add(AUDIO_SOURCE, sound=handle, bus=MUSIC_BUS)
        quietest = min(np.abs(offline.run(6)).max() for _ in range(10 * SECONDS))
        peak, kept = megabytes("VmHWM") - before, megabytes("VmRSS") - before
    assert waveform and quietest > 0.1
    whole = SECONDS * RATE * 8 / 1e6
    print(f"{peak:.1f} MB at the peak and {kept:.1f} MB at the end; the target is {TARGET_MB} MB.")
    print(f"That is {peak / whole:.3f} of the {whole:.0f} MB that its samples would take.")


if __name__ == "__main__":
    typer.run(main)
